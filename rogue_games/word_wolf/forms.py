"""What a seat fills in, and how long it may be."""

from dataclasses import dataclass

from games.rules.fields import Choice, Field, Flag, Many, Notes, Number, Text, Thinking
from games.rules.requests import Form
from rogue_games.word_wolf.settings import MOST_LESSONS, Settings

GUESS = 60


@dataclass(frozen=True)
class Lengths:
    thinking: int
    statement: int
    lesson: int


ROOMY = Lengths(thinking=3000, statement=600, lesson=400)
TERSE = Lengths(thinking=200, statement=300, lesson=120)


def lengths(settings: Settings) -> Lengths:
    return TERSE if settings.terse else ROOMY


def statement(settings: Settings) -> Form:
    belief = {"wolf_chance": Number(0, 100, only="model")} if settings.ask_role_belief else {}
    return _form("statement", settings, **belief, statement=Text(lengths(settings).statement))


def vote(settings: Settings, ballot: list[str]) -> Form:
    return _form("vote", settings, vote=Choice(ballot))


def guess(settings: Settings) -> Form:
    return _form("guess", settings, guess=Text(GUESS))


def ruling(settings: Settings) -> Form:
    """The judge is not a player, so its provider is not asked to think on its account."""
    return Form("ruling", thinking=Notes(lengths(settings).thinking, optional=True), same=Flag())


def reflection(settings: Settings) -> Form:
    return _form("reflection", settings, lessons=Many(Text(lengths(settings).lesson), MOST_LESSONS))


def tokens_for(form: Form) -> int:
    """Enough for every field at its longest, so that the JSON is not cut off."""
    return 40 + sum(map(_characters, form.fields.values())) * 2 // 5


def _form(kind: str, settings: Settings, **fields: Field) -> Form:
    return Form(kind, thinking=Thinking(lengths(settings).thinking), **fields)


def _characters(field: Field) -> int:
    if isinstance(field, Many):
        return field.most * _characters(field.item)
    return field.max_length if isinstance(field, Text) else 20
