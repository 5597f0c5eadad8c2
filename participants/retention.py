"""Deletes what has been kept for as long as the data policy allows."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.daily import progress
from games.models import Holder, Origin, Seat, Series, Session, Status
from games.tables.lobbies import FORGOTTEN
from participants import erasing, signals
from participants.models import Consent, Erasure, Policy
from scenarios.models import Scenario


def expired(policy: Policy) -> QuerySet[Session]:
    """Games of models are nobody's data, and the original RogueAI's came under its own terms."""
    now = timezone.now()
    past = Q(created_at__lt=now - timedelta(days=policy.days_with_consent)) | Q(
        created_at__lt=now - timedelta(days=policy.days_without_consent), consented=False
    )
    people = Seat.objects.filter(session=OuterRef("pk"), holder=Holder.PERSON)
    return Session.objects.filter(past, Exists(people)).exclude(origin=Origin.ROGUEAI)


def due(policy: Policy) -> QuerySet[Session]:
    """All that `enforce` would delete: the expired games, and those that go with them."""
    old = expired(policy).values("pk")
    cases = Scenario.objects.filter(design__session__in=old).exclude(maker="")
    cases = cases.exclude(pk__in=erasing.outliving_their_talks())
    deleted = Q(pk__in=Erasure.objects.filter(erased_at=None).values("pk"))
    games = Session.objects.filter(
        Q(pk__in=old)
        | Q(in_series__series__in=Series.objects.filter(games__session__in=old))
        | Q(scenario_version__scenario__in=cases)
        | (deleted & ~Q(status=Status.PLAYING))
    ).values("pk")
    return Session.objects.filter(Q(pk__in=games) | Q(branch_of__in=games))


def enforce() -> int:
    """Returns how many games were deleted."""
    policy, now = Policy.get(), timezone.now()
    count = due(policy).count()
    erasing.erase_games(expired(policy).values_list("pk", flat=True), expired=True)
    Session.objects.filter(status=Status.WAITING, created_at__lt=now - FORGOTTEN).delete()
    # An answer is the proof for its person's games, and stays for as long as any of them does.
    since = now - timedelta(days=policy.days_with_consent)
    Consent.objects.filter(
        ~Exists(Seat.objects.filter(visitor=OuterRef("visitor"))), created_at__lt=since
    ).delete()
    progress.expire(before=since)
    signals.expiring.send(Policy, before=since)
    erasing.finish_erasures()
    return count
