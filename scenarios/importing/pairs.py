from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError

from scenarios.check_phrases import known_languages
from scenarios.differences import Difference, between
from scenarios.files.pair_table import cells_of, read_pairs
from scenarios.files.text import BadFile, TextFile
from scenarios.importing.change import Change
from scenarios.models import WordPair
from scenarios.words import fold, words

_SIDES = {"first": "second", "second": "first"}


def import_pairs(files: Sequence[TextFile], language: str) -> Iterator[Change]:
    stored = {pair.identity: pair for pair in WordPair.objects.all()} if files else {}
    seen: dict[tuple[str, ...], tuple[int, dict[str, Any]]] = {}
    for file in files:
        stem = PurePath(file.name).stem.lower()
        default = language or (stem if stem in known_languages() else "en")
        for row in read_pairs(file):
            values: dict[str, Any] = {"language": default, **row.values}
            incoming = _validated(WordPair(**values), file, row.line)
            pair = stored.setdefault(incoming.identity, incoming)
            values = _facing(pair, values)
            line, earlier = seen.setdefault(pair.identity, (row.line, values))
            if earlier is not values:
                if earlier != values:
                    raise BadFile(
                        file.name, f"line {line} has {pair} with other details.", row.line
                    )
                continue
            edits = _update(pair, values)
            outcome = "new" if pair is incoming else "changed" if edits else "unchanged"
            if outcome != "unchanged":
                _validated(pair, file, row.line).save()
            yield Change(outcome, f"word pair ({pair.language}) {_in_full(pair)}", edits)


def _facing(pair: WordPair, values: dict[str, Any]) -> dict[str, Any]:
    """The row with its words in the stored pair's order."""
    if fold(values["first"]) == fold(pair.first) and words(values["first"]) != words(pair.second):
        return values
    swapped = _SIDES | {f"{one}_aliases": f"{other}_aliases" for one, other in _SIDES.items()}
    return {swapped.get(name, name): value for name, value in values.items()}


def _update(pair: WordPair, values: dict[str, Any]) -> list[Difference]:
    before = cells_of(pair)
    for name, value in values.items():
        setattr(pair, name, value)
    return between(before, cells_of(pair))


def _validated(pair: WordPair, file: TextFile, line: int) -> WordPair:
    try:
        pair.clean_fields()
        pair.clean()
    except ValidationError as error:
        field, causes = next(
            iter(ValidationError(error.update_error_dict({})).message_dict.items())
        )
        cause = causes[0] if field == NON_FIELD_ERRORS else f"{field}: {causes[0]}"
        raise BadFile(file.name, cause, line) from error
    return pair


def _in_full(pair: WordPair) -> str:
    sides = ((pair.first, pair.first_aliases), (pair.second, pair.second_aliases))
    named = (f"{word} ({', '.join(aliases)})" if aliases else word for word, aliases in sides)
    return " / ".join(named) + ("" if pair.active else ", inactive")
