"""Turns a spreadsheet's row into an annotation, or says which cell is wrong."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from analysis.annotation.codebooks import plain
from analysis.annotation.models import LONGEST_NOTE, Annotation, Code, Codebook, Source
from analysis.annotation.spreadsheet import Row
from analysis.judges.rubrics import slugs_of, source_in
from analysis.records.record import Record, once, records
from games.models import Session
from providers.models import LanguageModel
from scenarios import words

LONGEST_NAME = 150
_SOURCES = {"person": "person", "human": "person", "model": "model", "llm": "model"}
_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
_WHOLE = re.compile(r"([0-9]{1,9})(?:[.,]00?)?")
# 1.000 is left out, as it may be one.
_GROUPED = re.compile(r"[0-9]{1,3}(?![.,]000)[.,'’\s][0-9]{3}")


class BadCell(ValueError):
    def __init__(self, column: str, cause: str) -> None:
        super().__init__(cause)
        self.column = column


@dataclass(frozen=True)
class Defaults:
    """What the person uploading says of the whole file."""

    source: str = ""
    author: str = ""
    codebook: str = ""


def game_id(row: Row) -> UUID | None:
    """The cell may hold the address of the game's page."""
    found = _UUID.search(row.get("game"))
    return UUID(found[0]) if found else None


class RowReader:
    def __init__(self, games: QuerySet[Session], defaults: Defaults) -> None:
        self.defaults = defaults
        self.games = {record.id: record for record in records(games)}
        self.codebooks = list(Codebook.objects.prefetch_related("codes"))
        names = LanguageModel.objects.values_list("name", "model_id")
        self.models = {plain(name) for pair in names for name in pair}
        self.sources: dict[str, str] = {}

    def annotation(self, row: Row) -> Annotation:
        game = self._game(row)
        position = self._position(row, game)
        start, end = _span(row, None if position is None else game.turns[position].text)
        code = self._code(row)
        if len(row.get("note")) > LONGEST_NOTE:
            raise BadCell("note", f"a note has at most {LONGEST_NOTE:,} characters.")
        author = self._author(row)
        return Annotation(
            session_id=game.id,
            position=position,
            start=start,
            end=end,
            item=_item(row, game, position, code),
            code=code,
            note=words.normalized("NFC", row.get("note")).replace("\xa0", " "),
            author_name=author,
            source=self._source(row, author),
        )

    def _game(self, row: Row) -> Record:
        if (wanted := game_id(row)) is None:
            raise BadCell("game", f"{_shown(row.get('game'))} is not a game's full id.")
        if wanted not in self.games:
            raise BadCell("game", f"{wanted} is not among the finished games open to you.")
        return self.games[wanted]

    def _position(self, row: Row, game: Record) -> int | None:
        position = _number(row, "turn")
        if position is not None and position >= len(game.turns):
            raise BadCell("turn", f"this game's turns are 0 to {len(game.turns) - 1}.")
        return position

    def _code(self, row: Row) -> Code | None:
        if not (label := row.get("label")):
            return None
        codebook = self._codebook(row.get("codebook") or self.defaults.codebook)
        codes = list(codebook.codes.all())
        spellings = [plain(label)]
        with suppress(BadCell):
            # A spreadsheet may have turned the code 3 into 3,00.
            spellings.append(str(_number(row, "label")))
        for code in (code for name in spellings for code in codes if plain(code.name) == name):
            return code
        raise BadCell("label", f"{_shown(label)} is not in {codebook.slug}. {_choose(codes)}")

    def _codebook(self, name: str) -> Codebook:
        for field in ("slug", "title"):
            found = [book for book in self.codebooks if plain(getattr(book, field)) == plain(name)]
            if len(found) == 1:
                return found[0]
        cause = f"{_shown(name)} does not name one codebook." if name else "name the codebook."
        raise BadCell("codebook", f"{cause} {_choose([book.slug for book in self.codebooks])}")

    def _author(self, row: Row) -> str:
        author = " ".join((row.get("author") or self.defaults.author).split())
        if not author:
            raise BadCell("author", "name the person or the model that gave this label.")
        if len(author) > LONGEST_NAME:
            raise BadCell("author", f"a name has at most {LONGEST_NAME} characters.")
        return words.normalized("NFC", author)

    def _source(self, row: Row, author: str) -> str:
        source = _SOURCES.get(plain(row.get("source") or self.defaults.source))
        if source is None:
            raise BadCell("source", "say who gave this label: write person or model.")
        if self.defaults.source not in ("", source):
            raise BadCell("source", f"it says {source}, but the form says {self.defaults.source}.")
        if source == Source.PERSON and plain(author) in self.models:
            raise BadCell("source", f"it says person, but {_shown(author)} is a model here.")
        if self.sources.setdefault(plain(author), source) != source:
            raise BadCell("source", f"{_shown(author)} is both a person and a model in this file.")
        return source


def _span(row: Row, text: str | None) -> tuple[int | None, int | None]:
    start, end, quote = _number(row, "start"), _number(row, "end"), row.get("quote")
    if start is None and end is None and not quote:
        return None, None
    if text is None:
        raise BadCell("turn", "a span needs its turn.")
    # With room for accents and spaces that a spreadsheet has changed.
    if len(quote) > 3 * len(text) + 100:
        raise BadCell("quote", f"{_shown(quote)} is longer than this turn.")
    if start is None and end is None:
        found = words.places(quote, text)
        found = [span for span in found if text[slice(*span)] == quote] or found
        if len(found) != 1:
            cause = "is in this turn more than once: quote more" if found else "is not in this turn"
            raise BadCell("quote", f"{_shown(quote)} {cause}.")
        return found[0]
    if start is None or end is None:
        raise BadCell("start" if start is None else "end", "a span needs a start and an end.")
    if not start < end <= len(text):
        raise BadCell("end", f"it must be after the start, and at most {len(text)}.")
    if quote and words.plain(quote) != words.plain(text[start:end]):
        raise BadCell("quote", f"from {start} to {end} the turn says {_shown(text[start:end])}.")
    return start, end


@once
def _slugs(game: Record) -> list[str]:
    return slugs_of(game.game)


def _item(row: Row, game: Record, position: int | None, code: Code | None) -> str:
    if not (key := row.get("item")):
        return ""
    slugs = [slug for slug in _slugs(game) if not code or slug == code.codebook.rubric]
    items = [item for slug in slugs for item in source_in(game, slug).items_of(game)]
    named = [item for item in items if item.key == key]
    if not named:
        raise BadCell("item", f"{_shown(key)} is not an item of this game and codebook.")
    if position is not None and not any(position in item.turns for item in named):
        raise BadCell("turn", f"turn {position} is not part of the item {key}.")
    return key


def _number(row: Row, column: str) -> int | None:
    if not (cell := plain(row.get(column)).removeprefix("'")):
        return None
    if whole := _WHOLE.fullmatch(cell):
        return int(whole[1])
    if _GROUPED.fullmatch(cell):
        return int(re.sub(r"\D", "", cell))
    raise BadCell(column, f"{_shown(cell)} is not a whole number in plain digits.")


def _shown(cell: str) -> str:
    return f"“{cell[:60]}{'…' * (len(cell) > 60)}”" if cell else "an empty cell"


def _choose(names: Sequence[object]) -> str:
    listed = ", ".join(map(str, names[:15])) + ", …" * (len(names) > 15)
    return f"Choose from: {listed}." if names else "There are none yet."
