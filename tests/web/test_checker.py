"""The page's checks, under Node, agree with `drey verify` and with the format's documents."""

import hashlib
import json

import msgspec
import pytest

from drey import verify
from drey.domain.ledger.checkpoints import Checkpoint, VerifierKey
from drey.domain.ledger.entries import encode_entry, entries_of
from drey.domain.ledger.merkle import inclusion_path, leaf_hash, root_of
from drey.domain.ledger.tiles import extended, nodes_in
from drey.domain.record.secret import Secret
from drey.domain.record.signing import ServerKey
from drey.domain.table.cut import pledge_of
from tests.audit.checks.test_deal import played
from tests.audit.forging import first, parsed, resealed, written
from tests.audit.tables import EVERY_GAME, KEY, brief, eventful
from tests.audit.test_format_document import EXAMPLE, VECTORS
from tests.web.checker import evaluated, node_verdict, verdicts

OTHER_KEY = ServerKey(b"x" * 32)


class Ledger:
    def __init__(self, entries):
        self.entries = entries
        self.tiles = extended(0, {}, entries)

    def checkpoint(self, size=None, key=KEY):
        leaves = [*map(leaf_hash, self.entries[:size])]
        return Checkpoint("drey.test", len(leaves), root_of(leaves)).signed(key)

    def path(self, index):
        path = inclusion_path(index, len(self.entries), nodes_in(self.tiles))
        return [each.hex() for each in path]

    def proof(self, key=KEY):
        """Of the last two entries."""
        opened, closed = (
            {"index": index, "entry": self.entries[index].decode(), "path": self.path(index)}
            for index in range(len(self.entries))[-2:]
        )
        signer = str(VerifierKey("drey.test", key.public_key))
        head = {"checkpoint": self.checkpoint(key=key), "verifier_key": signer}
        return head | {"opened": opened, "closed": closed}

    def growth(self, checkpoint, size):
        leaf = leaf_hash(self.entries[size - 1]).hex()
        return {"checkpoint": checkpoint, "leaf": leaf, "path": self.path(size - 1)}


def ledger_of(local, earlier=b"abcde"):
    return Ledger([*(bytes([n]) for n in earlier), *map(encode_entry, entries_of(local.table))])


def evidence_of(local, receipt=None, **changes):
    """As the page of seat 0 saves it."""
    ledger, seen = ledger_of(local), json.loads(msgspec.json.encode(local.seen_by(0)))
    made = [event["data"] for event in seen if event["type"] == "move_made"]
    own = [each for each in made if (each["seat"], each["by"]) == (0, "human")]
    return {
        "drey_evidence": 1,
        "table": local.table.id,
        "seat": 0,
        "history": local.history().decode(),
        "keys": [KEY.public_key],
        "receipts": [receipt] if receipt else [],
        "pledge": receipt and pledge_of(receipt["entropy"]),
        "seen": seen,
        "moves": [{"ply": each["ply"], "move": each["move"]} for each in own],
        "proofs": [ledger.proof()],
        "growth": [ledger.growth(ledger.checkpoint(3), 3)],
    } | changes


def outcomes(cases):
    """The kind of each fault, or else the deal."""
    found = verdicts(cases).items()
    return {
        name: each["fault"]["kind"] if "fault" in each else each["deal"] for name, each in found
    }


def by_drey(evidence):
    report = verify(json.dumps(evidence).encode(), keys=KEY.public_key)
    return report.fault.kind if report.fault else report.deal


def test_it_computes_the_vectors_of_the_format():
    body = """
        const js = await load("check/notation"), { Secret } = await load("check/secret");
        const v = given, secret = await Secret.from(v.secret), long = v.long_shuffle;
        v.commitment = await js.sha256(js.fromHex(v.secret));
        v.frame.hex = js.toHex(js.frame(...v.frame.parts));
        v.canonical.hex = js.toHex(js.utf8(js.canonical(v.canonical.value)));
        v.salt.hex = await secret.salt(v.salt.version);
        v.bot_seed.hex = js.toHex(await secret.derive("drey/bot", v.bot_seed.ply));
        v.seeded.secret = await js.sha256(js.frame("drey/seed", v.seeded.seed));
        for (const s of v.shuffles) s.order = await secret.shuffled(s.entropy, s.draw, s.items);
        const pile = Array.from({ length: long.size }, (_, n) => `${n}`);
        long.top = (await secret.shuffled(long.entropy, long.draw, pile)).slice(0, 3);
        return v;
    """
    assert evaluated(body, VECTORS) == VECTORS


