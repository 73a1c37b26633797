"""Tables whose seats sign, by the words of the format page."""

import rfc8785
from msgspec import to_builtins

from drey.domain.record.facts import Identity
from drey.domain.record.secret import Secret
from drey.domain.record.signing import ServerKey
from drey.domain.table import commands
from drey.domain.table.local import LocalTable
from drey.domain.terms import HOST
from tests.audit.tables import DAWN, KEY, TURN_SECONDS

ANN, BO = SEAT_KEYS = ServerKey(b"a" * 32), ServerKey(b"b" * 32)


class SigningTable(LocalTable):
    """Two players in play. All such tables share one secret, and so differ only in their ids."""

    def __init__(self, table, handles=("Ann", "Bo"), **terms):
        create = commands.Create(
            table=table, game="truffles", seats=2, turn_seconds=TURN_SECONDS, **terms
        )
        super().__init__(create, Secret.from_seed(1), KEY, DAWN)
        for handle, key in zip(handles, SEAT_KEYS, strict=True):
            player = Identity(handle, "person")
            self.submit(commands.Join(handle, None, "dice", player, key.public_key))
        self.submit(commands.Start(HOST))

    def played(self, moves):
        for _ in range(moves):
            seat, ply, move = self.table.to_move, self.table.ply, self.legal_moves()[0]
            if self.table.bot_to_move is None:
                signature = self._signed(seat, "move", ply=ply, move=to_builtins(move))
                self.submit(commands.MakeMove(self.holder(seat), ply, move, signature))
            else:
                self.submit(commands.MakeBotMove(ply, move, 1))
        return self

    def resigned(self, seat=0):
        self.submit(commands.Resign(self.holder(seat), self.signed_act(seat, "resign")))
        return self

    def signed_act(self, seat, act):
        return self._signed(seat, act, signed_acts=self.table.signed_acts.count(seat))

    def _signed(self, seat, what, **fields):
        place = {"table": self.table.id, "commitment": self.secret.commitment, "seat": seat}
        return SEAT_KEYS[seat].sign(rfc8785.dumps({"label": f"drey {what} 1", **place, **fields}))
