"""PyTorch's twins of the networks in `src/network/models.rs`."""

from typing import Any

from torch import nn

SYMBOLS = 65


class Symbols(nn.Module):  # type: ignore[misc]
    def __init__(self, cell: Any) -> None:
        super().__init__()
        self.embedding = nn.Embedding(SYMBOLS, 256)
        self.cells = cell(256, 256, 2)
        self.head = nn.Linear(256, SYMBOLS)

    def forward(self, x: Any) -> Any:
        return self.head(self.cells(self.embedding(x.long()))[0])


def build(name: str) -> Any:
    if name == "mlp":
        return nn.Sequential(*dense(784, 256, 128, 10))
    if name == "lenet":
        first = [nn.Conv2d(1, 6, 5, padding=2), nn.ReLU(inplace=True), nn.MaxPool2d(2)]
        second = [nn.Conv2d(6, 16, 5), nn.ReLU(inplace=True), nn.MaxPool2d(2)]
        return nn.Sequential(*first, *second, nn.Flatten(), *dense(400, 120, 84, 10))
    if name == "resnet18":
        # Here, so that the other rows' memory is spared it.
        from torchvision.models import resnet18

        return resnet18()
    return Symbols({"lstm": nn.LSTM, "gru": nn.GRU}[name])


def dense(*sizes: int) -> list[Any]:
    pairs = [(nn.Linear(*sizes[i : i + 2]), nn.ReLU(inplace=True)) for i in range(len(sizes) - 1)]
    return [layer for pair in pairs for layer in pair][:-1]


def train(model: Any, optimiser: Any, x: Any, classes: Any) -> None:
    optimiser.zero_grad()
    loss(model(x), classes).backward()
    optimiser.step()


def loss(scores: Any, classes: Any) -> Any:
    return nn.functional.cross_entropy(scores.flatten(0, -2), classes)
