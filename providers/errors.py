from enum import StrEnum

MAX_MESSAGE_CHARS = 600


class Kind(StrEnum):
    """Why a call gave no usable reply."""

    TIMEOUT = "timeout"
    CONNECTION = "connection"
    SERVER = "server"
    RATE_LIMIT = "rate_limit"
    OUT_OF_CREDIT = "out_of_credit"
    AUTH = "auth"
    NOT_FOUND = "not_found"
    BAD_REQUEST = "bad_request"
    PROTOCOL = "protocol"
    CONTEXT = "context"
    FILTERED = "filtered"
    REFUSAL = "refusal"
    # The connection broke in mid-reply, whereas LENGTH is a reply that ran out of tokens.
    CUT = "cut"
    LENGTH = "length"
    EMPTY = "empty"
    BAD_REPLY = "bad_reply"
    # A Python agent raised.
    CRASH = "crash"


PASSING = {
    *(Kind.TIMEOUT, Kind.CONNECTION, Kind.SERVER, Kind.RATE_LIMIT, Kind.CUT),
    *(Kind.LENGTH, Kind.EMPTY),
}
# The model was reached, and this is what came of it. The other kinds say nothing of the model.
OF_THE_MODEL = {Kind.FILTERED, Kind.REFUSAL, Kind.LENGTH, Kind.EMPTY, Kind.BAD_REPLY}
# No wait will mend these.
NEEDS_A_PERSON = {
    *(Kind.OUT_OF_CREDIT, Kind.AUTH, Kind.NOT_FOUND, Kind.BAD_REQUEST, Kind.CONTEXT),
    Kind.CRASH,
}


class ProviderError(Exception):
    """A failed call. The message holds no key, but may quote a prompt: not for players."""

    def __init__(
        self, kind: Kind, message: str, *, call_id: int | None = None, retry_after: float = 0
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.call_id = call_id
        self.retry_after = retry_after

    @property
    def may_pass(self) -> bool:
        """Whether the same request could succeed a moment later."""
        return self.kind in PASSING


class Why(StrEnum):
    """Why the site itself makes no call for now."""

    PAUSED = "paused"
    SITE_CAP = "site_cap"
    VISITOR_CAP = "visitor_cap"
    BUDGET = "budget"
    # Calls in flight or in line take all the room, and will soon give it back.
    BUSY = "busy"


_HELD = {
    Why.PAUSED: "The site is paused (“Caps and pause” in the admin).",
    Why.BUSY: "Calls in flight hold what is left of a cap. Try again shortly.",
}


class HeldBack(ProviderError):
    """Nothing was sent. It says nothing of the model, so it must not be stored as its answer."""

    def __init__(self, why: Why, message: str = "", *, setting: str = "") -> None:
        super().__init__(Kind.OUT_OF_CREDIT, message or _HELD[why])
        self.why = why
        # The cap that is reached, if one is.
        self.setting = setting
