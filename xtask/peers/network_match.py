"""From Mercer's weights and input in a folder, writes PyTorch's output, gradients and steps."""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file

from network_models import build, loss, train


def main(folder: str, settings: str) -> None:
    def save(name: str, tensors: dict[str, Any]) -> None:
        save_file({key: it.contiguous() for key, it in tensors.items()}, Path(folder, name))

    task = json.loads(settings)
    row, classes = task["row"], torch.tensor(task["classes"])
    x, start = load_file(Path(folder, "x"))["value"], load_file(Path(folder, "weights"))
    x = x.permute(0, 3, 1, 2) if x.dim() == 4 else x
    model = build(row["model"]).to(x.dtype).train(row["is_training"])
    model.load_state_dict(start)
    output = model(x)
    save("output", {"value": output})
    if row["is_training"]:
        loss(output, classes).backward()
        zeros = {name: torch.zeros_like(tensor) for name, tensor in start.items()}
        save("gradients", zeros | {name: it.grad for name, it in model.named_parameters()})
        model.load_state_dict(start)
        optimiser = torch.optim.SGD(model.parameters(), task["rate"], task["momentum"])
        for _ in range(task["steps"]):
            train(model, optimiser, x, classes)
        save("trained", model.state_dict())


if __name__ == "__main__":
    main(*sys.argv[1:])
