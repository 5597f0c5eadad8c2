"""Really deletes games and people.

A game goes whole. One player's words are quoted in the others' replies and in every later prompt,
so no part of it can be kept with any certainty.
"""

from collections.abc import Collection, Iterable
from datetime import timedelta
from functools import partial
from uuid import UUID

from asgiref.sync import async_to_sync
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import connection, transaction
from django.db.models import Model, Q, QuerySet
from django.utils import timezone

from games import absence
from games.daily import ladder, progress
from games.live import announce
from games.models import Guest, Origin, Progress, Seat, Series, Session, Status
from participants import signals, tombstones
from participants.models import Consent, Erasure, Wish
from providers.models import ModelCall
from rogue_common.batches import batched
from scenarios.models import Scenario, ScenarioVersion
from scenarios.models import Status as CaseStatus

ERASED = "erased"
GAMES_AT_ONCE = 100
# Longer than any call may take. One that waits for a place is not yet in the ledger.
LAST_CALLS = timedelta(hours=2)
# While the log waits for its readers, no game can write.
LOG_PATIENCE_MS = 300


def forget(visitor: str) -> int:
    """Delete all that is held of a person. Returns how many games wait for others to finish."""
    if not visitor:
        return 0
    cases = Scenario.objects.filter(maker=visitor).exclude(pk__in=_the_sites_own())
    games = Session.objects.filter(
        Q(seats__visitor=visitor) | Q(scenario_version__scenario__in=cases)
    )
    tombstones.record(Wish.ERASED, visitor, games.values_list("pk", flat=True))
    return erase_person(visitor)


def erase_person(visitor: str) -> int:
    """As `forget`, for someone who has a tombstone."""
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
        Progress.objects.filter(visitor=visitor).delete()
        transaction.on_commit(_empty_the_log, robust=True)
    return waiting


def erase_games(ids: Iterable[UUID], *, expired: bool = False) -> int:
    """Returns how many went. A short transaction for each batch lets other games go on."""
    if count := sum(_erase_batch(batch, expired) for batch in batched(list(ids), GAMES_AT_ONCE)):
        transaction.on_commit(_empty_the_log, robust=True)
    return count


def outliving_their_talks() -> QuerySet[Scenario]:
    """The players' cases that time does not delete, since a study or the public rests on them."""
    studied = Session.objects.filter(origin__in=(Origin.STUDY, Origin.PILOT, Origin.ENROLLED))
    in_a_study = Q(versions__in=studied.values("scenario_version"))
    return Scenario.objects.filter(Q(listed=True) | in_a_study)


@transaction.atomic
def erase_cases(cases: QuerySet[Scenario], *, expired: bool = False) -> None:
    """Players' cases, and the games on them, each of which holds a copy."""
    ids = list(cases.values_list("pk", flat=True))
    made = Scenario.objects.filter(pk__in=ids).exclude(maker="")
    made.filter(pk__in=_the_sites_own()).update(maker="")
    if expired:
        # It keeps its maker, who can still delete it.
        spared = outliving_their_talks().values("pk")
        declined = made.unconsented().filter(pk__in=spared)
        declined.update(maker_declined=True, listed=False, status=CaseStatus.RETIRED)
        made = made.exclude(pk__in=spared)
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
    for batch in batched(ids, GAMES_AT_ONCE):
        _blank_calls(batch)
    if ids:
        done.filter(erased_at__lt=outlived).delete()
        transaction.on_commit(_empty_the_log, robust=True)
    return count


def spare_returned_games() -> None:
    """An import may bring back a game that has no tombstone. Its calls are then not late ones."""
    Erasure.objects.exclude(erased_at=None).filter(pk__in=Session.objects.values("pk")).delete()


def _the_sites_own() -> QuerySet[Scenario]:
    """A case that was put on the public list with its maker's consent only loses its maker."""
    return Scenario.objects.filter(listed=True).exclude(pk__in=Scenario.objects.unconsented())


def _empty_the_log() -> None:
    """SQLite's write-ahead log keeps old pages. If a reader holds it, housekeeping tries again."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={LOG_PATIENCE_MS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")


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
def _erase_batch(ids: Collection[UUID], expired: bool) -> int:
    # Lessons carry what was said from each game of a series into the next.
    series = list(Series.objects.filter(games__session__in=ids).values_list("pk", flat=True))
    later = Session.objects.filter(in_series__series__in=series).values_list("pk", flat=True)
    locked = Session.objects.filter(pk__in=[*ids, *later]).order_by("pk").select_for_update()
    ids = list(locked.values_list("pk", flat=True))
    # Looked for only now, since no game is branched while it is locked.
    locked = Session.objects.filter(Q(pk__in=ids) | Q(branch_of__in=ids)).order_by("pk")
    ids = list(locked.select_for_update().values_list("pk", flat=True))
    signals.erasing_games.send(Session, sessions=ids, expired=expired)
    for game in locked.filter(status=Status.PLAYING).values_list("pk", flat=True):
        transaction.on_commit(partial(async_to_sync(announce.changed), game))
    if expired:
        progress.carry_over(ids)
    with ladder.clearing_up_after(ids):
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
    texts = dict.fromkeys(
        ("request", "request_parts", "reply", "raw_reply", "reasoning", "error"), ""
    )
    if ModelCall.objects.filter(owner__in=owners).update(owner=ERASED, **texts):
        signals.calls_blanked.send(None)


def _forget_in_the_admins_log(model: type[Model], ids: Iterable[object]) -> None:
    kind = ContentType.objects.get_for_model(model)
    LogEntry.objects.filter(content_type=kind, object_id__in=[str(pk) for pk in ids]).delete()
