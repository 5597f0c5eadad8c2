"""A report as one HTML file or as JSON, and its plots as SVG files."""

import gc
import json
from base64 import b64encode
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.core.serializers.json import DjangoJSONEncoder
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.text import slugify

from analysis.privacy import published
from analysis.reports.drawing import Plot
from analysis.reports.links import site_address
from analysis.reports.report import Report, build
from analysis.studies.models import Study

_FONTS = {"Newsreader": "newsreader", "Instrument Sans": "instrument-sans"}


def write(
    study: Study, *, format: str = "html", out: Path | None = None, pilot: bool = False
) -> Path:
    """By default into the working folder. If `out` is a folder, it also gets each plot as SVG."""
    usual = gc.get_threshold()
    # A large study makes millions of short-lived objects; sweeping them often costs a quarter more.
    gc.set_threshold(200_000)
    try:
        report = build(study, site_address(), pilot=pilot)
    finally:
        gc.set_threshold(*usual)
    text, name = {"html": as_html, "json": as_json}[format](report), f"{stem(report)}.{format}"
    if out and (out.is_dir() or not (out.suffix or out.exists())):
        out.mkdir(parents=True, exist_ok=True)
        for plot, svg in as_svg(report).items():
            (out / plot).write_text(svg, encoding="utf-8")
        out /= name
    out = out or Path(name)
    out.write_text(text, encoding="utf-8")
    return out


def stem(report: Report) -> str:
    judge = f"-by-{slugify(report.other_judge)}" if report.other_judge else ""
    return report.study + ("-pilot" if report.pilot else "") + judge


def as_html(report: Report) -> str:
    report = published(report)
    with translation.override("en"):
        return render_to_string("reports/report.html", {"report": report, "fonts": _fonts()})


def as_json(report: Report) -> str:
    report = published(report)
    return json.dumps(report, cls=_Encoder, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def as_svg(report: Report) -> dict[str, str]:
    return {f"{plot.name}.svg": plot.file for plot in published(report.plots)}


class _Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        if isinstance(o, Plot):
            return {"name": o.name, "caption": o.caption, "svg": o.file}
        if is_dataclass(o):
            return {field.name: getattr(o, field.name) for field in fields(o)}
        return super().default(o)


@cache
def _fonts() -> dict[str, str]:
    """The site's own, carried in the file so that it asks for nothing."""
    return {
        family: b64encode(Path(str(finders.find(f"fonts/{name}.woff2"))).read_bytes()).decode()
        for family, name in _FONTS.items()
    }
