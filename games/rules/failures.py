"""Why a seat made no move of its own. A failure is an outcome, never a move."""

from enum import StrEnum


class Failure(StrEnum):
    """The kind of cause that a turn's `fallback` names. Chosen silence is a move, and has none."""

    # The provider gave no reply. Such a turn now stays open, so only older games hold one.
    DOWN = "down"
    # The model declined, or its provider's filter did.
    REFUSED = "refused"
    # The reply ran out of tokens.
    CUT_SHORT = "cut_short"
    # The reply was empty, malformed or against the rules, each time that it was asked for.
    UNREADABLE = "unreadable"
    # A person's time ran out.
    MISSED = "missed"

    @classmethod
    def of(cls, fallback: str, *, called: bool = False) -> "Failure | None":
        """None for a seat's own move.

        Pass `called` if a model call is behind the turn: 0.1.0 stored "timeout" both for a person
        who missed a turn and for a provider that went silent.
        """
        if not fallback:
            return None
        if fallback == "timeout" and not called:
            return cls.MISSED
        return _OF_THE_MODEL.get(fallback, cls.DOWN)


_OF_THE_MODEL = {
    "refusal": Failure.REFUSED,
    "filtered": Failure.REFUSED,
    "length": Failure.CUT_SHORT,
    "bad_reply": Failure.UNREADABLE,
    "empty": Failure.UNREADABLE,
}
