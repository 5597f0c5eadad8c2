"""Writes a Case into a scenario's working copy."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from scenarios import limits
from scenarios.case import Case, Fact
from scenarios.files.case_file import CaseFile
from scenarios.models import FactRow, Scenario, ScenarioVersion


def columns_of(case: Case) -> dict[str, Any]:
    columns = case.model_dump(mode="json", exclude={"facts"})
    return {"proof": None, **columns, "leads": "\n".join(case.leads)}


@transaction.atomic
def save_case(case: Case, *, slug: str, **fields: Any) -> Scenario:
    """Create or replace the working copy with this slug. It does not publish.

    A new case with a `maker` stays off the public list unless `listed` says otherwise.
    """
    values = {**columns_of(case), **fields}
    scenario, _created = Scenario.objects.update_or_create(
        slug=slug, defaults=values, create_defaults={"listed": not fields.get("maker"), **values}
    )
    _save_facts(scenario, case.facts)
    return scenario


def _save_facts(scenario: Scenario, facts: Sequence[Fact]) -> None:
    """A fact keeps its row while those above it do, so that an open form still finds it."""
    kept = []
    for row, fact in zip(scenario.facts.all(), facts, strict=False):
        if row.topic != fact.topic:
            break
        scenario.facts.filter(pk=row.pk).update(**fact.model_dump())
        kept.append(row.pk)
    scenario.facts.exclude(pk__in=kept).delete()
    for fact in facts[len(kept) :]:
        FactRow.objects.create(scenario=scenario, **fact.model_dump())


def save_entry(entry: CaseFile) -> Scenario:
    return save_case(
        entry.case,
        slug=entry.slug,
        difficulty=entry.difficulty,
        translation_of=Scenario.objects.filter(slug=entry.translation_of).first(),
        machine_translated=entry.machine_translated,
    )


def entry_of(scenario: Scenario) -> CaseFile:
    return CaseFile(
        slug=scenario.slug,
        case=scenario.as_case(),
        difficulty=scenario.difficulty,
        translation_of=scenario.translation_of.slug if scenario.translation_of else "",
        machine_translated=scenario.machine_translated,
    )


def free_slug(wanted: str) -> str:
    stem = slugify(wanted)[: limits.SLUG - 6].strip("-") or "case"
    taken = set(Scenario.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    candidates = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(slug for slug in candidates if slug not in taken)


def duplicate(scenario: Scenario) -> Scenario:
    case, suffix = scenario.as_case(), " (copy)"
    return save_case(
        case.model_copy(update={"title": case.title[: limits.TITLE - len(suffix)] + suffix}),
        # Not from the old slug: that of a player's case is its private link.
        slug=free_slug(f"{case.title} copy"),
        difficulty=scenario.difficulty,
        machine_translated=scenario.machine_translated,
    )


@transaction.atomic
def restore(version: ScenarioVersion, author: User | None = None) -> Scenario:
    """Put a version back in the working copy, first keeping what was there as a version."""
    version.scenario.freeze(author)
    return save_case(version.case, slug=version.scenario.slug)
