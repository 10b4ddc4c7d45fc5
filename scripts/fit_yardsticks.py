"""Print `descriptors.equating.DEFAULT`. Run it after changing the made-up pictures or captions."""

import numpy as np

from findsight.descriptors.equating import CAPTIONS, Yardsticks, made_up_pictures
from findsight.encoders.siglip import Siglip

siglip = Siglip(precision="float32")
pictures = np.stack([one.embedding for one in siglip.encode_pictures(made_up_pictures())])
print(Yardsticks.of(pictures, np.stack([siglip.encode_text(caption) for caption in CAPTIONS])))
