from django.core.cache import cache
from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone

from games.counting import counted
from games.models import Holder, Seat, Session, Verdict
from games.models.session import SessionQuerySet

# With this many games a count is slow to make and slow to change, so it is kept for a while.
MANY_GAMES = 500
KEPT_SECONDS = 300


def crowd(session: Session) -> dict[str, int]:
    """How many verdicts other people gave on this case, and how many were right.

    Only games that count, against agents with the same briefing and of the same size.
    """
    if session.scenario_version is None:
        return {"games": 0, "caught": 0}
    scenario, briefing = session.scenario_version.scenario_id, session.briefing
    alike = Session.objects.of_people().filter(
        scenario_version__scenario=scenario, briefing=briefing
    )
    small = Seat.objects.filter(holder=Holder.MODEL, model__is_small=True)
    is_small = small.filter(session=session).exists()
    has_small = Exists(small.filter(session=OuterRef("pk")))
    alike = alike.filter(has_small if is_small else ~has_small)
    key = f"crowd:{scenario}:{briefing}:{is_small}"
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


def _tally(sessions: SessionQuerySet) -> dict[str, int]:
    return Verdict.objects.filter(session__in=counted(sessions)).aggregate(
        games=Count("pk"), caught=Count("pk", filter=Q(correct=True))
    )
