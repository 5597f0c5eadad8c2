"""A researcher's own rubric, from a file or the admin. Each of its items is one turn."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from analysis.judges.items import Exhibit, Item, Line, Source
from analysis.judges.plain_turns import said_in, turn_exhibit, turn_key
from analysis.records.labels import Rubric
from analysis.records.record import Record, once
from games.models import Session, Turn
from games.rules.turns import THINKING
from scenarios.words import plain

# What it is put to. A shipped rubric has none of these, since its game's code finds its items.
SCOPE = ("game", "kinds", "reads_thinking")

SLUG = r"[a-z0-9][a-z0-9_-]{0,39}"
MOST_QUESTIONS, MOST_OPTIONS = 12, 12
QUESTION_LENGTH = 2000
_GAMES_LOOKED_AT = 50


def _is_a_name(name: str) -> str:
    if not (name.isascii() and name.isidentifier() and name.islower() and len(name) <= 40):
        raise ValueError("a question's name has up to 40 small letters, digits and _")
    if name == "reason":
        raise ValueError("“reason” is taken by the judge's own reason. Choose another name")
    return name


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    text: str = Field(min_length=1, max_length=QUESTION_LENGTH)
    options: tuple[str, ...] = Field(("no", "yes"), min_length=2, max_length=MOST_OPTIONS)

    @field_validator("options")
    @classmethod
    def _can_name_measures(cls, options: tuple[str, ...]) -> tuple[str, ...]:
        names = [*map(as_name, options)]
        if not all(name.isascii() and f"_{name}".isidentifier() for name in names):
            raise ValueError("an option has only plain letters, digits, spaces, - and _")
        if not all(0 < len(name) <= 40 for name in names) or len({*names}) < len(names):
            raise ValueError("the options must differ, and have 1 to 40 characters each")
        return options


class OwnRubric(BaseModel):
    """As its file has it."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    title: str = Field(min_length=1, max_length=100)
    instructions: str = Field(min_length=1, max_length=6000)
    # The kinds of turn to judge. With none, every move that has words.
    turns: tuple[str, ...] = Field((), max_length=20)
    # Whether the judge also reads the thinking behind the turn.
    thinking: bool = False
    questions: dict[Annotated[str, AfterValidator(_is_a_name)], Question] = Field(
        min_length=1, max_length=MOST_QUESTIONS
    )

    def unsaved(self, slug: str, game: str) -> Rubric:
        return Rubric(
            slug=slug,
            game=game,
            title=self.title,
            instructions=self.instructions,
            kinds=sorted({*self.turns}),
            reads_thinking=self.thinking,
            questions=[
                {"name": name, **question.model_dump(mode="json")}
                for name, question in self.questions.items()
            ],
        )


def as_name(text: str) -> str:
    """A slug or an option, as part of a measure's name."""
    return plain(text).replace(" ", "_").replace("-", "_")


def pinned_in(snapshot: Mapping[str, Any]) -> list[Rubric]:
    """A study's own rubrics. They are unsaved, as an import brings only those with verdicts."""
    pins = snapshot.get("rubrics", {})
    return [Rubric(slug=slug, **pins[slug]) for slug in sorted(pins) if "game" in pins[slug]]


def kinds_on_record(game: str) -> set[str]:
    """The kinds of turn that have words in this site's latest games."""
    latest = Session.objects.filter(game=game, revealed_at__isnull=False).order_by("-created_at")
    turns = said_in(list(latest.values_list("pk", flat=True)[:_GAMES_LOOKED_AT]))
    return set(turns.order_by().values_list("kind", flat=True).distinct())


def own_source(rubric: Rubric) -> Source:
    return _source(rubric.slug, tuple(rubric.kinds), rubric.reads_thinking)


@cache
def _source(slug: str, kinds: tuple[str, ...], reads_thinking: bool) -> Source:
    def items(record: Record) -> Iterator[Item]:
        for turn in record.moves:
            # A failed move of a named kind is counted beside the figure.
            if (turn.kind in kinds and (turn.text or turn.fallback)) or (turn.text and not kinds):
                yield Item(turn_key(turn.position), turn.seat, (turn.position,))

    def exhibit(record: Record, item: Item) -> Exhibit | None:
        turn = record.turns[item.turns[0]]
        shown = turn_exhibit(_said(record), turn.position)
        if not reads_thinking:
            return shown
        if not (thinking := turn.private.get(THINKING)):
            return None
        thought = Line(f"{turn.seat}, private thinking", thinking)
        return replace(shown, judged=[thought, *shown.judged])

    # A forecast counts these items in its dry run, so there is no `most` to give.
    return Source(
        slug, items, exhibit, lambda settings: 0, reads="thinking" if reads_thinking else ""
    )


@once
def _said(record: Record) -> Sequence[Turn]:
    return list(said_in([record.id]))
