# /// script
# dependencies = ["onnxscript", "torch", "transformers"]
# ///
"""Export a DINOv2 checkpoint to ONNX, for 224 px. Usage: export_dinov2.py MODEL OUTPUT.onnx"""

import sys

import torch
from transformers import Dinov2Model


class Pooled(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, batch: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.normalize(self.model(batch).pooler_output, dim=-1)


model = Dinov2Model.from_pretrained(sys.argv[1], attn_implementation="eager").eval()
# The positions are resized once here, which spares the peer doing so for every batch.
with torch.no_grad():
    positions = model.embeddings.interpolate_pos_encoding(torch.zeros(1, 257, 384), 224, 224)
model.embeddings.interpolate_pos_encoding = lambda *_: positions
example = torch.zeros(2, 3, 224, 224)
torch.onnx.export(Pooled(model).eval(), (example,), sys.argv[2], dynamic_shapes=[{0: "count"}])
