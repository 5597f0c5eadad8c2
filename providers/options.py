"""What a caller may say about a call, besides what it asks of the model."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from providers.budgets import Budget
from providers.models import LanguageModel


@dataclass(frozen=True)
class CallOptions:
    # The study that pays. Without one, the call counts against the daily caps.
    budget: Budget | None = None
    # Nobody is watching for the reply, so the call lets others by in its endpoint's line.
    can_wait: bool = False
    # The game has players, whose calls go ahead even if a study pays.
    has_players: bool = False
    # While the call waits, this is told its place in the line, and then 0.
    on_place: Callable[[int], Awaitable[None]] | None = None
    # The ledger notes the model that could not be reached, when this call goes to its fallback.
    stands_in_for: LanguageModel | None = None
    # The ledger notes that the prompt had to leave out old turns.
    shortened: bool = False
    # A Python agent is told whose move it is asked for.
    seat: str = ""

    @property
    def is_patient(self) -> bool:
        """Whether the call lets every player's call by, and waits however long the line is."""
        return self.budget is not None and not self.has_players


DEFAULT_OPTIONS = CallOptions()
