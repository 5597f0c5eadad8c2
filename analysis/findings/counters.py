"""Live counters and leaderboards over a game's finished plays, kept apart by who played."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from time import monotonic
from typing import Any

from django.core.cache import cache
from django.db.models import Q, QuerySet
from django.utils import timezone

from analysis.findings.freezing import shown
from analysis.findings.headlines import counted_in
from analysis.measures.catalogue import headlines_of, measures_of
from analysis.measures.measure import Measure
from analysis.records.record import Record, records
from analysis.reports.figures import Where
from analysis.reports.leaderboard import leaderboard
from analysis.reports.observations import BRIEFING, SUBJECT, Observations
from analysis.reports.wording import BRIEFINGS, MISINFORMED
from analysis.studies import exclusions
from analysis.studies.models import Study, StudyGame
from analysis.studies.plan import Plan
from games.counting import UNPLAYED
from games.models import Origin, Session, Status
from games.models.session import SessionQuerySet
from providers.models import Briefing

PLAYERS = {
    Origin.WEB: "people",
    Origin.ENROLLED: "people",
    Origin.MODELS: "models",
    Origin.STUDY: "models",
}
CUT_DOWN = "cut_down"
FRESH_SECONDS = 60
# A count stays fresh for this many times as long as it took, so that a large archive costs little.
REST = 20
# If a count has not ended by then, another may start.
LONGEST_COUNT_SECONDS = 600


@dataclass(frozen=True)
class Count:
    groups: list[dict[str, Any]]
    at: datetime
    fresh_until: datetime


def public_games() -> SessionQuerySet:
    """The finished games that may be shown. Not all of them count."""
    in_the_open = Q(origin__in=(Origin.WEB, Origin.MODELS)) | Q(
        origin__in=PLAYERS, study_game__study__in=list(_public_plans()), study_game__pilot=False
    )
    return Session.objects.for_research().filter(in_the_open, status=Status.FINISHED)


def latest(game: str) -> Count | None:
    """One request counts, and the rest get the last count. None while the first is under way."""
    key = f"findings:{game}"
    last: Count | None = cache.get(key)
    if last and timezone.now() < last.fresh_until:
        return last
    if not cache.add(f"{key}:counting", True, LONGEST_COUNT_SECONDS):
        return last
    try:
        at, began = timezone.now(), monotonic()
        groups = count(game)
        rest = timedelta(seconds=max(FRESH_SECONDS, REST * (monotonic() - began)))
        cache.set(key, found := Count(groups, at, timezone.now() + rest), None)
    finally:
        cache.delete(f"{key}:counting")
    return found


def count(game: str) -> list[dict[str, Any]]:
    measures = [each for each in measures_of(game).values() if each.counter or each.leaderboard]
    seen = Observations()
    games: Counter[tuple[str, str, str]] = Counter()
    for record, left_out in _as_their_studies_count_them(public_games().filter(game=game)):
        # An unplayed game scores nothing, but its failures are counted beside each figure.
        if left_out in ("", UNPLAYED):
            players = PLAYERS[Origin(record.origin)]
            prompts = CUT_DOWN if record.is_cut_down else "full"
            seen.add(record, measures, {"players": players, "prompts": prompts})
            games[players, record.briefing, prompts] += not left_out
    groups = []
    for (players, briefing, prompts), number in sorted(games.items(), reverse=True):
        if not number:
            continue
        where = {"players": players, BRIEFING: briefing, "prompts": prompts}
        counters = [_counter(seen, each, where) for each in measures if each.counter]
        groups.append(
            {
                "players": players,
                "briefing": BRIEFINGS.get(briefing, briefing),
                "is_cut_down": prompts == CUT_DOWN,
                "note": MISINFORMED if briefing == Briefing.COVER_ONLY else "",
                "games": number,
                "headlines": list(counted_in(seen, measures, where)),
                "counters": [each for each in counters if each["rows"]],
                "boards": [
                    {**vars(board), "rows": shown(board.table.rows)}
                    for board in leaderboard(seen, measures, where)
                ],
            }
        )
    return groups


def _public_plans() -> dict[int, Plan]:
    return {study.pk: study.plan for study in Study.objects.only("source") if study.plan.public}


def _as_their_studies_count_them(sessions: QuerySet[Session]) -> Iterator[tuple[Record, str]]:
    """Each game, and why it is left out."""
    plans = _public_plans()
    study_of = dict(StudyGame.objects.filter(study__in=list(plans)).values_list("session", "study"))
    for record in records(sessions):
        if record.id in study_of:
            yield record, exclusions.reason(plans[study_of[record.id]], record)
        elif record.origin in (Origin.WEB, Origin.MODELS):
            yield record, record.left_out


def _counter(seen: Observations, measure: Measure, where: Where) -> dict[str, Any]:
    """A row for each player, so that people and models at one table are not pooled."""
    rows = [(s, {**where, SUBJECT: s}) for s in seen.levels(measure, SUBJECT, where)]
    # What the game's headlines keep apart, such as an oath not to lie, makes it another game.
    apart = {label for headline in headlines_of(measure.game) for label in headline.where}
    for label in filter(apart.__contains__, measure.breakdowns):
        rows = [
            (f"{name} ({level})", {**own, label: level})
            for name, own in rows
            for level in seen.levels(measure, label, own)
        ]
    return {
        "title": measure.title_for(where[BRIEFING]),
        "heading": measure.heading,
        "definition": measure.definition,
        "judged": bool(measure.rubric),
        "rows": shown([seen.figure(measure, own, label) for label, own in rows]),
    }
