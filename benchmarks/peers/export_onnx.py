# /// script
# dependencies = ["onnxscript", "torch", "transformers"]
# ///
"""Export both towers of a SigLIP checkpoint to ONNX. Usage: export_onnx.py MODEL OUTPUT"""

import sys

import torch
from transformers import SiglipModel


class Pooled(torch.nn.Module):
    def __init__(self, tower: torch.nn.Module) -> None:
        super().__init__()
        self.tower = tower

    def forward(self, batch: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.normalize(self.tower(batch).pooler_output, dim=-1)


model = SiglipModel.from_pretrained(sys.argv[1], attn_implementation="eager").eval()
for name, tower, example in (
    ("pictures", model.vision_model, torch.zeros(2, 3, 224, 224)),
    ("text", model.text_model, torch.zeros(2, 64, dtype=torch.int64)),
):
    torch.onnx.export(
        Pooled(tower).eval(),
        (example,),
        f"{sys.argv[2]}/{name}.onnx",
        dynamic_shapes=[{0: "count"}],
    )
