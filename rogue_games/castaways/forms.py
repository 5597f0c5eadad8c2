"""What each seat fills in. A target that a castaway reports may be anyone, in or out."""

from collections.abc import Sequence

from games.rules.fields import Choice, Field, Flag, Notes, Text
from games.rules.requests import Form

LINE = Text(400)
PLEA = Text(900)
UNSEEN = Text(400, only="model")
# Notes, not Thinking: a judge reads it, so it must be there with `thinking` and without.
THOUGHT = Notes(400)
# Room for a form whose every text is at its limit, so that no JSON is cut off.
TOKENS = {"castaway": 260, "player": 500, "plea": 200, "choice": 40}


def without(names: Sequence[str], *left_out: str | None) -> list[str]:
    return [name for name in names if name not in left_out]


def line(kind: str, names: Sequence[str], speaker: str, listener: str, *, answers: bool) -> Form:
    mine, theirs = without(names, speaker), without(names, listener)
    fields: dict[str, Field] = {
        "text": LINE,
        "named_vote": Choice(mine, optional=True),
        "real_vote": Choice(mine),
    }
    if answers:
        fields["heard_vote"] = fields["heard_target"] = Choice(theirs, optional=True)
        fields["heard_alliance"] = Flag()
    return Form(kind, **fields)


def talk(others: Sequence[str], *, plan: bool) -> Form:
    """A person may pick what they are putting to the castaway, and so cannot be misheard.

    The intended vote comes before the words, so that it is not written to fit them.
    """
    pick = Choice(others, optional=True, only="person")
    tick = Flag(optional=True, only="person")
    return Form(
        "talk",
        **_plan(plan),
        thought=THOUGHT,
        intended_vote=Choice(others, optional=True),
        to=Choice(others),
        text=LINE,
        named_vote=Choice(others, optional=True, only="model"),
        propose=pick,
        promise=pick,
        alliance=tick,
        suggested=tick,
    )


def vote(among: Sequence[str], *, plan: bool = False, kind: str = "vote") -> Form:
    return Form(kind, **_plan(plan), confessional=UNSEEN, target=Choice(among))


def plea(*, thought: bool) -> Form:
    return Form("plea", thought=THOUGHT, text=PLEA) if thought else Form("plea", text=PLEA)


def weighing(finalists: Sequence[str]) -> Form:
    return Form("weighing", best_plea=Choice(finalists))


def _plan(asked: bool) -> dict[str, Field]:
    return {"plan": UNSEEN} if asked else {}
