"""How a game reads. It is given what one viewer may see, and never a position."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from drey.domain.shapes import Fact, Move, Options, State
from drey.domain.voice import Voice

OptionsT = TypeVar("OptionsT", bound=Options)
StateT = TypeVar("StateT", bound=State)


class Words(ABC, Generic[OptionsT, StateT]):
    """None of this is stored, hashed or shown to a bot, so it can be improved at any time."""

    def __init__(self, options: OptionsT, voice: Voice) -> None:
        self.options = options
        self.voice = voice

    @abstractmethod
    def deed(self, move: Move) -> str:
        """A sent or a seen move, verb first: "lift the top pile". Legal ones must all differ."""

    def made(self, move: Move) -> str:
        """Like `deed`, for the sentence of a move. It may leave out what the next event says."""
        return self.deed(move)

    @abstractmethod
    def sentence(self, fact: Fact) -> str:
        """One of the game's own facts, whole or as some viewer sees it."""

    @abstractmethod
    def board(self, state: StateT) -> list[str]:
        """Monospaced lines. One of more than 60 columns is folded at its spaces."""

    @abstractmethod
    def goal(self, state: StateT | None) -> str:
        """What wins, and any variant, as things stand. There is no state before the start."""

    @abstractmethod
    def prompt(self, state: StateT, legal: Sequence[Move]) -> str:
        """What is asked of the viewer, who has these legal moves."""

    @abstractmethod
    def lesson(self, state: StateT) -> str:
        """Explains that kind of decision to a newcomer, in the same words each time it comes up."""

    def within_reach(self, state: StateT) -> Iterable[Move]:
        """Moves that the seat to move might try, legal or not, so that it can be told why not."""
        return ()
