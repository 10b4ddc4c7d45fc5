"""Fit the direction that the encoder's text embeddings share, which the bit matrix keeps exactly.

The words come from the model's own vocabulary, so no data is needed. Raise `Subject.version` after
running this, since stored codes depend on the axis.
"""

import random

import numpy as np
from sentencepiece import SentencePieceProcessor

from findsight.descriptors.methods.subject import TEXT_AXIS_FILE
from findsight.encoders.checkpoint import locate
from findsight.encoders.siglip import Siglip
from findsight.encoders.siglip_files import CHECKPOINT, VOCABULARY

_FORMS = ("{}", "{}", "{} {}", "a photo of a {}", "a {} with a {} in the {}")
_COMMON_PIECES = 30_000

pieces = SentencePieceProcessor(str(locate(CHECKPOINT, None, print) / VOCABULARY.name))
words = [pieces.decode([piece]).strip() for piece in range(_COMMON_PIECES)]
words = [word for word in words if word.isalpha() and word.islower() and len(word) > 3]
chance = random.Random(0)
encoder = Siglip(precision="float32")
texts = [form.format(*chance.sample(words, 3)) for form in _FORMS * 60]
mean = np.mean([encoder.encode_text(text) for text in texts], axis=0)
np.save(TEXT_AXIS_FILE, mean / np.linalg.norm(mean))
