"""Erases and withdraws again what a restore, or another site's export, has shown to be gone."""

from django.db.models import Q

from games.models import Guest, Progress, Seat, Session, Status
from participants import consent, erasing, tombstones
from participants.models import Answer, Consent, Erasure
from scenarios.models import Scenario


def recall() -> int:
    """Bring the database and the file into step. Returns how many games had come back."""
    tombstones.file(tombstones.stored())
    tombstones.add(tombstones.filed())
    # Even with no news: a crash or a backup can come between a tombstone and its deletion.
    return honour()


def honour() -> int:
    """Returns how many games were deleted or taken out of research."""
    if not (wishes := tombstones.Wishes()):
        return 0
    people = {
        *Seat.objects.values_list("visitor", flat=True).distinct().order_by(),
        *Guest.objects.values_list("visitor", flat=True),
        *Consent.objects.values_list("visitor", flat=True),
        *Progress.objects.values_list("visitor", flat=True),
        *Scenario.objects.values_list("maker", flat=True),
    } - {""}
    left_to_others = Q(pk__in=Erasure.objects.values("pk"), status=Status.PLAYING)
    before = dict(Session.objects.exclude(left_to_others).values_list("pk", "consented"))
    erasing.erase_games(filter(wishes.is_erased, before))
    for visitor in filter(wishes.is_erased, people):
        erasing.erase_person(visitor)
    for visitor in people:
        if at := wishes.withdrawn_at(visitor):
            earlier = Session.objects.of_visitor(visitor).filter(created_at__lte=at)
            consent.take_out(earlier, visitor)
            latest = Consent.objects.filter(visitor=visitor).first()
            if latest and latest.answer == Answer.AGREED and latest.created_at <= at:
                consent.record(visitor, latest.form, Answer.WITHDRAWN)
    for game in (game for game, consented in before.items() if consented):
        if wishes.withdrawn_at(game):
            consent.take_out(Session.objects.filter(pk=game))
    after = set(Session.objects.values_list("pk", "consented"))
    return len(before.items() - after)