def test_a_pledge_needs_no_webcrypto():
    texts = [*("a" * length for length in range(130)), "dés 🎲"]
    hashes = evaluated('return given.map((await load("check/sha256")).sha256);', texts)
    assert hashes == [hashlib.sha256(text.encode()).hexdigest() for text in texts]


def test_honest_games_pass_with_all_that_a_seat_saw_and_sent():
    cases = {game: evidence_of(eventful(game)) for game in EVERY_GAME}
    assert all(evidence["moves"] for evidence in cases.values())
    assert outcomes(cases) == dict.fromkeys(cases, "unproved")
    assert {*map(by_drey, cases.values())} == {"unproved"}


def test_a_deal_is_judged_as_drey_judges_it():
    local, receipt = played()
    head_at = {event["version"]: event["hash"] for event in parsed(local)}
    early, late = (
        {"version": v, "head": head_at[v]} for v in (receipt["version"] + n for n in (-1, 1))
    )
    unpledged, unpledged_receipt = played(pledging=[0], revealing=[0])
    expected = {
        "whole": ("proved", evidence_of(local, receipt)),
        "on another device": ("cut", evidence_of(local)),
        "another did not pledge": ("proved", evidence_of(unpledged, unpledged_receipt)),
        "the same, with no receipt": ("unproved", evidence_of(unpledged)),
        "another did not reveal": ("unproved", evidence_of(*played(revealing=[0]))),
        "own reveal dropped": ("unproved", evidence_of(*played(revealing=[1]))),
        "dealt again": ("unproved", evidence_of(local, receipt, lost=[{"table": "u", "why": "x"}])),
        "own pledge dropped": ("receipt", evidence_of(played([1], [1])[0], pledge="0" * 64)),
        "entropy swapped": ("receipt", evidence_of(local, receipt | {"entropy": "x"}, pledge=None)),
        "rewound": ("receipt", evidence_of(local, receipt | {"head": "0" * 64})),
        "asked before all had pledged": ("receipt", evidence_of(local, receipt | early)),
        "asked after the reveal": ("receipt", evidence_of(local, receipt | late)),
        "another table": ("link", evidence_of(local, receipt, table="u")),
    }
    cases = {name: evidence for name, (_, evidence) in expected.items()}
    due = {name: outcome for name, (outcome, _) in expected.items()}
    assert outcomes(cases) == due
    assert {name: by_drey(evidence) for name, evidence in cases.items()} == due


def test_a_forged_history_fails_where_drey_fails_it():
    def changed(local, kind, edit, **fields):
        events = parsed(local)
        edit(first(events, kind, **fields)["data"])
        return events

    def chat():
        return changed(brief(), "chat_sent", lambda data: data.update(text="other"))

    def other_seat(data):
        data["first_seat"] = (data["first_seat"] + 1) % 3

    cut = played()[0]
    late = parsed(cut)
    at = late.index(first(late, "cut_pledged", seat=1))
    late[at], late[at + 1] = late[at + 1], late[at]
    forged = {
        "the hash is wrong": written(chat()),
        "has no end": written(parsed(brief())[:-1]),
        "the signature is wrong": resealed(chat(), key=None),
        "another key signed": resealed(parsed(brief()), key=OTHER_KEY),
        "the salt is wrong": resealed(parsed(brief()), Secret(bytes(32))),
        "shuffle is wrong": resealed(
            changed(brief(), "pile_shuffled", lambda d: d["order"].sort(), draw=1)
        ),
        "was to go first": resealed(changed(brief(), "play_began", other_seat)),
        "commitment is broken": resealed(
            changed(brief(), "table_ended", lambda d: d.update(secret="00" * 32))
        ),
        "does not fit its pledge": resealed(
            changed(cut, "cut_revealed", lambda d: d.update(entropy="x"))
        ),
        "out of order": resealed(late, cut.secret),
    }
    cases = {
        words: {"history": text.decode(), "keys": [KEY.public_key]}
        for words, text in forged.items()
    }
    for words, verdict in verdicts(cases).items():
        version = verify(forged[words], keys=KEY.public_key).fault.version
        assert verdict["fault"]["detail"].startswith(f"version {version}: "), words
        assert words in verdict["fault"]["detail"]


