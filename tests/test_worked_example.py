"""The worked example's notebook gets its report's headline from its export."""

import html
import json
import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "docs/example"


def test_the_notebook_recomputes_the_reports_headline(monkeypatch):
    monkeypatch.chdir(FOLDER)
    names = {}

    for cell in json.loads(Path("headline.ipynb").read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)

    report = html.unescape(Path("report.html").read_text("utf-8"))
    headline = re.search(r"“P\(AI\) received”[^<]+", report)[0]
    printed = {name: float(mean) for name, mean in re.findall(r"(\S+) \(([\d.]+)\)", headline)}
    assert names["means"].to_dict() == pytest.approx(printed, abs=0.051)
    (study,) = names["data"].studies.itertuples()
    plan = (ROOT / "examples/persona-cards/small.toml").read_text("utf-8")
    assert tomllib.loads(study.plan) == tomllib.loads(plan)
