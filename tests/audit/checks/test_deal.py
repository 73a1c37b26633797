import json

import pytest
import rfc8785

from drey import verify
from drey.domain.record.secret import Secret
from drey.domain.refusals import Cause
from drey.domain.table import commands
from drey.domain.table.local import LocalTable
from drey.domain.terms import HOST
from tests.audit.forging import first, found, parsed, resealed
from tests.audit.signing import ANN
from tests.audit.tables import DAWN, KEY, brief, give_up
from tests.domain.tables import pledge, refusal, reveal


def started(**terms):
    create = commands.Create(table="t", game="nuts", seats=3, name="Ann", cut=True, **terms)
    local = LocalTable(create, Secret.from_seed(1), KEY, DAWN)
    local.submit(commands.Join("Bo", cut=True))
    local.submit(commands.Start(HOST))
    return local


def receipt(local, seat=0):
    place = {"table": "t", "seat": seat, "version": local.table.version}
    return place | {"head": local.table.head, "entropy": f"entropy of {seat}"}


def time_out(local):
    local.now = local.table.deadline
    local.submit(commands.TimeOut())


def played(pledging=(0, 1), revealing=(0, 1), **terms):
    """The table, and the receipt of seat 0."""
    local = started(**terms)
    for seat in pledging:
        pledge(local, seat)
    if local.table.cut.step == "pledge":
        time_out(local)
    kept = receipt(local)
    for seat in revealing:
        reveal(local, seat)
    if local.table.open_cut:
        time_out(local)
    return give_up(local), kept


def test_a_deal_with_no_cut_is_unproved_whatever_entropy_it_had():
    report = verify(brief().history())
    assert (report.verdict, report.deal) == ("sound", "unproved")
    assert any("could have picked" in warning for warning in report.warnings)


def test_a_whole_cut_is_proved_only_by_a_receipt():
    local, kept = played()
    assert verify(local.history()).deal == "cut"
    assert verify(local.history(), receipts=f"{kept['version']}:{kept['head']}").deal == "cut"
    report = verify(local.history(), receipts=kept)
    assert (report.verdict, report.deal, report.cut.proved_for) == ("sound", "proved", [0])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_receipt_is_read_from_a_file_however_it_was_saved(encoding, tmp_path):
    local, kept = played()
    text = json.dumps(kept | {"head": kept["head"].upper()}, indent=2).replace("\n", "\r\n")
    (path := tmp_path / "receipt.json").write_text(text, encoding)
    for given in (path, str(path), [path.read_bytes()]):
        assert verify(local.history(), receipts=given).deal == "proved"


def test_a_malformed_receipt_is_refused():
    local, kept = played()
    with pytest.raises(ValueError, match="`seat` as a number"):
        verify(local.history(), receipts=kept | {"seat": "0"})


@pytest.mark.parametrize("change", [{"entropy": "mine"}, {"seat": 1}, {"seat": 2}, {"table": "u"}])
def test_a_history_that_contradicts_a_receipt_fails(change):
    local, kept = played()
    report = verify(local.history(), receipts=kept | change)
    assert found(report) == ("failed", kept["version"], "receipt")


def test_a_seat_that_was_made_to_reveal_before_all_had_pledged_has_proof_of_that():
    local = started()
    pledge(local, 0)
    kept = receipt(local)
    pledge(local, 1)
    reveal(local, 0)
    reveal(local, 1)
    assert verify(give_up(local).history(), receipts=kept).fault.kind == "receipt"


@pytest.mark.parametrize("revealing", [(0,), (1,)])
def test_a_pledge_with_no_reveal_leaves_the_deal_unproved_even_with_a_receipt(revealing):
    local, kept = played(revealing=revealing)
    report = verify(local.history(), receipts=kept)
    assert (report.verdict, report.deal) == ("unproven", "unproved")
    assert report.cut.unrevealed == [1 - revealing[0]]


def test_a_missing_pledge_leaves_the_deal_unproved_but_for_the_holder_of_a_receipt():
    local, kept = played(pledging=(0,), revealing=(0,))
    assert verify(local.history()).deal == "unproved"
    assert verify(local.history(), receipts=kept).deal == "proved"


def test_a_table_that_was_called_off_in_mid_cut_has_no_proved_deal():
    local = started()
    pledge(local, 0)
    pledge(local, 1)
    kept = receipt(local)
    reveal(local, 0)
    report = verify(give_up(local).history(), receipts=kept)
    assert (report.deal, report.cut.unrevealed) == ("unproved", [])


def signed(local, what, **fields):
    place = {"table": "t", "commitment": local.secret.commitment, "seat": 0}
    return ANN.sign(rfc8785.dumps({"label": f"drey {what} 1", **place, **fields}))


def played_with_a_key(*, other_pledges):
    local = started(public_key=ANN.public_key)
    pledge(local, 0, "mine")
    pledge(local, 1) if other_pledges else time_out(local)
    head = local.table.head
    signature = signed(local, "cut", entropy="mine", head=head)
    for unsigned in (commands.Reveal(HOST, "mine", head), commands.Reveal(HOST, "mine")):
        assert refusal(local, unsigned) == Cause.INVALID_SIGNATURE
    local.submit(commands.Chat(HOST, "The head moves on"))
    local.submit(commands.Reveal(HOST, "mine", head, signature))
    if other_pledges:
        reveal(local, 1)
    local.submit(commands.Resign(HOST, signed(local, "resign", signed_acts=0)))
    local.submit(commands.Resign(local.holder(1)))
    return local


def test_a_signed_reveal_proves_the_deal_to_anyone():
    report = verify(played_with_a_key(other_pledges=True).history())
    assert (report.deal, report.cut.proved_for) == ("proved", [0])


def test_where_a_seat_was_left_out_only_a_trusted_signature_proves_the_deal():
    history = played_with_a_key(other_pledges=False).history()
    assert verify(history).deal == "unproved"
    assert verify(history, player_keys=ANN.public_key).deal == "proved"


def test_a_signed_reveal_binds_all_that_came_before_it():
    local = played_with_a_key(other_pledges=True)
    events = parsed(local)
    first(events, "table_started")["data"]["entropy"] = "late"
    assert verify(resealed(events, local.secret)).fault.kind == "cut"


def test_a_signed_history_that_is_cut_short_is_named_as_that():
    lines = played_with_a_key(other_pledges=True).history().splitlines()
    assert verify(b"\n".join(lines[:-2])).fault.kind == "unfinished"


def test_a_reveal_that_does_not_fit_its_pledge_fails():
    local, _ = played()
    events = parsed(local)
    forged = first(events, "cut_revealed")
    forged["data"]["entropy"] = "picked"
    assert found(verify(resealed(events, local.secret))) == ("failed", forged["version"], "cut")


def test_a_cut_that_times_out_early_fails():
    local, _ = played(revealing=(0,))
    events = parsed(local)
    forged = first(events, "cut_timed_out")
    forged["at"] -= 1
    assert found(verify(resealed(events, local.secret))) == ("failed", forged["version"], "timeout")


def test_a_table_that_the_operator_ends_after_a_reveal_is_sound_and_its_deal_unproved():
    local = started()
    pledge(local, 0), pledge(local, 1), reveal(local, 0)
    local.submit(commands.EndByOperator())
    report = verify(local.history())
    assert (report.verdict, report.deal, local.view(0).cut) == ("sound", "unproved", None)
