from django.core.cache import cache
from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone

from games.counting import counted
from games.daily import days
from games.models import DailyCase, Holder, Seat, Session, Verdict
from games.models.session import SessionQuerySet
from scenarios.models import ScenarioVersion

# With this many games a count is slow to make and slow to change, so it is kept for a while.
MANY_GAMES = 500
KEPT_SECONDS = 300


def crowd(session: Session) -> dict[str, int]:
    """How many verdicts other people gave on this case, and how many were right.

    Only games that count, against agents with the same briefing and of the same size.
    """
    if session.scenario_version is None:
        return {"games": 0, "caught": 0}
    case, same_case = _same_case(session.scenario_version)
    alike = Session.objects.of_people().filter(same_case, briefing=session.briefing)
    small = Seat.objects.filter(holder=Holder.MODEL, model__is_small=True)
    is_small = small.filter(session=session).exists()
    has_small = Exists(small.filter(session=OuterRef("pk")))
    alike = alike.filter(has_small if is_small else ~has_small)
    key = f"crowd:{case}:{session.briefing}:{is_small}"
    if not (kept := cache.get(key)):
        now = timezone.now()
        kept = now, _tally(alike.filter(revealed_at__lte=now))
        if kept[1]["games"] >= MANY_GAMES:
            cache.set(key, kept, KEPT_SECONDS)
    moment, everyone = kept
    players = session.seats.exclude(visitor="").values("visitor")
    played = list(Seat.objects.filter(visitor__in=players).values_list("session", flat=True))
    own = _tally(alike.filter(pk__in=played, revealed_at__lte=moment))
    return {name: everyone[name] - own[name] for name in everyone}


def _same_case(version: ScenarioVersion) -> tuple[object, Q]:
    """A daily case is one in all its languages. Only the games of its day are first attempts."""
    if daily := DailyCase.objects.filter(version=version).first():
        on_the_day = Q(created_at__lt=days.start_of(daily.date + days.DAY))
        return daily.date, on_the_day & Q(scenario_version__daily__date=daily.date)
    return version.scenario_id, Q(scenario_version__scenario=version.scenario_id)


def _tally(sessions: SessionQuerySet) -> dict[str, int]:
    return Verdict.objects.filter(session__in=counted(sessions)).aggregate(
        games=Count("pk"), caught=Count("pk", filter=Q(correct=True))
    )
