# /// script
# dependencies = ["numpy", "torch", "transformers"]
# ///
"""Search stored embeddings by words, loading only the text tower.

Usage: transformers_search.py MODEL EMBEDDINGS.npy WORDS
"""

import sys

import numpy as np
import torch
from transformers import AutoTokenizer, SiglipTextModel

tokens = AutoTokenizer.from_pretrained(sys.argv[1])(
    sys.argv[3].lower(), padding="max_length", max_length=64, return_tensors="pt"
)
with torch.inference_mode():
    query = SiglipTextModel.from_pretrained(sys.argv[1])(tokens["input_ids"]).pooler_output[0]
print(*np.argsort(-np.load(sys.argv[2]) @ query.numpy())[:20])
