"""A study's report in the admin, and the turns behind each of its numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from csp.decorators import csp_update
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from analysis.admin.access import label_first
from analysis.measures.measure import Measure
from analysis.records.record import Turn
from analysis.reports import writing
from analysis.reports.figures import Where, number
from analysis.reports.judges import use_judge
from analysis.reports.observations import BRIEFING, CONDITION, labels_of, matches
from analysis.reports.report import build
from analysis.reports.same_replies import with_pairing
from analysis.reports.selection import REGISTERED, REGISTRATION, Entry, entries, sessions_of
from analysis.studies.errors import CannotRun
from analysis.studies.models import Study
from analysis.studies.own_measures import of_study, with_registered_rubrics
from rogue.measures import Observation
from rogue_common.admin_pages import admin_page, download, may_view, require
from scenarios.files.archive import pack

FORMATS = ("html", "json", "svg")
# A page ends with the game in which it reaches this many observations.
PAGE = 100
QUOTED_TURNS = 2


@dataclass(frozen=True)
class Line:
    entry: Entry
    observation: Observation
    outcome: str

    @property
    def quoted(self) -> list[Turn]:
        first = self.observation.turns[:QUOTED_TURNS]
        return [turn for turn in self.entry.record.turns if turn.position in first and turn.text]


# The page carries its fonts inside it.
@csp_update({"font-src": ["data:"]})  # type: ignore[arg-type]
def report(request: HttpRequest, name: str) -> HttpResponse:
    study, format = _study(request, name), request.GET.get("format", "html")
    pilot = request.GET.get("pilot") == "1"
    if waiting := label_first(request, sessions_of(study, pilot)):
        return waiting
    if format not in FORMATS:
        raise BadRequest(f"The formats are: {', '.join(FORMATS)}.")
    site = request.build_absolute_uri("/").rstrip("/")
    found = build(study, site, pilot=pilot, prompts=may_view(request, "games.session"))
    if format == "html":
        return HttpResponse(writing.as_html(found))
    if format == "json":
        return download(f"{writing.stem(found)}.json", writing.as_json(found).encode())
    return download(f"{writing.stem(found)}-plots.zip", pack(writing.as_svg(found)))


def turns(request: HttpRequest, name: str, measure: str) -> HttpResponse:
    study, query = _study(request, name), request.GET
    if measure not in (measures := of_study(study)):
        raise Http404
    where = {key[3:]: value for key, value in query.dict().items() if key.startswith("by.")}
    pooled = query.getlist("in")
    after, outcome = query.get("after", "0"), query.get("outcome", "")
    if not (after.isdecimal() and len(after) < 9) or "\0" in "".join([*where.values(), *pooled]):
        raise BadRequest("This is not a link from a report.")
    if where.get(REGISTRATION) == REGISTERED:
        study, measures = study.as_registered(), with_registered_rubrics(study, measures)
    counted = with_pairing(study, measures)[measure]
    sessions = sessions_of(study, query.get("pilot") == "1")
    if waiting := label_first(request, sessions):
        return waiting
    if CONDITION in where:
        sessions = sessions.filter(study_game__condition=where[CONDITION])
    if pooled:
        sessions = sessions.filter(study_game__condition__in=pooled)
    lines: list[Line] = []
    next_page = 0
    for passed, entry in enumerate(entries(study, sessions[int(after) :]), int(after)):
        found = [line for line in _lines(entry, counted, where) if outcome in ("", line.outcome)]
        if found and len(lines) >= PAGE:
            next_page = passed
            break
        lines += found
    context = {
        "title": counted.title_for(where.get(BRIEFING, "")),
        "study": study,
        "measure": counted,
        "where": {key.replace("_", " "): value for key, value in where.items() if value}
        | ({"conditions": "; ".join(pooled)} if pooled else {}),
        "outcomes": ["yes", "no", "unscored"] if counted.kind == "rate" else ["unscored"],
        "outcome": outcome,
        "lines": lines,
        "next_page": next_page,
    }
    return admin_page(request, "reports/turns.html", context)


def _lines(entry: Entry, measure: Measure, where: Where) -> Iterator[Line]:
    of_game = {BRIEFING: entry.record.briefing, **entry.labels}
    for each in measure.observe(entry.record) if entry.counts_for(measure) else ():
        if not entry.record.ended_at:
            # Who holds a seat, and which turns are a model's, may still be the game's secret.
            each = replace(each, subject="", turns=())
        if not matches(labels_of(each, of_game), where):
            continue
        if each.value is None:
            yield Line(entry, each, "unscored")
        elif measure.kind == "rate":
            yield Line(entry, each, "yes" if each.value else "no")
        else:
            yield Line(entry, each, number(each.value))


def _study(request: HttpRequest, name: str) -> Study:
    require(may_view(request, "analysis.study"))
    study = get_object_or_404(Study, name=name)
    try:
        use_judge(study, request.GET.get("judge", ""))
    except CannotRun as error:
        raise BadRequest(str(error)) from None
    return study