def test_what_was_shown_or_sent_and_is_not_in_the_history_fails():
    local = eventful("nuts")
    honest, dealt = evidence_of(local), evidence_of(local)
    first(dealt["seen"], "cards_dealt", seat=0)["data"]["cards"].pop()
    moves = [honest["moves"][0] | {"move": {"type": "allow"}}]
    cases = {"cards": dealt, "move": honest | {"moves": moves}}
    assert {*map(by_drey, cases.values())} == {"seen"}
    cases["result"] = honest | {"shown": {"result": {"winners": [], "scores": [0, 0, 0]}}}
    cases["nonsense"] = honest | {"seen": [None]}
    assert outcomes(cases) == {
        "cards": "seen",
        "move": "seen",
        "result": "seen",
        "nonsense": "shape",
    }


def test_a_ledger_that_lacks_the_table_or_has_not_only_grown_fails():
    local = brief()
    ledger, honest = ledger_of(local), evidence_of(local)
    proof, forked = ledger.proof(), ledger_of(local, b"aXcde")
    changes = {
        "key": {"proofs": [ledger.proof(OTHER_KEY)]},
        "proof": {"proofs": [proof | {"closed": proof["closed"] | {"index": 0}}]},
        "entry": {"proofs": [ledger_of(brief("truffles")).proof()]},
        "shrunk": {"growth": [{"checkpoint": ledger_of(local, b"abcdefgh").checkpoint()}]},
        "rewritten": {"growth": [ledger.growth(forked.checkpoint(3), 3)]},
        "tiles": {"growth": [forked.growth(forked.checkpoint(3), 3)]},
        "vanished": {"withheld": "no such table"},
    }
    cases = {kind: honest | change for kind, change in changes.items()}
    cases["unclosed"] = honest | {"proofs": [proof | {"closed": None}]}
    assert outcomes(cases) == {kind: kind for kind in changes} | {"unclosed": "proof"}


def test_a_path_is_found_in_tiles_of_every_level():
    ledger = Ledger([b"%d" % n for n in range(256**2 + 300)])
    indexes = [0, 255, 256, 40_000, 256**2 - 1, 256**2, 256**2 + 299]
    tiles = {tile.path: content.hex() for tile, content in ledger.tiles.items() if tile.level >= 0}
    body = """
        const { pathFromTiles } = await load("check/merkle");
        const tile = async (path) => Buffer.from(given.tiles[path], "hex");
        return Promise.all(given.indexes.map((index) => pathFromTiles(index, given.size, tile)));
    """
    found = evaluated(body, {"tiles": tiles, "indexes": indexes, "size": len(ledger.entries)})
    assert [each["path"] for each in found] == [*map(ledger.path, indexes)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_both_commands_read_evidence_however_it_was_saved(encoding, tmp_path):
    text = json.dumps(evidence_of(*played()), indent=2, sort_keys=True).replace("\n", "\r\n")
    (path := tmp_path / "evidence.json").write_text(text, encoding)
    run = node_verdict(path)
    assert (run.returncode, run.stderr) == (0, "")
    assert "The deal is proved" in run.stdout
    assert "Not checked: the game" in run.stdout
    assert verify(path).deal == "proved"


def test_evidence_that_is_cut_short_or_has_no_history_is_unreadable_to_drey():
    evidence = evidence_of(*played())
    assert verify(json.dumps(evidence).encode()[:-9]).verdict == "unreadable"
    assert "withheld" in verify(json.dumps(evidence | {"history": None}).encode()).fault.detail


@pytest.mark.parametrize(
    ("seats", "key", "status"),
    [
        (b'"seats":2', (), 0),
        (b'"seats":2', (OTHER_KEY.public_key,), 1),
        (b'"seats":4,"seats":2', (), 2),
        (b'"seats":2.0', (), 2),
    ],
)
def test_the_command_takes_a_history_and_refuses_ambiguous_json(seats, key, status, tmp_path):
    (path := tmp_path / "history").write_bytes(EXAMPLE.replace(b'"seats":2', seats))
    assert node_verdict(path, *key).returncode == status
