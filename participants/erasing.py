"""Really deletes games and people.

A game goes whole. One player's words are quoted in the others' replies and in every later prompt,
so no part of it can be kept with any certainty.
"""

from collections.abc import Collection, Iterable
from datetime import timedelta
from uuid import UUID

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from games import absence
from games.models import Guest, Seat, Series, Session, Status
from participants import signals
from participants.models import Consent, Erasure
from providers.models import ModelCall
from scenarios.models import Scenario, ScenarioVersion

ERASED = "erased"
GAMES_AT_ONCE = 100
# Longer than any call may take. A call is written to the ledger only when it is over.
LAST_CALLS = timedelta(hours=2)


def forget(visitor: str) -> int:
    """Delete all that is held of a person. Returns how many games wait for others to finish."""
    if not visitor:
        return 0
    waiting = sum(map(_leave_to_the_others, _at_tables_with_others(visitor)))
    erase_games(Session.objects.of_visitor(visitor).values_list("pk", flat=True))
    erase_cases(Scenario.objects.filter(maker=visitor))
    with transaction.atomic():
        signals.forgetting.send(Consent, visitor=visitor)
        lobbies = list(Guest.objects.filter(visitor=visitor).values_list("lobby", flat=True))
        Guest.objects.filter(visitor=visitor).delete()
        Session.objects.filter(
            status=Status.WAITING, lobby__in=lobbies, lobby__guests=None
        ).delete()
        Consent.objects.filter(visitor=visitor).delete()
    return waiting


def erase_games(ids: Iterable[UUID]) -> int:
    """Returns how many went. A short transaction for each batch lets other games go on."""
    ids = list(ids)
    batches = (ids[at : at + GAMES_AT_ONCE] for at in range(0, len(ids), GAMES_AT_ONCE))
    return sum(map(_erase_batch, batches))


@transaction.atomic
def erase_cases(cases: QuerySet[Scenario]) -> None:
    """Players' cases, and the games on them, each of which holds a copy.

    One that a curator has put on the public list is the site's by now, and only loses its maker.
    """
    made = cases.exclude(maker="")
    made.filter(listed=True).update(maker="")
    for case in list(made):
        # Or erasing a game could lead back to this case.
        Scenario.objects.filter(pk=case.pk).update(maker="")
        erase_games(
            Session.objects.filter(scenario_version__scenario=case).values_list("pk", flat=True)
        )
        signals.erasing_cases.send(ScenarioVersion, versions=case.versions.all())
        _forget_in_the_admins_log(Scenario, [case.pk])
        case.delete()


def finish_erasures() -> int:
    """Delete the games that were left to their other players, and blank calls that landed late."""
    waiting = Erasure.objects.filter(erased_at=None).values("pk")
    ended = Session.objects.filter(pk__in=waiting).exclude(status=Status.PLAYING)
    count = erase_games(ended.values_list("pk", flat=True))
    done = Erasure.objects.exclude(erased_at=None)
    outlived = timezone.now() - LAST_CALLS
    ids = list(done.values_list("pk", flat=True))
    for at in range(0, len(ids), GAMES_AT_ONCE):
        _blank_calls(ids[at : at + GAMES_AT_ONCE])
    done.filter(erased_at__lt=outlived).delete()
    return count


def _at_tables_with_others(visitor: str) -> list[Seat]:
    others = Seat.objects.exclude(visitor__in=("", visitor)).filter(session__status=Status.PLAYING)
    return list(Seat.objects.filter(visitor=visitor, session__in=others.values("session")))


@transaction.atomic
def _leave_to_the_others(seat: Seat) -> bool:
    """Whether the game goes on. Deleting must not be a way to spoil it for everyone else."""
    absence.leave(seat)
    if not Session.objects.filter(pk=seat.session_id, status=Status.PLAYING).update(
        consented=False, public=False
    ):
        return False
    Seat.objects.filter(pk=seat.pk).update(visitor="", consent=None)
    Erasure.objects.get_or_create(pk=seat.session_id)
    return True


@transaction.atomic
def _erase_batch(ids: Collection[UUID]) -> int:
    # Lessons carry what was said from each game of a series into the next.
    series = list(Series.objects.filter(games__session__in=ids).values_list("pk", flat=True))
    later = Session.objects.filter(in_series__series__in=series).values_list("pk", flat=True)
    locked = Session.objects.filter(pk__in=[*ids, *later]).order_by("pk").select_for_update()
    ids = list(locked.values_list("pk", flat=True))
    signals.erasing_games.send(Session, sessions=ids)
    Session.objects.filter(pk__in=ids).delete()
    Series.objects.filter(pk__in=series).delete()
    _blank_calls(ids)
    _forget_in_the_admins_log(Session, ids)
    Erasure.objects.bulk_create(
        (Erasure(pk=pk, erased_at=timezone.now()) for pk in ids),
        update_conflicts=True,
        update_fields=["erased_at"],
        unique_fields=["session_id"],
    )
    return len(ids)


def _blank_calls(ids: Collection[UUID]) -> None:
    """The rows stay, with their tokens and cost, so that what was spent still adds up."""
    owners = [f"{kind}:{pk}" for pk in ids for kind in ("session", "judge")]
    texts = dict.fromkeys(("request", "reply", "raw_reply", "reasoning", "error"), "")
    ModelCall.objects.filter(owner__in=owners).update(owner=ERASED, **texts)


def _forget_in_the_admins_log(model: type[Model], ids: Iterable[object]) -> None:
    kind = ContentType.objects.get_for_model(model)
    LogEntry.objects.filter(content_type=kind, object_id__in=[str(pk) for pk in ids]).delete()
