import json

import pytest

from drey.audit.reading import fetching
from drey.audit.server import context
from tests.audit.server.operator import Operator
from tests.audit.signing import SigningTable
from tests.cli.auditing import drey


@pytest.fixture
def operator(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(context, "PAUSES", (0, 0))
    monkeypatch.setattr(fetching, "PATIENCE_SECONDS", 0)
    with Operator() as server:
        yield server
        server.shutdown()


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def audit(operator, state):
    """Runs the command, and gives its report with the `kinds` of its faults."""

    def audit(*flags, folder=state):
        ran = drey("audit", operator.url, "--state", folder, "--json", "--jobs", 1, *flags)
        assert ran.stdout, ran.stderr
        report = json.loads(ran.stdout)
        assert ran.exit_code == ["sound", "failed", "unreadable", "unproven"].index(
            report["verdict"]
        )
        return report | {"kinds": [fault["kind"] for fault in report["faults"]]}

    return audit


def rated(table, loser=0, moves=4):
    return SigningTable(table, rated=True).played(moves).resigned(loser)
