import doctest
import re

import pytest

from drey.api.http.decoding import BODY_BYTES, NESTING
from drey.api.http.problems import KINDS
from drey.api.settings import ApiSettings
from drey.cli.http_protocol import HEAD_BYTES
from drey.domain import limits
from drey.domain.players.decide import TOKENS, TOKENS_EVER
from drey.services import allowances
from tests.api.contract import ROOT

GUIDE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["api.md", "tournaments.md"])
def test_the_examples_do_what_the_guide_shows(server, monkeypatch, page):
    monkeypatch.setenv("NO_PROXY", "*")
    text = (ROOT / "docs" / page).read_text("utf-8").replace("http://127.0.0.1:8000", server.url)
    examples = doctest.DocTestParser().get_doctest(text, {}, page, f"docs/{page}", 0)
    results = doctest.DocTestRunner(verbose=False).run(examples)
    assert (results.failed, results.attempted) == (0, text.count(">>> "))


def test_the_stated_limits_are_the_real_ones():
    rows = re.findall(r"^\| .+ \| ([\d,]+) \|(?: `--(.+)`)? \| `(\w+)` \|$", GUIDE, re.MULTILINE)
    stated = [(int(limit.replace(",", "")), flag.replace("-", "_")) for limit, flag, _ in rows]
    assert [limit for limit, setting in stated if not setting] == [
        *(
            BODY_BYTES,
            HEAD_BYTES,
            NESTING,
            limits.NAME_LENGTH,
            limits.CHAT_LENGTH,
            limits.ENTROPY_LENGTH,
        ),
        *(limits.CHATS, limits.SEAT_CHANGES, TOKENS, TOKENS_EVER, allowances.OPEN_TABLES),
        *(allowances.OPEN_INVITATIONS, allowances.OPEN_TO_STRANGERS),
        *(allowances.FROM_ONE_STRANGER, allowances.FROM_ALL_STRANGERS),
    ]
    assert all(getattr(ApiSettings(), setting) == limit for limit, setting in stated if setting)
    assert {code for *_, code in rows} <= set(KINDS)
