"""Lets a streak and the ladder outlast the games that they were counted from."""

from collections.abc import Collection
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone

from games.daily import attempts, ladder
from games.models import Origin, Progress, Seat, Session
from games.models.session import SessionQuerySet


def carry_over(games: Collection[UUID]) -> None:
    """Call it in the transaction in which these games expire, before they are deleted."""
    going = Session.objects.filter(
        pk__in=games, origin=Origin.WEB, scenario_version__scenario__generated=True
    )
    players = Seat.objects.filter(session__in=going).exclude(visitor="")
    for visitor in sorted(set(players.values_list("visitor", flat=True))):
        progress, _ = Progress.objects.select_for_update().get_or_create(visitor=visitor)
        theirs = going.of_visitor(visitor)
        _settle_streak(progress, theirs.exclude(scenario_version__daily=None))
        progress.ladder = {
            str(rung.level): {"played": rung.played, "caught": rung.caught}
            for rung in ladder.rungs_after(progress, theirs)
            if rung.played
        }
        if progress.best_streak or progress.ladder:
            progress.save()
        else:
            progress.delete()


def expire(before: datetime) -> None:
    """Once its player has no game left, it is kept no longer than their cookie can last."""
    lapsed = timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    is_playing = Exists(Seat.objects.filter(visitor=OuterRef("visitor")))
    Progress.objects.filter(~is_playing, updated_on__lt=max(before, lapsed).date()).delete()


def _settle_streak(progress: Progress, going: SessionQuerySet) -> None:
    """Up to the last day that loses a game, so that the order in which they go cannot matter."""
    played = attempts.attempts_of(progress.visitor)
    days = set(going.values_list("scenario_version__daily__date", flat=True))
    decided = [day for day in days if played[day].result != "playing"]
    if decided and (not progress.counted_through or max(decided) > progress.counted_through):
        run = attempts.streak(played, max(decided), progress)
        progress.counted_through = max(decided)
        progress.streak, progress.best_streak = run.current, run.best
