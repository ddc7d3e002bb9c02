"""PyTorch's twins of the networks in `src/network/models.rs`."""

from collections import OrderedDict
from itertools import pairwise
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


def convolution(inputs: int, outputs: int, size: int, stride: int) -> Any:
    return nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)


class Residual(nn.Module):  # type: ignore[misc]
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1, self.bn1 = convolution(inputs, outputs, 3, stride), nn.BatchNorm2d(outputs)
        self.conv2, self.bn2 = convolution(outputs, outputs, 3, 1), nn.BatchNorm2d(outputs)
        shrink = [convolution(inputs, outputs, 1, stride), nn.BatchNorm2d(outputs)]
        self.downsample = nn.Sequential(*shrink if stride > 1 else [])

    def forward(self, x: Any) -> Any:
        y = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_()))
        return y.add_(self.downsample(x)).relu_()


def resnet18() -> Any:
    """With torchvision's names, which is not imported because its builds lag PyTorch's."""
    parts = OrderedDict(conv1=convolution(3, 64, 7, 2), bn1=nn.BatchNorm2d(64))
    parts.update(relu=nn.ReLU(inplace=True), maxpool=nn.MaxPool2d(3, 2, 1))
    for number, (inputs, outputs) in enumerate(pairwise([64, 64, 128, 256, 512]), 1):
        blocks = [Residual(inputs, outputs), Residual(outputs, outputs)]
        parts[f"layer{number}"] = nn.Sequential(*blocks)
    parts.update(avgpool=nn.AdaptiveAvgPool2d(1), flatten=nn.Flatten(), fc=nn.Linear(512, 1000))
    return nn.Sequential(parts)


def build(name: str) -> Any:
    if name == "mlp":
        return nn.Sequential(*dense(784, 256, 128, 10))
    if name == "lenet":
        first = [nn.Conv2d(1, 6, 5, padding=2), nn.ReLU(inplace=True), nn.MaxPool2d(2)]
        second = [nn.Conv2d(6, 16, 5), nn.ReLU(inplace=True), nn.MaxPool2d(2)]
        return nn.Sequential(*first, *second, nn.Flatten(), *dense(400, 120, 84, 10))
    if name == "resnet18":
        return resnet18()
    return Symbols({"lstm": nn.LSTM, "gru": nn.GRU}[name])


def dense(*sizes: int) -> list[Any]:
    pairs = [(nn.Linear(*pair), nn.ReLU(inplace=True)) for pair in pairwise(sizes)]
    return [layer for pair in pairs for layer in pair][:-1]


def train(model: Any, optimiser: Any, x: Any, classes: Any) -> None:
    optimiser.zero_grad()
    loss(model(x), classes).backward()
    optimiser.step()


def loss(scores: Any, classes: Any) -> Any:
    return nn.functional.cross_entropy(scores.flatten(0, -2), classes)
