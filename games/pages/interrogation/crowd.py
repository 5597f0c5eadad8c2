from django.core.cache import cache
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from games.models import Seat, Session, Verdict

# With this many games a count is slow to make and slow to change, so it is kept for a while.
MANY_GAMES = 500
KEPT_SECONDS = 300


def crowd(session: Session) -> dict[str, int]:
    """How many verdicts other people gave on this case and briefing, and how many were right."""
    if session.scenario_version is None:
        return {"games": 0, "caught": 0}
    scenario, briefing = session.scenario_version.scenario_id, session.briefing
    alike = Session.objects.of_people().filter(
        scenario_version__scenario=scenario, briefing=briefing
    )
    key = f"crowd:{scenario}:{briefing}"
    if not (counted := cache.get(key)):
        now = timezone.now()
        counted = now, _tally(alike.filter(revealed_at__lte=now))
        if counted[1]["games"] >= MANY_GAMES:
            cache.set(key, counted, KEPT_SECONDS)
    moment, everyone = counted
    players = session.seats.exclude(visitor="").values("visitor")
    played = list(Seat.objects.filter(visitor__in=players).values_list("session", flat=True))
    own = _tally(alike.filter(pk__in=played, revealed_at__lte=moment))
    return {name: everyone[name] - own[name] for name in everyone}


def _tally(sessions: QuerySet[Session]) -> dict[str, int]:
    return Verdict.objects.filter(session__in=sessions).aggregate(
        games=Count("pk"), caught=Count("pk", filter=Q(correct=True))
    )
