import pytest

from drey.cli.key_file import read_key
from tests.faults.deployment import FAULTS
from tests.faults.trial import check, run_trial


def test_no_fault_loses_or_doubles_a_move_or_stalls_a_table(tmp_path):
    records = run_trial(tmp_path, [*FAULTS, "reply", "reply"], seed=1)
    record = records[0]
    record.moves.append(record.moves[-1])
    with pytest.raises(AssertionError, match="lost or doubled"):
        check(record, read_key(tmp_path / "server.key").public_key)
