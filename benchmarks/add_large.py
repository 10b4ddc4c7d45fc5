"""The `add` benchmark on 12 MP JPEGs: photos enlarged, with grain that gives them a real size."""

import numpy as np
from PIL import Image, ImageChops

from benchmarks.add import compare
from benchmarks.setting import Result, Setting

ROWS = 300


def run(setting: Setting) -> Result:
    folder = setting.scratch / "input"
    folder.mkdir()
    noise = np.random.default_rng(0).normal(128, 5, (3000, 4000))
    grain = Image.fromarray(noise.astype(np.uint8)).convert("RGB")
    for photo in setting.captions():
        with Image.open(photo) as small:
            large = small.convert("RGB").resize(grain.size, Image.Resampling.BILINEAR)
        ImageChops.add(large, grain, offset=-128).save(folder / photo.name, quality=90)
    sizes = [path.stat().st_size for path in folder.iterdir()]
    return compare(setting, folder) | {"mean_file_mb": round(np.mean(sizes) / 1e6, 1)}
