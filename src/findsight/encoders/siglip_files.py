"""The SigLIP 2 checkpoint that Findsight is pinned to, and the statistics fitted for it."""

from pathlib import Path

from findsight.encoders.checkpoint import Checkpoint, PinnedFile

WEIGHTS = PinnedFile("model.safetensors", 1_500_800_904, "446796d05936d111")
VOCABULARY = PinnedFile("tokenizer.model", 4_241_003, "55ed77e6a593f4db")
CHECKPOINT = Checkpoint(
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    (VOCABULARY, WEIGHTS),
)
RANGES_FILE = Path(__file__).with_name("siglip_ranges.npz")
