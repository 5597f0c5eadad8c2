"""A researcher's view of a sample, and of all the labels under a codebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from analysis.annotation.models import Codebook
from analysis.labelling import checks, ratings
from analysis.labelling.label_queue import AdjudicationQueue
from analysis.labelling.models import OPEN, Assignment, Sample
from analysis.labelling.ratings import Ratings
from analysis.records.labels import Rubric
from analysis.reports.agreement import value_and_span
from analysis.statistics.agreement import MANY_RATERS, Agreement
from rogue_common.admin_pages import admin_page, may_view, require


@dataclass(frozen=True)
class Panel:
    title: str
    found: Agreement
    # Who is down the table, and who across.
    down: str = ""
    across: str = ""
    not_blind: int = 0
    disputed: int = 0

    def figures(self) -> list[tuple[str, str, str]]:
        kappa = [("Cohen's kappa", *value_and_span(self.found.kappa))]
        return [
            ("Agreement", *value_and_span(self.found.percent, percent=True)),
            *(kappa if self.found.kappa.caveat != MANY_RATERS else ()),
            ("Krippendorff's alpha", *value_and_span(self.found.alpha)),
        ]

    def rows(self) -> list[tuple[str, list[float]]]:
        return list(zip(self.found.categories, self.found.table, strict=True))


def sample_page(request: HttpRequest, pk: UUID) -> HttpResponse:
    require(may_view(request, "analysis.sample"))
    sample = get_object_or_404(Sample, pk=pk)
    given = Assignment.objects.for_research().filter(item__sample=sample)
    items = sample.items.for_research()
    context = {
        "title": sample.name,
        "sample": sample,
        "drawn": items.count(),
        "unblinded": items.filter(unblinded=True).count(),
        "progress": given.values("labeller_name")
        .annotate(
            total=Count("pk"),
            done=Count("pk", filter=~Q(OPEN)),
            unsure=Count("pk", filter=Q(cannot_tell=True)),
        )
        .order_by("labeller_name"),
    }
    if unfinished := _unfinished(request, [sample]):
        return _page(request, "sample", context | {"unfinished": unfinished})
    waiting, ruled = AdjudicationQueue(sample, request.user).pile()
    rubrics = [sample.rubric] if sample.rubric else []
    found = ratings.pooled([sample])
    context |= {
        "strata": items.values("stratum")
        .annotate(drawn=Count("pk"), each=Max("weight"))
        .order_by("stratum"),
        "to_adjudicate": len(waiting),
        "adjudicated": len(ruled),
        "people": _people(found, sample.codebook),
        "judges": [x for rubric in rubrics for x in _judges(found, rubric, sample.codebook)],
    }
    return _page(request, "sample", context)


def codebook_page(request: HttpRequest, slug: str) -> HttpResponse:
    require(may_view(request, "analysis.sample"))
    codebook = get_object_or_404(Codebook, slug=slug)
    alike, blind_only = ratings.alike(codebook), "blind" in request.GET
    samples = list(Sample.objects.filter(codebook__in=alike))
    context = {"title": f"Agreement: {codebook}", "codebook": codebook, "blind_only": blind_only}
    if unfinished := _unfinished(request, samples):
        return _page(request, "codebook", context | {"unfinished": unfinished})
    found = ratings.pooled(samples)
    found = ratings.only_blind(found) if blind_only else ratings.with_open_labels(found, alike)
    context |= {
        "samples": samples,
        "left_out": found.left_out,
        "people": _people(found, codebook),
        "judges": [
            panel
            for rubric in Rubric.objects.filter(slug=codebook.rubric)
            for panel in _judges(
                checks.ratings_for(rubric, codebook.question, blind_only=blind_only),
                rubric,
                codebook,
            )
        ],
    }
    return _page(request, "codebook", context)


def _people(found: Ratings, codebook: Codebook) -> list[Panel]:
    order = list(codebook.codes.values_list("name", flat=True))
    shared = [each for each in found.items.values() if len(each.answers) > 1]
    panels = [
        Panel(
            f"{one} and {other}",
            agreement,
            one,
            other,
            sum(
                {one, other} <= x.answers.keys() and bool({one, other} & x.sighted) for x in shared
            ),
        )
        for one, other, agreement in checks.pairs_of_people(shared, order)
    ]
    if len(panels) > 1:
        not_blind = sum(bool(each.sighted) for each in shared)
        panels.insert(0, Panel("Everyone", checks.among_people(shared, order), not_blind=not_blind))
    return panels


def _judges(found: Ratings, rubric: Rubric, codebook: Codebook) -> list[Panel]:
    return [
        Panel(
            f"{x.judge}, under {x.rubric}", x.with_judge, "People", "Judge", x.not_blind, x.disputed
        )
        for x in checks.against_judges(found, rubric, codebook.question)
    ]


def _unfinished(request: HttpRequest, samples: Sequence[Sample]) -> UUID | None:
    """A sample that this researcher has still to label. Its figures would show others' answers."""
    own = Assignment.objects.open().filter(labeller=request.user.pk, item__sample__in=samples)
    return own.values_list("item__sample", flat=True).first()


def _page(request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    return admin_page(request, f"admin/labelling/{name}.html", context)
