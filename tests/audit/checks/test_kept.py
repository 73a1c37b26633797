"""What a player saved must be what the history shows that seat."""

import gzip
import json

import msgspec
import pytest

from drey.audit import verify
from drey.audit.report import SeenMatch
from tests.audit.forging import first, found, written
from tests.audit.tables import brief, eventful


def saved(viewer, local=None):
    return json.loads(msgspec.json.encode((local or brief()).seen_by(viewer)))


def pages(events):
    return [{"next": 9, "items": events[:9]}, {"items": events[9:], "next": None}]


def stream(events):
    frames = (f"id: {e['version']}\nevent: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
    return ": keep-alive\n\n".join(["retry: 1000\n\n", *frames]).encode()


FORMS = {
    "lines": written,
    "an array": lambda events: json.dumps(events, indent=2).encode(),
    "pages": lambda events: written(pages(events)),
    "an array of pages": lambda events: json.dumps(pages(events)).encode("utf-16"),
    "a stream": stream,
    "a stream with CRLF": lambda events: gzip.compress(stream(events).replace(b"\n", b"\r\n")),
    "overlapping parts": lambda events: written(events[5:] + events[:8]),
}


@pytest.mark.parametrize("form", FORMS)
def test_saved_events_match_their_seat_in_any_form(form):
    report = verify(brief().history(), seen=FORMS[form](saved(1)))
    assert report.seen == SeenMatch(len(brief().events), [1])


def test_one_page_may_hold_a_whole_long_game():
    local = eventful("nuts")
    page = json.dumps({"items": saved(0, local), "next": None}, indent=8).encode()
    assert len(page) > 2**16
    assert verify(local.history(), seen=page).seen == SeenMatch(len(local.events), [0])


def test_the_report_names_everyone_whose_view_it_could_be():
    assert verify(brief().history(), seen=written(saved(None))).seen.viewers == [None]
    assert verify(brief().history(), seen=written(saved(0)[:3])).seen.viewers == [0, 1, 2, None]


def secret_deal(events):
    return next(e for e, public in zip(events, saved(None), strict=True) if e != public)


def test_a_player_who_was_shown_other_cards_catches_it_though_the_hash_was_true():
    events = saved(1)
    deal = secret_deal(events)
    next(value for value in deal["data"].values() if isinstance(value, list)).pop()
    assert found(verify(brief().history(), seen=written(events))) == (
        "failed",
        deal["version"],
        "seen",
    )


def test_events_that_show_two_seats_secrets_match_no_viewer():
    deals = [secret_deal(saved(0)), secret_deal(saved(1))]
    last = max(deal["version"] for deal in deals)
    assert found(verify(brief().history(), seen=written(deals))) == ("failed", last, "seen")


def test_a_named_seat_must_be_the_one_that_saw_them():
    history, seen = brief().history(), written(saved(1))
    assert verify(history, seen=seen, seat=1).verdict == "sound"
    assert verify(history, seen=seen, seat=0).fault.kind == "seen"
    assert "no seat 7" in verify(history, seen=seen, seat=7).fault.detail


def test_a_seat_without_what_it_saw_is_refused():
    with pytest.raises(ValueError, match="needs `seen`"):
        verify(brief().history(), seat=1)


def test_what_a_player_saw_may_lie_in_several_files():
    events = saved(1)
    report = verify(brief().history(), seen=[written(events[3:]), written(events[:3])], seat=1)
    assert (report.verdict, report.seen.events) == ("sound", len(events))


def test_an_event_that_a_player_saw_and_the_history_lacks_fails():
    events = saved(0)
    events.append({**first(events, "chat_sent"), "version": len(events) + 1})
    assert found(verify(brief().history(), seen=written(events))) == ("failed", len(events), "seen")


@pytest.mark.parametrize(
    ("seen", "words"),
    [
        (b"", "empty"),
        (b'{"items": [], "next": null}', "no events"),
        (b'{"items": [1]}', "not an event"),
        (b'{"status": 401, "detail": "bad token"}', "401: bad token"),
        (brief().history(), "this is a history"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_holds_no_filtered_events_is_refused_and_proves_nothing(seen, words):
    with pytest.raises(ValueError, match=words):
        verify(brief().history(), seen=seen)


@pytest.mark.parametrize("receipt", ["", "7", "0:" + "a" * 64, "7:abc", "x:" + "a" * 64])
def test_a_malformed_receipt_is_refused(receipt):
    with pytest.raises(ValueError, match="VERSION:HASH"):
        verify(brief().history(), receipts=[receipt])
