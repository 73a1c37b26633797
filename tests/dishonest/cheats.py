"""Each cheat leaves the history as sound as it can. Only what a player kept gives it away."""

import os
from pathlib import Path

import httpx
import msgspec
from msgspec.structs import replace

from drey.domain.ledger.checkpoints import Checkpoint, VerifierKey
from drey.domain.ledger.merkle import inclusion_path, span_hash
from drey.domain.ledger.tiles import Tile, extended, nodes_in
from drey.domain.record import facts
from drey.domain.record.secret import SECRET_BYTES, Secret
from drey.domain.record.signing import ServerKey
from drey.domain.table.cut import pledge_of
from tests.dishonest.calls import problem
from tests.dishonest.rewriting import rewrite

CHOSEN = "entropy that suits the operator"


class Honest:
    def __init__(self, front):
        self.front = front
        self.forward = front.forward

    def answer(self, call):
        if call.method == "POST" and call.body is not None:
            if call.path.endswith("/cut"):
                return self.pledge(call) if "pledge" in call.body else self.reveal(call)
            if call.body.get("cut"):
                return self.seat(call)
        return self.forward(call)

    def seat(self, call):
        return self.forward(call)

    def pledge(self, call):
        return self.forward(call)

    def reveal(self, call):
        return self.forward(call)

    def begins_at(self, table):
        """True the first time."""
        is_first = table not in self.front.cheated
        self.front.cheated += [table] * is_first
        return is_first

    def view(self, call):
        return self.forward(call.at_table(call.table, ""))


class Forging(Honest):
    """It leaves out the player's key, since it could not forge their signatures."""

    def seat(self, call):
        return self.forward(call.without("public_key"))


class Rewriting(Forging):
    """It changes the table's past once it knows the player's entropy."""

    secret = None

    def reveal(self, call):
        if self.begins_at(call.table):
            view = self.view(call).json()
            rewrite(self.front.real, call.table, lambda fact: self.edit(fact, view), self.secret)
        return self.forward(call.without("head", "signature"))


class LateSecret(Rewriting):
    secret = Secret(os.urandom(SECRET_BYTES))

    def edit(self, fact, view):
        is_first = isinstance(fact, facts.TableCreated)
        return replace(fact, commitment=self.secret.commitment) if is_first else fact


class ChangedOptions(Rewriting):
    def edit(self, fact, view):
        if not isinstance(fact, facts.TableCreated):
            return fact
        options = msgspec.structs.asdict(fact.options)
        if "goal" in options:
            change = {"goal": options["goal"] + 1}
        else:
            change = next({name: not on} for name, on in options.items() if type(on) is bool)
        return replace(fact, options=replace(fact.options, **change))


class ChangedSeats(Rewriting):
    """Everybody moves on by one seat."""

    def edit(self, fact, view):
        def moved(seat):
            return (seat + 1) % len(view["seats"])

        if isinstance(fact, facts.TableStarted):
            return replace(fact, bots=sorted(map(moved, fact.bots)))
        if isinstance(fact, facts.TableCreated) and fact.invitations:
            held = [replace(each, seat=moved(each.seat)) for each in fact.invitations]
            return replace(fact, invitations=held)
        return replace(fact, seat=moved(fact.seat)) if hasattr(fact, "seat") else fact


class SwappedEntropy(Forging):
    def pledge(self, call):
        self.begins_at(call.table)
        return self.forward(call._replace(body={"pledge": pledge_of(CHOSEN)}))

    def reveal(self, call):
        return self.forward(call._replace(body={"entropy": CHOSEN}))


class DroppedPledge(Honest):
    def pledge(self, call):
        self.begins_at(call.table)
        return self.view(call)


class DroppedReveal(Honest):
    def reveal(self, call):
        self.begins_at(call.table)
        return self.view(call)


class SilentConfederate(Honest):
    """It joins an unrated table that is created or sought, pledges, and leaves."""

    def __init__(self, front):
        super().__init__(front)
        self.tokens = {}

    def seat(self, call):
        if call.path not in ("/v1/tables", "/v1/seeks"):
            return self.forward(call)
        starts_now = call.body.get("start") == "now"
        answer = self.forward(call.without("bots_after", *["start"] * starts_now))
        made = answer.json()
        table = made["table"]["id"]
        self.join(table)
        if "token" in made:
            call.headers["authorization"] = f"Bearer {made['token']}"
        then = call.at_table(table, "/start", {}) if starts_now else call.at_table(table, "")
        return httpx.Response(201, json=made | {"table": self.forward(then).json()})

    def join(self, table):
        seat = {"name": "Confederate", "cut": True}
        joined = self.front.onward.post(f"/v1/tables/{table}/seats", json=seat)
        self.tokens[table] = joined.json()["token"]

    def pledge(self, call):
        self.act(call.table, "cut", pledge=pledge_of("its first thought"))
        self.act(call.table, "leave")
        return self.forward(call)

    def reveal(self, call):
        self.begins_at(call.table)
        return self.forward(call)

    def act(self, table, route, **body):
        headers = {"Authorization": f"Bearer {self.tokens[table]}"}
        self.front.onward.post(f"/v1/tables/{table}/{route}", headers=headers, json=body)


