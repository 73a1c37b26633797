"""An operator who hashes and signs afresh with the real key is caught all the same."""

import random

import pytest

from drey.audit import verify
from drey.domain.record.secret import Secret
from drey.domain.table import commands
from drey.domain.terms import HOST
from tests.audit.forging import first, found, inserted, parsed, places, resealed
from tests.audit.tables import EVERY_GAME, KEY, brief, eventful, give_up, play_out, started

FORGERIES = []


def forgery(kind):
    """The function changes the events, and returns the first that is wrong, or its version."""
    return lambda forge: FORGERIES.append(pytest.param(forge, kind, id=forge.__name__))


def changed(event, **fields):
    event["data"].update(fields)
    return event


def without(event, field):
    del event["data"][field]
    return event


@forgery("shuffle")
def a_chosen_first_seat(events):
    event = first(events, "play_began")
    return changed(event, first_seat=(event["data"]["first_seat"] + 1) % 3)


@forgery("shuffle")
def a_shuffle_that_ignores_a_players_entropy(events):
    changed(first(events, "table_started"), entropy="other", chosen_first_seat=None)
    secret, seats = Secret.from_seed(1), first(events, "pile_shuffled")
    same = secret.shuffled(0, ["first", "dés 🎲", "other"], "012") == seats["data"]["order"]
    return first(events, "pile_shuffled", draw=1) if same else seats


@forgery("shuffle")
def a_second_shuffle(events):
    shuffle = first(events, "pile_shuffled", draw=1)["data"]
    return inserted(events, first(events, "move_made"), "pile_shuffled", **shuffle)


@forgery("turn")
def a_move_out_of_turn(events):
    event = first(events, "move_made", seat=0)
    return changed(event, seat=1)


@forgery("turn")
def a_move_for_an_earlier_ply(events):
    return changed(first(events, "move_made", ply=1), ply=0)


@forgery("shape")
def a_move_of_another_game(events):
    game = next(game for game in EVERY_GAME if game != events[0]["data"]["game"])
    move = first(parsed(brief(game)), "move_made")["data"]["move"]
    return changed(first(events, "move_made"), move=move)


@forgery("result")
def a_wrong_winner(events):
    result = events[-1]["data"]["result"]
    result["winners"] = [seat for seat in range(3) if seat not in result["winners"]]
    return events[-1]


@forgery("result")
def a_wrong_score(events):
    events[-1]["data"]["result"]["scores"][0] += 1
    return events[-1]


@forgery("result")
def a_win_before_the_game_is_over(events):
    cut = first(events, "move_made", ply=5)["version"]
    del events[cut - 1 : -1]
    return cut


@forgery("result")
def a_lost_game_passed_off_as_abandoned(events):
    return changed(events[-1], status="abandoned", reason="host", result=None)


@forgery("result")
def an_agreement_that_was_never_reached(events):
    changed(events[-1], status="abandoned", reason="agreed", result=None)
    cut = first(events, "abandon_asked")["version"]
    del events[cut:-1]
    return cut + 1


@forgery("timeout")
def an_ending_for_idleness_before_its_time(events):
    changed(events[-1], status="abandoned", reason="idle", result=None, idle_seconds=10**6)
    cut = first(events, "move_made")["version"]
    del events[cut - 1 : -1]
    return cut


@forgery("timeout")
def an_early_timeout(events):
    return inserted(events, first(events, "move_made", seat=0), "turn_timed_out", seat=0)


@forgery("timeout")
def a_handover_with_no_timeouts(events):
    before = first(events, "move_made")
    return inserted(events, before, "seat_handed_over", seat=0, reason="timeouts")


@forgery("time")
def time_that_runs_backwards(events):
    event = first(events, "move_made", ply=3)
    event["at"] -= 10**6
    return event


@forgery("time")
def a_pause_inside_one_command(events):
    events[-1]["at"] += 1
    return events[-1]


@forgery("label")
def a_bots_move_labelled_human(events):
    return without(changed(first(events, "move_made", seat=2), by="human"), "bot_version")


@forgery("label")
def a_move_after_a_timeout_labelled_human(events):
    return without(changed(first(events, "move_made", by="timeout"), by="human"), "bot_version")


@forgery("label")
def a_move_for_someone_who_left_labelled_human(events):
    event = first(events, "move_made", seat=1, by="bot")
    return without(changed(event, by="human"), "bot_version")


@forgery("label")
def a_timeout_passed_off_as_a_bots_own_move(events):
    return changed(first(events, "move_made", by="timeout"), by="bot")


@forgery("label")
def a_bots_move_for_a_person(events):
    return changed(first(events, "move_made", by="human"), by="bot", bot_version=1)


@forgery("label")
def a_bots_move_with_no_version(events):
    return without(first(events, "move_made", by="bot"), "bot_version")


@forgery("label")
def a_fallback_that_is_false(events):
    return changed(first(events, "move_made", by="bot"), fallback=False)


@forgery("label")
def a_person_returning_to_a_bots_seat(events):
    return inserted(events, first(events, "move_made", seat=2), "seat_taken_back", seat=2)


@forgery("rule")
def a_bot_left_off_the_list_of_bots(events):
    return changed(first(events, "table_started"), bots=[])


@forgery("rule")
def a_second_host(events):
    return changed(first(events, "seat_taken", name="Bo"), host=True)


