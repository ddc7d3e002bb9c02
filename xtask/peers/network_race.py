"""Times PyTorch on one row in each layout and with each optimiser, and prints the quickest."""

import json
import re
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch

from network_models import SYMBOLS, build, train
from stopwatch import in_child


def peak_bytes() -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def measure(race: dict[str, Any], layout: str | None, step_kind: str | None) -> Iterator[Any]:
    row = race["row"]
    model, x = build(row["model"]).train(row["is_training"]), torch.randn(row["shape"])
    classes = torch.randint(10, [len(x)])
    if row["model"] in ("lstm", "gru"):
        x, classes = torch.randint(SYMBOLS, x.shape), torch.randint(SYMBOLS, [x.numel()])
    if layout:
        order = getattr(torch, layout)
        model = model.to(memory_format=order)
        x = x.permute(0, 3, 1, 2).clone(memory_format=order)
    if step_kind:
        settings = {"lr": race["rate"], "momentum": race["momentum"], step_kind: True}
        step = partial(train, model, torch.optim.SGD(model.parameters(), **settings), x, classes)
    else:
        step = partial(torch.inference_mode()(model), x)

    def spell() -> float:
        start, steps = time.perf_counter(), 0
        while steps < 2 or time.perf_counter() - start < race["seconds"]:
            step()
            steps += 1
        return steps / (time.perf_counter() - start)

    spell()
    warm = peak_bytes()
    rate = max(spell() for _ in range(race["spells"]))
    described = ", ".join(filter(None, [layout, step_kind]))
    yield {"steps_per_second": rate, "peak_bytes": [warm, peak_bytes()], "settings": described}


def main(settings: str) -> None:
    race = json.loads(settings)
    row = race["row"]
    layouts = ["channels_last", "contiguous_format"] if len(row["shape"]) == 4 else [None]
    kinds = ["fused", "foreach"] if row["is_training"] else [None]
    runs: list[Any] = [
        in_child(partial(measure, race, it, kind)) for it in layouts for kind in kinds
    ]
    print(json.dumps(max(runs, key=lambda run: run["steps_per_second"])))


if __name__ == "__main__":
    main(*sys.argv[1:])
