"""Prints PyTorch's steps and rates as JSON, for crates/mercer-optim/tests/optim/pytorch.json."""

import json
import math
from typing import Any

import torch

SIZE = 5
STEPS = 30
RATE = 0.05
OPTIMISERS: dict[str, tuple[str, dict[str, Any]]] = {
    "plain": ("SGD", {}),
    "plain with decay": ("SGD", {"weight_decay": 0.1}),
    "momentum": ("SGD", {"momentum": 0.9, "weight_decay": 0.1}),
    "nesterov": ("SGD", {"momentum": 0.9, "nesterov": True, "weight_decay": 0.1}),
    "adam": ("Adam", {}),
    "adam with decay": ("Adam", {"betas": (0.8, 0.95), "eps": 1e-3, "weight_decay": 0.1}),
    "adamw": ("AdamW", {"weight_decay": 0.1}),
}
SCHEDULES: dict[str, tuple[str, dict[str, Any]]] = {
    "steps": ("StepLR", {"step_size": 3, "gamma": 0.5}),
    "cosine": ("CosineAnnealingLR", {"T_max": 7, "eta_min": 0.1 * RATE}),
    "warm-up": ("LinearLR", {"start_factor": 0.2, "total_iters": 4}),
}


def descend(name: str, settings: dict[str, Any], precision: Any) -> list[float]:
    """Where the steps end, on gradients of sizes from 1 to 1e-8 and at a falling rate."""
    x = torch.tensor([math.cos(i) for i in range(SIZE)], dtype=precision)
    optimiser = getattr(torch.optim, name)([x], lr=RATE, **settings)
    for step in range(STEPS):
        slopes = [math.sin(1 + i + 0.3 * step) / 100**i for i in range(SIZE)]
        x.grad = torch.tensor(slopes, dtype=precision)
        optimiser.param_groups[0]["lr"] = RATE / (1 + step / 10)
        optimiser.step()
    return list(x.tolist())


def rates(name: str, settings: dict[str, Any]) -> list[float]:
    optimiser = torch.optim.SGD([torch.zeros(1)], lr=RATE)
    schedule = getattr(torch.optim.lr_scheduler, name)(optimiser, **settings)
    seen = []
    for _ in range(8):
        seen.append(schedule.get_last_lr()[0])
        optimiser.step()
        schedule.step()
    return seen


if __name__ == "__main__":
    rows: dict[str, Any] = {"version": torch.__version__}
    for case, (name, settings) in OPTIMISERS.items():
        rows[f"{case}, f32"] = descend(name, settings, torch.float32)
        rows[f"{case}, f64"] = descend(name, settings, torch.float64)
    rows |= {case: rates(name, settings) for case, (name, settings) in SCHEDULES.items()}
    lines = [f"  {json.dumps(case)}: {json.dumps(row)}" for case, row in rows.items()]
    print("{\n" + ",\n".join(lines) + "\n}")
