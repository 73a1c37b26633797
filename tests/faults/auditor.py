"""An auditor who keeps every checkpoint that the servers sign."""

import time

from drey.domain.ledger.checkpoints import open_checkpoint
from drey.domain.ledger.tiles import ENTRIES, WIDTH, Tile, unbundled


class Auditor:
    def __init__(self, crowd, key):
        self.crowd = crowd
        self.key = key
        self.checkpoints = set()

    def run(self):
        while not self.crowd.enough:
            self.look()
            time.sleep(0.2)

    def look(self):
        note = self.crowd.call("GET", "/ledger/checkpoint").text
        checkpoint, _ = open_checkpoint(note, [self.key])
        self.checkpoints.add(checkpoint)
        return checkpoint

    def entries(self):
        size = self.look().size
        tiles = (Tile.holding(ENTRIES, index, size) for index in range(0, size, WIDTH))
        bundles = (self.crowd.call("GET", f"/ledger/{tile.path}").content for tile in tiles)
        return [entry for bundle in bundles for entry in unbundled(bundle)]
