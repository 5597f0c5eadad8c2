"""What the kept study's report must say, whether it came from the database or the export."""

import pytest
from django.urls import reverse

from analysis.reports.report import build
from analysis.studies.models import Study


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
