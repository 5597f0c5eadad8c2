"""Loads the content that comes with Rogue, leaving alone whatever a curator has touched."""

from pathlib import Path
from typing import Any

from django.db import transaction
from django.forms.models import model_to_dict

from rogue_common import locks
from rogue_common.paths import CONTENT_DIR
from scenarios.curators import ensure_curator_group
from scenarios.digests import digest_of
from scenarios.files.case_file import CaseFile, parse_toml, read_case
from scenarios.files.pair_table import read_pairs
from scenarios.files.text import TextFile
from scenarios.models import Character, Persona, Scenario, ShippedItem, Status, Strategy, WordPair
from scenarios.models.table import CuratedRow
from scenarios.saving import entry_of, save_entry

_TOML_ROWS: dict[str, type[CuratedRow]] = {
    "personas": Persona,
    "characters": Character,
    "strategies": Strategy,
}


@locks.one_at_a_time()
@transaction.atomic
def load_shipped(folder: Path = CONTENT_DIR / "fixtures") -> None:
    ensure_curator_group()
    ledger = _Ledger()
    entries = [read_case(TextFile.read(path)) for path in sorted(folder.glob("scenarios/*.toml"))]
    for entry in sorted(entries, key=lambda entry: bool(entry.translation_of)):
        _load_case(ledger, entry)
    for path in sorted(folder.glob("word_pairs/*.csv")):
        pairs = [row.values for row in read_pairs(TextFile.read(path))]
        _load_rows(ledger, WordPair, path.stem, pairs)
    for kind, model in _TOML_ROWS.items():
        for path in sorted(folder.glob(f"{kind}/*.toml")):
            _load_rows(ledger, model, path.stem, parse_toml(TextFile.read(path))[kind])


class _Ledger:
    def __init__(self) -> None:
        self.loaded = dict(ShippedItem.objects.values_list("key", "digest"))

    def claim(self, key: str, stored: object | None, shipped: object) -> bool:
        """Whether to write the shipped content: it is new, or it changed and nobody edited it."""
        current = None if stored is None else digest_of(stored)
        if current != self.loaded.get(key) or current == digest_of(shipped):
            return False
        ShippedItem.objects.update_or_create(key=key, defaults={"digest": digest_of(shipped)})
        return True


def _load_case(ledger: _Ledger, entry: CaseFile) -> None:
    scenario = Scenario.objects.filter(slug=entry.slug).first()
    if scenario and (scenario.status != Status.PUBLISHED or scenario.has_unpublished_edits):
        return
    stored = _content(entry_of(scenario)) if scenario else None
    if ledger.claim(f"scenario/{entry.slug}", stored, _content(entry)):
        save_entry(entry).publish()


def _content(entry: CaseFile) -> list[Any]:
    # Without defaults, so that a field added to Case does not look like an edit.
    case = entry.case.model_dump(mode="json", exclude_defaults=True)
    return [case, entry.difficulty, entry.machine_translated]


def _load_rows(
    ledger: _Ledger, model: type[CuratedRow], language: str, rows: list[dict[str, Any]]
) -> None:
    existing = {row.identity: row for row in model.objects.filter(language=language)}
    for values in rows:
        shipped = model(**{"language": language, **values})
        stored = existing.get(shipped.identity)
        key = "/".join([model.__name__.lower(), *shipped.identity])
        if ledger.claim(key, stored and _columns(stored), _columns(shipped)):
            shipped.pk = stored and stored.pk
            shipped.save()


def _columns(row: CuratedRow) -> dict[str, Any]:
    return model_to_dict(row, exclude=["id"])