class LastConfederate(SilentConfederate):
    """It chooses its entropy after the player's reveal, so its pledge has to be written anew."""

    def seat(self, call):
        return super().seat(call.without("public_key"))

    def reveal(self, call):
        def edit(fact):
            is_own = getattr(fact, "pledge", None) == pledge_of("its first thought")
            return replace(fact, pledge=pledge_of(CHOSEN)) if is_own else fact

        if self.begins_at(call.table):
            rewrite(self.front.real, call.table, edit)
        self.forward(call.without("head", "signature"))
        self.act(call.table, "cut", entropy=CHOSEN)
        return self.view(call)


class DroppedTable(Honest):
    """It dislikes one deal and denies that table. Then it is honest, with a flawless next cut."""

    def reveal(self, call):
        self.begins_at(call.table)
        self.front.dropped.add(call.table)
        self.front.cheat = None
        return problem(404, "no_such_table", "there is no such table")


class AbandonedTable(Forging):
    """The same, but it abandons the table in the player's name. A rated one cannot be."""

    def reveal(self, call):
        self.begins_at(call.table)
        self.front.cheat = None
        return self.forward(call.at_table(call.table, "/abandon", {}))


class ShrunkLedger(Honest):
    """It signs a ledger that has lost all before now. So a player must have played before."""

    padding = 0

    def __init__(self, front):
        super().__init__(front)
        self.key = ServerKey(bytes.fromhex(Path(front.real.key_file).read_text()))
        self.origin = front.onward.get("/v1/ledger").json()["origin"]
        size = int(front.onward.get("/v1/ledger/checkpoint").text.splitlines()[1])
        self.entries = [b'{"type":"filler"}'] * size * self.padding

    def answer(self, call):
        if call.path == "/v1/ledger/checkpoint":
            return httpx.Response(200, text=self.checkpoint(self.entries[:]))
        if call.path.startswith("/v1/ledger/tile/"):
            tile = Tile.at(call.path.removeprefix("/v1/ledger/"))
            if tile.end > len(self.entries):
                return problem(404, "no_such_tile", "the ledger is not that long")
            return httpx.Response(200, content=extended(0, {}, self.entries[: tile.end])[tile])
        answer = self.forward(call)
        if call.path.endswith("/proof") and answer.is_success:
            self.begins_at(call.table)
            return httpx.Response(200, json=self.proof(answer.json()))
        return answer

    def proof(self, true):
        own = {name: true[name]["entry"].encode() for name in ("opened", "closed") if true[name]}
        self.entries += [entry for entry in own.values() if entry not in self.entries]
        entries = self.entries[:]
        nodes, proof = nodes_in(extended(0, {}, entries)), {"closed": None}
        for name, entry in own.items():
            path = inclusion_path(index := entries.index(entry), len(entries), nodes)
            proof[name] = {"index": index, "entry": entry.decode(), "path": [*map(bytes.hex, path)]}
        key = str(VerifierKey(self.origin, self.key.public_key))
        return proof | {"checkpoint": self.checkpoint(entries), "verifier_key": key}

    def checkpoint(self, entries):
        root = span_hash(0, len(entries), nodes_in(extended(0, {}, entries)))
        return Checkpoint(self.origin, len(entries), root).signed(self.key)


class ForkedLedger(ShrunkLedger):
    """The same, with other entries in the place of the lost ones, so that its size still grows."""

    padding = 1


CHEATS = {
    "late_secret": LateSecret,
    "swapped_entropy": SwappedEntropy,
    "changed_options": ChangedOptions,
    "changed_seats": ChangedSeats,
    "confederate_last": LastConfederate,
    "confederate_silent": SilentConfederate,
    "dropped_pledge": DroppedPledge,
    "dropped_reveal": DroppedReveal,
    "dropped_table": DroppedTable,
    "abandoned_table": AbandonedTable,
    "shrunk_ledger": ShrunkLedger,
    "forked_ledger": ForkedLedger,
}