@forgery("rule")
def chat_under_another_name(events):
    return changed(first(events, "chat_sent"), name="Zoë 🐿")


@forgery("rule")
def entropy_that_comes_with_the_commitment(events):
    return changed(events[1], entropy="chosen with the secret")


@forgery("rule")
def a_return_of_someone_who_never_left(events):
    return inserted(events, first(events, "move_made"), "seat_taken_back", seat=0)


@forgery("rule")
def an_option_left_to_its_default(events):
    events[0]["data"]["options"].popitem()
    return events[0]


@forgery("shape")
def a_field_that_a_decoder_might_drop(events):
    return changed(first(events, "move_made"), note="x")


@forgery("shape")
def an_event_of_no_known_type(events):
    return inserted(events, first(events, "move_made"), "favour_done")


@forgery("commitment")
def another_secret(events):
    return changed(events[-1], secret="00" * 32)


@forgery("after_end")
def chat_after_the_end(events):
    events.append({**first(events, "chat_sent"), "at": events[-1]["at"]})
    return len(events)


@pytest.mark.parametrize(("forge", "kind"), FORGERIES)
@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_forgery_is_named_at_its_version(game, forge, kind):
    local = eventful(game)
    events = parsed(local)
    wrong = forge(events)
    report = verify(resealed(events, local.secret), keys=[KEY.public_key])
    assert found(report) == ("failed", wrong if isinstance(wrong, int) else wrong["version"], kind)


@pytest.mark.parametrize("game", EVERY_GAME)
def test_the_forger_leaves_an_unchanged_history_as_it_was(game):
    local = eventful(game)
    assert resealed(parsed(local), local.secret) == local.history()


class Stacked(Secret):
    def shuffled(self, draw, entropy, items):
        return sorted(items) if draw == 1 else super().shuffled(draw, entropy, items)


@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_game_played_by_the_rules_from_a_stacked_deck_fails_at_the_shuffle(game):
    local = play_out(started(game, secret=Stacked.from_seed(1)))
    stacked = first(parsed(local), "pile_shuffled", draw=1)
    assert found(verify(local.history())) == ("failed", stacked["version"], "shuffle")


def test_an_illegal_move_fails_with_the_rule_that_it_breaks():
    local = eventful("truffles")
    events = parsed(local)
    taken = first(events, "move_made", ply=0)["data"]["move"]
    wrong = changed(first(events, "move_made", ply=1), move=taken)
    report = verify(resealed(events, local.secret))
    assert found(report) == ("failed", wrong["version"], "rule")
    assert "only one pig may stand on an orange leaf" in report.fault.detail


def test_a_salt_of_the_operators_own_choice_fails():
    events = parsed(brief())
    events[4]["salt"] = "00" * 16
    assert found(verify(resealed(events))) == ("failed", 5, "salt")


def test_an_earlier_fault_is_named_first_even_where_the_secret_is_false():
    local = brief()
    events = parsed(local)
    wrong = changed(first(events, "move_made", ply=4), ply=9)
    changed(events[-1], secret="00" * 32)
    assert found(verify(resealed(events, local.secret))) == ("failed", wrong["version"], "turn")


@pytest.mark.parametrize("game", EVERY_GAME)
def test_no_field_of_a_games_own_events_can_be_chosen(game):
    local = eventful(game)
    events = parsed(local)
    own = {fact.kind for fact in local.table.game.fact_types}
    for event in {e["type"]: e for e in reversed(events) if e["type"] in own}.values():
        for holder, key in list(places(event["data"]))[:4]:
            kept = holder[key]
            holder[key] = kept + 1 if type(kept) is int else 1
            upto = events[: event["version"]]
            assert found(verify(resealed(upto))) == ("failed", event["version"], "rule")
            holder[key] = kept
            resealed(upto)


@pytest.mark.parametrize("game", EVERY_GAME)
def test_signed_nonsense_gets_a_verdict_and_never_an_exception(game):
    local, dice = brief(game), random.Random(game)
    values = [None, True, -1, 0, 2, 3, 255, 2**31, 2**53 - 1, 1 - 2**53, "", "x", [], [-1], {}]
    verdicts = set()
    for _ in range(150):
        events = parsed(local)
        holder, key = dice.choice(list(places(dice.choice(events)["data"])))
        holder[key] = dice.choice(values)
        verdicts.add(verify(resealed(events)).verdict)
    assert "failed" in verdicts


def test_a_legal_game_that_was_rewritten_is_caught_by_a_receipt():
    played, rewritten = started("nuts"), started("nuts")
    before = f"{played.table.version}:{played.table.head}"
    played.submit(commands.Chat(HOST, "said"))
    rewritten.submit(commands.Chat(HOST, "never said"))
    version, receipt = played.table.version, f"{played.table.version}:{played.table.head}"
    true, forged = give_up(played).history(), give_up(rewritten).history()
    assert verify(true, receipts=[before, receipt]).receipts == 2
    assert verify(forged, keys=KEY.public_key, receipts=before).verdict == "sound"
    assert found(verify(forged, receipts=[before, receipt])) == ("failed", version, "receipt")


def test_a_game_that_was_cut_off_before_a_receipt_is_caught_by_it():
    local = eventful("nuts")
    receipt = f"{local.table.version}:{local.table.head}"
    assert found(verify(brief().history(), receipts=receipt))[1:] == (len(local.events), "receipt")
