"""The main job, run by whichever Findsight is installed: serve a folder, and find a picture."""

import json
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from PIL import Image

with tempfile.TemporaryDirectory() as scratch:
    pictures = Path(scratch, "pictures")
    pictures.mkdir()
    for number, colour in enumerate(("red", "blue")):
        Image.new("RGB", (64, 64), colour).save(pictures / f"{number}.jpg")
    command = [Path(sys.executable).with_name("findsight"), "serve", pictures, "--no-browser"]
    command += ["--port", "0", "--library", Path(scratch, "library")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip().rstrip("/")

            def get(path: str) -> str:
                return urllib.request.urlopen(url + path, timeout=60).read().decode()

            assert "/api/" in get(re.findall(r'src="([^"]+\.js)"', get("/"))[0])
            deadline = time.monotonic() + 300
            while json.loads(get("/api/status"))["busy"]:
                assert time.monotonic() < deadline
                time.sleep(0.2)
            assert json.loads(get("/api/search?text=blue"))["hits"][0]["path"].endswith("1.jpg")
        finally:
            server.terminate()
print("The page is served, and a picture is found.")
