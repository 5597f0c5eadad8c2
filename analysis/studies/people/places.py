"""Which of a study's places the next table takes, and whether there is room for one more person."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain

from django.db.models import Max

from analysis.studies.design import Place, schedule
from analysis.studies.models import Study
from analysis.studies.people import recruiters
from games.models import Status

_WHERE = ("session__study_game__condition", "place")


def next_place(study: Study, participant: str) -> Place | None:
    """In the condition with the fewest tables. Ties follow the plan's shuffled order."""
    held = _held(study)
    tables = Counter(name for name, place in held if place < (study.pilot or study.plan.games))
    fewest = min(tables[name] for name in study.plan.condition_named)
    free = (place for place in _free(study, held) if tables[place.condition] == fewest)
    return next(chain(free, _likeliest_left(study, participant)), None)


def has_room(study: Study, participant: str) -> bool:
    """Whoever is let in is paid, so no more come in than the last table needs to start."""
    spare = study.enrolments.unseated().count() - (study.people.quorum - 1)
    sizes = (size_of(study, place) for place in _free(study, _held(study)))
    return any(seats > spare for seats in accumulate(sizes)) or any(
        _likeliest_left(study, participant)
    )


def size_of(study: Study, place: Place) -> int:
    return study.people.drawn(study.plan.seed, place.first, place.pilot)


def _held(study: Study) -> set[tuple[str, int]]:
    return set(study.enrolments.holding_a_place(bool(study.pilot)).values_list(*_WHERE))


def _free(study: Study, held: set[tuple[str, int]]) -> Iterator[Place]:
    return (place for place in schedule(study.plan, study.pilot) if place[:2] not in held)


def _likeliest_left(study: Study, participant: str) -> Iterator[Place]:
    """The places that a replacement may share, that whose one holder is longest silent first.

    Prolific sends someone new as soon as a submission is returned, and does not say whose. So
    nobody is put out: a holder who has left times out as usual. At a shared table, a model has
    taken their seat, and there is nothing to share.
    """
    if study.people.share_tables or not recruiters.is_from_prolific(participant):
        return
    holders = study.enrolments.holding_a_place(bool(study.pilot))
    people = Counter(holders.values_list(*_WHERE))
    playing = holders.filter(session__status=Status.PLAYING, session__revealed_at=None)
    by_silence = playing.annotate(last=Max("session__turns__created_at")).order_by("last")
    places = {place[:2]: place for place in schedule(study.plan, study.pilot)}
    for key in by_silence.values_list(*_WHERE):
        if people[key] == 1 and key in places:
            yield places[key]
