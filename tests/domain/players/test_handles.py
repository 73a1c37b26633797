import pytest

from drey.domain.players.handles import check_handle, handle_key
from drey.domain.refusals import Refusal


@pytest.mark.parametrize(
    "handle", ["Ann", "a1", "42", "x" * 24, "hazel_bot", "Bot-Ann", "masterful", "p-7", "robot"]
)
def test_short_ascii_is_a_handle(handle):
    check_handle(handle)


@pytest.mark.parametrize(
    "handle", ["", "a", "x" * 25, "Ann Lee", "Ann\n", " Ann", "Zoë", "Аnn", "-ann", "a.b", "a{b}"]
)
def test_anything_else_is_refused_with_the_rule(handle):
    with pytest.raises(Refusal, match="2 to 24 ASCII letters") as refused:
        check_handle(handle)
    assert refused.value.cause == "invalid_handle"


@pytest.mark.parametrize(
    "handle",
    [
        "master",
        "MEDIUM",
        "Bot1",
        "bot_2",
        "b0t-0",
        "hard-bot",
        "Bot_Easy",
        "m4ster",
        "Drey",
        "easy2",
    ],
)
def test_no_handle_passes_for_a_built_in_bot(handle):
    with pytest.raises(Refusal, match="built-in bot") as refused:
        check_handle(handle)
    assert refused.value.cause == "handle_taken"


def test_only_ascii_letters_are_one_in_either_case():
    assert handle_key("KiM") == "kim" != handle_key("\N{KELVIN SIGN}im")
