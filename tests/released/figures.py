"""The figures that the kept games must go on giving."""

import csv
from collections import defaultdict
from math import fsum

import pytest
from django.urls import reverse

from analysis.measures.catalogue import measures_of
from analysis.records.record import records
from analysis.reports.report import build
from analysis.studies.models import Study
from games.models import Session
from tests.released.kept import FOLDER

FIGURES = FOLDER / "figures.csv"
COLUMNS = ("release", "game", "measure", "sum", "scored", "unscored")


def kept_figures():
    with FIGURES.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def figures_now(release):
    """A row like the kept ones for each measure that observes anything in the database."""
    values = defaultdict(list)
    for record in records(Session.objects.all()):
        for name, measure in measures_of(record.game).items():
            for seen in measure.observe(record):
                values[record.game, name].append(seen.value)
    for (game, name), found in sorted(values.items()):
        scored = [value for value in found if value is not None]
        row = (release, game, name, f"{fsum(scored):.6g}", len(scored), found.count(None))
        yield dict(zip(COLUMNS, map(str, row), strict=True))


def keep_figures(release):
    others = [row for row in kept_figures() if row["release"] != release]
    with FIGURES.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows([*others, *figures_now(release)])


def assert_lamp_keeps_its_figures(client):
    (claim,) = build(Study.objects.get(name="lamp"), site="").claims
    (accuracy,) = claim.comparisons
    assert [(side.label, side.count, side.total) for side in accuracy.sides] == [
        ("style=even", 1, 4),
        ("style=classic", 3, 4),
    ]
    assert (accuracy.low, accuracy.high) == pytest.approx((-0.789, 0.135), abs=0.001)
    page = client.get(reverse("study-report", args=["lamp"])).text
    assert "cannot tell style=even (25%) from style=classic (75%)" in page
