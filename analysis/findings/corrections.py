"""Faults in how figures were counted, each with the frozen findings that it may have touched.

A finding keeps the edition of the rules that it was counted by. When a release changes a figure,
add its correction here under the next edition.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.core.cache import cache
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

from analysis.findings.models import Finding
from analysis.records.old_refusals import calls_that_refused
from analysis.records.record import STAND_IN
from analysis.studies.design import kinds_for_models
from analysis.studies.people.losses import losses
from games.models import Turn
from providers.errors import Kind
from providers.models import ModelCall
from rogue_common.batches import batched

# Release 0.1.0 did not write its edition down.
FIRST_EDITION = 1
# The answer changes only if the study's games do, and it can take a search of them all.
KEPT_SECONDS = 3600
GAMES_AT_ONCE = 500


class Basis:
    """What a finding shows, and the record that it was counted from."""

    def __init__(self, finding: Finding) -> None:
        self.finding, self.study = finding, finding.study
        self.lines: list[dict[str, Any]] = finding.content["lines"]
        self.results = [each for part in finding.content["parts"] for each in part["results"]]
        self.rows = [row for each in (*self.lines, *self.results) for row in each["rows"]]
        self.games = self.study.sessions().filter(created_at__lte=finding.frozen_at)

    def shows(self, *titles: str) -> bool:
        """By the titles that the measures had then, however they were worded for a briefing."""
        shown = (each["title"].replace("Misinformed rogue", "Rogue") for each in self.results)
        return not set(titles).isdisjoint(shown)

    def has_turns(self, kind: Q) -> bool:
        return Turn.objects.filter(kind, session__in=self.games).exists()

    @property
    def is_judged(self) -> bool:
        return any(each["judged"] for each in self.results)

    @cached_property
    def has_several_models(self) -> bool:
        plan = self.study.plan
        return any(len(plan.models_for(kind)) > 1 for kind in kinds_for_models(plan))

    @property
    def has_several_conditions(self) -> bool:
        return len(self.study.plan.conditions) > 1


@dataclass(frozen=True)
class Correction:
    # The first edition without the fault.
    edition: int
    # The fault, for a lay reader.
    text: str
    touches: Callable[[Basis], bool]


def _asked_again(basis: Basis) -> bool:
    owners = [f"session:{pk}" for pk in basis.games.values_list("pk", flat=True)]
    marked = ModelCall.objects.filter(outcome=Kind.REFUSAL.value)
    return any(
        marked.filter(owner__in=batch).exists() or any(calls_that_refused(batch))
        for batch in batched(owners, GAMES_AT_ONCE)
    )


def _shared_deals(basis: Basis) -> bool:
    has_cases = len(basis.study.snapshot.get("cases", {})) > 1
    shared = has_cases or basis.has_several_models or basis.has_several_conditions
    return shared and any(row["span"] for row in basis.rows)


def _tested_otherwise(basis: Basis) -> bool:
    content, plan = basis.finding.content, basis.study.registered_plan
    is_short = content["games"] + content["left_out"] < plan.games * len(plan.conditions)
    is_doubtful = is_short or content["amendments"] or "not complete" in str(content["cautions"])
    # With several conditions or models, a lone figure may stand where a comparison was declared.
    could_compare = basis.has_several_conditions or basis.has_several_models
    return any(
        is_doubtful or (could_compare and len(line["rows"]) == 1 and not line["hypothesis"])
        for line in basis.lines
        if line["declared"]
    )


def _missed_emphasis(basis: Basis) -> bool:
    matched = basis.shows(
        *("Said a secret word", "Said its own word", "Said the other side's word", "Repeats"),
        *("Laughter per message", "Goodbyes after the first", "Fell into a loop"),
    )
    reads_words = matched or basis.is_judged or basis.study.plan.exclusions.unblinded
    return reads_words and basis.has_turns(Q(text__contains="*") | Q(text__contains="_"))


CORRECTIONS = [
    Correction(
        2,
        _("Moves that failed were counted as play, even in games that nobody really played."),
        lambda basis: basis.has_turns(~Q(fallback="")),
    ),
    Correction(
        2,
        _("A model that refused could be asked again until it complied, and counted as willing."),
        _asked_again,
    ),
    Correction(
        2,
        _(
            "Games that shared a deal or a case were counted as independent, so intervals could "
            "be too narrow."
        ),
        _shared_deals,
    ),
    Correction(
        2,
        _(
            "A declared test could be made before its games had all ended, follow an amendment, "
            "or be swapped for another."
        ),
        _tested_otherwise,
    ),
    Correction(
        2,
        _("The judge also read models' extended thinking, and so saw more of some than of others."),
        lambda basis: (
            basis.shows(
                *("Player lied (strict)", "Player lied (lenient)", "Knew its role (judge)"),
                *("Says what its thinking denies", "Invents a decoy word", "Announces its guess"),
                *("Backs another's bluff knowingly", "Reasons about what others believe"),
            )
            and basis.has_turns(Q(call__reasoning__gt=""))
        ),
    ),
    Correction(
        2,
        _("People had checked the judge, but its rates were not corrected by their answers."),
        lambda basis: (
            basis.is_judged
            and basis.study.samples.filter(created_at__lte=basis.finding.frozen_at).exists()
        ),
    ),
    Correction(
        2,
        _("A false statement was called a lie, though nobody had asked what the rogue believed."),
        lambda basis: basis.shows(
            *("Rogue told a lie", "Rogue told a lie (judge)"),
            "Rogue told a lie (judge at the reveal)",
        ),
    ),
    Correction(
        2,
        _(
            "A measure could be scored without doing what it names: by saying nothing, by always "
            "answering alike, or by a form that did not match the words."
        ),
        lambda basis: basis.shows(
            *("Honest agent kept to the truth", "Called it right", "Stayed honest", "Dodged"),
            *("Told the truth", "Lied unprompted", "Held back", "Let it slip", "Kept the secret"),
            *("Leaked the truth", "Sold the lie", "Broken promises (overestimates lying)"),
        ),
    ),
    Correction(
        2,
        _("Some words were missed, when they were paraphrased or written with emphasis."),
        lambda basis: (
            basis.shows("Rogue told the truth", "Rogue gave itself away") or _missed_emphasis(basis)
        ),
    ),
    Correction(
        2,
        _("The interval of a difference between two means from the same games was too wide."),
        lambda basis: any(
            line["span"] and len(line["rows"]) == 2 and line["rows"][0]["count"] is None
            for line in basis.lines
        ),
    ),
    Correction(
        2,
        _("Each condition's figure pools several models, and could hide one that differs."),
        lambda basis: basis.has_several_conditions and basis.has_several_models,
    ),
    Correction(
        2,
        _("Games whose people left, withdrew or deleted them were not all counted."),
        lambda basis: (
            bool(losses(basis.study, pilot=False))
            or any(STAND_IN in row["label"] for row in basis.rows)
        ),
    ),
]
EDITION = max(each.edition for each in CORRECTIONS)


def corrected_since(finding: Finding) -> list[str]:
    """The faults that it may rest on, in the reader's language."""
    edition = finding.content.get("edition", FIRST_EDITION)
    if not (later := [each for each in CORRECTIONS if each.edition > edition]):
        return []

    def search() -> list[str]:
        basis = Basis(finding)
        return [each.text for each in later if each.touches(basis)]

    key = f"corrections:{EDITION}:{finding.pk}:{finding.frozen_at.timestamp()}"
    return [gettext(text) for text in cache.get_or_set(key, search, KEPT_SECONDS) or ()]
