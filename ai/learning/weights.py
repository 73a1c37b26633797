"""What training leaves behind: integers in a JSON file beside a game's features."""

from importlib.resources import files

import msgspec
from msgspec import Struct

from drey.ai.learning.net import Net


class Layers(Struct, frozen=True):
    """The arguments of a `Net`."""

    rows: list[list[int]]
    outputs: list[int]
    bias: int

    def net(self) -> Net:
        return Net(self.rows, self.outputs, self.bias)


class Weights(Struct, frozen=True):
    game: str
    seed: int
    generations: int
    value: Layers
    prior: Layers

    def nets(self) -> tuple[Net, Net]:
        return self.value.net(), self.prior.net()


def weights_in(package: str) -> Weights:
    stored = files(package) / "weights.json"
    return msgspec.json.decode(stored.read_bytes(), type=Weights)
