"""The variant of Sneaky Squirrels, and the decks that an owner of the box can enter."""

from typing import Annotated

from msgspec import Meta

from drey.domain.games.squirrels.cards import MOST_KINDS, bag_of
from drey.domain.games.squirrels.grid import SIDES, Grid
from drey.domain.games.squirrels.pieces import ACROSS, CLOCKWISE, COUNTERCLOCKWISE, ENOUGH, Box
from drey.domain.games.squirrels.rules import WINTER_ROUNDS
from drey.domain.limits import check_text
from drey.domain.refusals import Cause, Refusal
from drey.domain.shapes import Options, Record

FOOD_NAME_LENGTH = 32
FOX_CARDS = 8
FALL_ROUNDS = 5
SHORTER_FALL_ROUNDS = 4
STARTING_HAND = ("Acorn", "Rock")

# By the number of seats: the Park's rows and columns, and the cards in each Woods.
_LAYOUTS = {2: (3, 4, 4), 3: (4, 4, 4), 4: (4, 5, 6), 5: (5, 5, 8)}
_HOUSE_NUTRITION = {"Rock": 0, "Acorn": 1, "Hazelnut": 2, "Walnut": 3}
_HOUSE_COUNTS = {2: (10, 18, 3, 1), 3: (11, 21, 4, 2), 4: (15, 28, 6, 3), 5: (19, 37, 7, 4)}

# Only stated in the schema: `check_food` does the refusing, and says why.
_PLAIN_TEXT = r"^[^\x00-\x1f\x7f-\x9f]*$"

FoodName = Annotated[
    str,
    Meta(min_length=1, max_length=FOOD_NAME_LENGTH, description="The name of a kind of food card."),
]
Nutrition = Annotated[int, Meta(ge=0, le=9, description="What a card is worth when it is eaten.")]
FoxCount = Annotated[int, Meta(ge=0, le=FOX_CARDS, description="How many such cards there are.")]


class FoodKind(Record, frozen=True):
    """One line of the Deck Contents card. `count` includes the cards of the starting hands."""

    name: Annotated[FoodName, Meta(extra_json_schema={"pattern": _PLAIN_TEXT})]
    nutrition: Nutrition
    count: Annotated[int, Meta(ge=1, le=67, description="How many such cards are in play.")]


class FoxDeck(Record, frozen=True):
    """The 8 fox cards, by where they send the fox."""

    clockwise: FoxCount = 3
    counterclockwise: FoxCount = 3
    across: FoxCount = 2


FoodDeck = Annotated[tuple[FoodKind, ...], Meta(min_length=2, max_length=MOST_KINDS)]


class SquirrelsOptions(Options, frozen=True):
    """The variant and the decks of Sneaky Squirrels."""

    shorter_fall: Annotated[bool, Meta(description="Fall has 4 rounds instead of 5.")] = False
    food: Annotated[
        FoodDeck | None,
        Meta(
            description="The food cards: 32, 38, 52 or 67 for 2 to 5 seats, with an Acorn and a "
            "Rock for each seat. Null asks for the house deck, which the table then spells out."
        ),
    ] = None
    fox: FoxDeck = FoxDeck()


def food_of(seats: int, options: SquirrelsOptions) -> FoodDeck:
    if options.food is not None:
        return options.food
    kinds = zip(_HOUSE_NUTRITION.items(), _HOUSE_COUNTS[seats], strict=True)
    return tuple(FoodKind(name, nutrition, count) for (name, nutrition), count in kinds)


def box_for(seats: int, options: SquirrelsOptions) -> Box:
    rows, columns, woods_size = _LAYOUTS[seats]
    food, fox = food_of(seats, options), options.fox
    hand = sum(bag_of(card) for card, kind in enumerate(food) if kind.name in STARTING_HAND)
    deck = sum(bag_of(card) * kind.count for card, kind in enumerate(food))
    return Box(
        Grid(rows, columns),
        woods_size,
        [kind.nutrition for kind in food],
        hand,
        deck - hand * seats,
        [CLOCKWISE] * fox.clockwise
        + [COUNTERCLOCKWISE] * fox.counterclockwise
        + [ACROSS] * fox.across,
        SHORTER_FALL_ROUNDS if options.shorter_fall else FALL_ROUNDS,
    )


def check_fox(fox: FoxDeck) -> None:
    cards = fox.clockwise + fox.counterclockwise + fox.across
    if cards != FOX_CARDS:
        raise Refusal(Cause.INVALID_OPTIONS, f"`fox` takes {FOX_CARDS} cards in all, not {cards}")


def check_food(seats: int, food: FoodDeck) -> None:
    _check_names([kind.name for kind in food])
    counts = {kind.name: kind.count for kind in food}
    for name in STARTING_HAND:
        if counts.get(name, 0) < seats:
            detail = (
                f"every seat starts with one {name}, so `food` needs at least {seats} cards "
                f"named {name!r}, not {counts.get(name, 0)}"
            )
            raise Refusal(Cause.INVALID_OPTIONS, detail)
    rows, columns, woods_size = _LAYOUTS[seats]
    park, woods, hands = rows * columns, SIDES * woods_size, len(STARTING_HAND) * seats
    if sum(counts.values()) != park + woods + hands:
        detail = (
            f"with {seats} seats `food` takes {park + woods + hands} cards ({park} in the Park, "
            f"{woods} in the Woods and {hands} in hands), not {sum(counts.values())}"
        )
        raise Refusal(Cause.INVALID_OPTIONS, detail)
    best = sum(sorted(kind.nutrition for kind in food for _ in range(kind.count))[-WINTER_ROUNDS:])
    if best < ENOUGH:
        detail = (
            f"nobody could survive on this `food`: a squirrel eats {WINTER_ROUNDS} cards and "
            f"needs {ENOUGH} nutrition, and the best {WINTER_ROUNDS} give {best}"
        )
        raise Refusal(Cause.INVALID_OPTIONS, detail)


def _check_names(names: list[str]) -> None:
    for index, name in enumerate(names):
        field = f"food[{index}].name"
        check_text(field, name, FOOD_NAME_LENGTH)
        if name != name.strip():
            raise Refusal(Cause.INVALID_OPTIONS, f"`{field}` begins or ends with a space")
        if name in names[:index]:
            raise Refusal(Cause.INVALID_OPTIONS, f"`food` lists {name!r} more than once")
