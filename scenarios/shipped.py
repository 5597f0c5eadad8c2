"""Loads the content that comes with Rogue, leaving alone whatever a curator has touched."""

from pathlib import Path
from typing import Any

from django.db import transaction
from django.forms.models import model_to_dict

from rogue_common import locks
from scenarios.curators import ensure_curator_group
from scenarios.digests import digest_of
from scenarios.files.case_file import CaseFile
from scenarios.files.shipped import FIXTURES, shipped_cases, shipped_rows
from scenarios.material import KINDS
from scenarios.models import Scenario, ShippedItem, Status
from scenarios.models.table import CuratedRow
from scenarios.saving import entry_of, save_entry


@locks.one_at_a_time()
@transaction.atomic
def load_shipped(folder: Path = FIXTURES) -> None:
    ensure_curator_group()
    ledger = _Ledger()
    for entry in sorted(shipped_cases(folder), key=lambda entry: bool(entry.translation_of)):
        _load_case(ledger, entry)
    for kind, model in KINDS.items():
        for language, rows in shipped_rows(kind, folder).items():
            _load_rows(ledger, model, language, rows)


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
