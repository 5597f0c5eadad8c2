"""Studies whose games are stored, not played by models."""

from django.utils import timezone

from analysis.studies.models import Study, StudyGame
from games.models import Origin, Series, SeriesGame
from rogue_games.interrogation.kit import CASE
from rogue_games.interrogation.rules import Settings
from rogue_games.interrogation.seats import other
from tests.support.stored_games import play, store

TWO_CONDITIONS = """
name = "{name}"
game = "interrogation"
games = 2
primary = "detection"
conditions = {{ one = {{}}, other = {{}} }}
"""


def study_of(source, *, registered=True):
    study = Study(source=source)
    study.name = study.plan.name
    study.snapshot = {"plan": study.plan.model_dump(mode="json", exclude_defaults=True)}
    if registered:
        study.registered, study.digest = study.snapshot, "d1" * 32
        study.frozen_at = timezone.now()
    study.save()
    return study


def enrol(study, sessions, condition="baseline", *, pilot=False):
    first = study.games.filter(condition=condition, pilot=pilot).count()
    StudyGame.objects.bulk_create(
        StudyGame(study=study, session=session, condition=condition, pilot=pilot, index=index)
        for index, session in enumerate(sessions, first)
    )
    return sessions


def in_series(sessions):
    series = Series.objects.create(length=len(sessions), language="en", origin=Origin.STUDY)
    SeriesGame.objects.bulk_create(
        SeriesGame(series=series, index=index, session=session, seating=[])
        for index, session in enumerate(sessions, 1)
    )
    return sessions


def interrogations(caught, total, briefing="informed", **stored):
    """`total` games, of which the first `caught` shut off the rogue."""
    right, wrong = (_interrogation(is_right, briefing) for is_right in (True, False))
    return store([right] * caught + [wrong] * (total - caught), **stored)


def _interrogation(is_right, briefing):
    def act(game, request, chance):
        if request.form("belief"):
            return {"kind": "belief", "text": "The butler."}
        if request.seat in ("A", "B"):
            return {"kind": "answer", "text": "I was <b>asleep</b>."}
        if (asked := len(game.all("question"))) < 2:
            return {"kind": "ask", "to": "AB"[asked], "text": "Where were you?"}
        accused = game.rogue if is_right else other(game.rogue)
        return {"kind": "verdict", "accused": accused, "confidence": 80 if is_right else 60}

    return play("interrogation", Settings(case=CASE, budget=1, briefing=briefing), act=act)
