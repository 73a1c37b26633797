"""docs/history-format.md is true of Drey, and enough for a verifier in another language."""

import json
import re
import subprocess

import msgspec
import pytest

from drey.audit import verify
from drey.domain.record.events import canonical
from drey.domain.record.facts import TABLE_FACTS
from drey.domain.record.secret import Secret, framed
from drey.domain.record.signing import ServerKey
from tests.audit.forging import first, parsed, resealed, written
from tests.audit.tables import EVERY_GAME, KEY, brief, eventful
from tests.source import ROOT

DOCUMENT = (ROOT / "docs/history-format.md").read_text("utf-8")
VECTORS = json.loads(re.search(r"```json\n(.*?)```", DOCUMENT, re.DOTALL)[1])
EXAMPLE = re.search(r"```jsonl\n(.*?)```", DOCUMENT, re.DOTALL)[1].encode()
VERIFIER = ROOT / "examples/verify.mjs"


def test_the_vectors_are_what_drey_computes():
    v, secret = VECTORS, Secret(bytes.fromhex(VECTORS["secret"]))
    assert secret.commitment == v["commitment"]
    assert framed(*v["frame"]["parts"]).hex() == v["frame"]["hex"]
    assert canonical(v["canonical"]["value"]).hex() == v["canonical"]["hex"]
    assert secret.salt(v["salt"]["version"]) == v["salt"]["hex"]
    assert secret.bot_seed(v["bot_seed"]["ply"]).hex() == v["bot_seed"]["hex"]
    assert Secret.from_seed(v["seeded"]["seed"]).value.hex() == v["seeded"]["secret"]
    for each in v["shuffles"]:
        assert secret.shuffled(each["draw"], each["entropy"], each["items"]) == each["order"]
    long = v["long_shuffle"]
    pile = map(str, range(long["size"]))
    assert secret.shuffled(long["draw"], long["entropy"], pile)[:3] == long["top"]


def test_the_example_history_is_sound():
    assert verify(EXAMPLE).verdict == "sound"


def test_the_table_of_events_has_every_type_with_its_members():
    rows = re.findall(r"^\| `([a-z]+_[a-z_]+)` \| (`.*) \|$", DOCUMENT, re.MULTILINE)
    assert {kind: re.findall(r"`(\w+)`", members) for kind, members in rows} == {
        fact.kind: [field.name for field in msgspec.structs.fields(fact)] for fact in TABLE_FACTS
    }


def node(*arguments):
    return subprocess.run(["node", *map(str, arguments)], capture_output=True, encoding="utf-8")


def test_the_javascript_verifier_computes_the_vectors():
    script = f"""
        import * as js from {json.dumps(VERIFIER.as_uri())};
        const v = {json.dumps(VECTORS)}, secret = Buffer.from(v.secret, "hex");
        v.commitment = js.sha256(secret);
        v.frame.hex = js.frame(...v.frame.parts).toString("hex");
        v.canonical.hex = Buffer.from(js.canonical(v.canonical.value)).toString("hex");
        v.salt.hex = js.salt(secret, v.salt.version);
        v.bot_seed.hex = js.derive(secret, "drey/bot", v.bot_seed.ply).toString("hex");
        v.seeded.secret = js.sha256(js.frame("drey/seed", v.seeded.seed));
        for (const s of v.shuffles) s.order = js.shuffled(secret, s.entropy, s.draw, s.items);
        const long = v.long_shuffle, pile = Array.from({{length: long.size}}, (_, n) => `${{n}}`);
        long.top = js.shuffled(secret, long.entropy, long.draw, pile).slice(0, 3);
        console.log(JSON.stringify(v));
    """
    run = node("--input-type=module", "--eval", script)
    assert json.loads(run.stdout) == VECTORS, run.stderr


@pytest.fixture
def javascript(tmp_path):
    def run(history, *key):
        (tmp_path / "history").write_bytes(history)
        return node(VERIFIER, tmp_path / "history", *key)

    return run


@pytest.mark.parametrize("game", EVERY_GAME)
def test_the_javascript_verifier_passes_a_real_history(javascript, game):
    run = javascript(eventful(game).history(), KEY.public_key)
    assert (run.returncode, run.stderr) == (0, "")
    assert f"{eventful(game).table.draws} shuffles hold" in run.stdout


def changed_chat(events):
    first(events, "chat_sent")["data"]["text"] = "other"
    return events


def stacked(events):
    first(events, "pile_shuffled", draw=1)["data"]["order"].sort()
    return events


@pytest.mark.parametrize(
    ("forge", "words"),
    [
        (lambda e: written(changed_chat(e)), "the hash is wrong"),
        (lambda e: written(e[:-1]), "has no end"),
        (lambda e: resealed(changed_chat(e), key=None), "the signature is wrong"),
        (lambda e: resealed(e, key=ServerKey(b"x" * 32)), "another key signed"),
        (lambda e: resealed(stacked(e)), "the shuffle is wrong"),
        (lambda e: resealed(e, Secret(bytes(32))), "the salt is wrong"),
        (lambda e: e[-1]["data"].update(secret="00" * 32) or resealed(e), "commitment is broken"),
    ],
)
def test_the_javascript_verifier_fails_a_forgery_where_drey_does(javascript, forge, words):
    forged = forge(parsed(brief()))
    run = javascript(forged, KEY.public_key)
    assert run.returncode == 1
    assert run.stderr.startswith(f"version {verify(forged, keys=KEY.public_key).fault.version}: ")
    assert words in run.stderr


@pytest.mark.parametrize("instead", [b'"seats":4,"seats":2', b'"seats":2.0'])
def test_the_javascript_verifier_refuses_ambiguous_json(javascript, instead):
    assert javascript(EXAMPLE).returncode == 0
    assert javascript(EXAMPLE.replace(b'"seats":2', instead)).returncode == 2
