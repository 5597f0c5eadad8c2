import json

import pytest

from analysis.judges.rubrics import shipped, sources_of
from analysis.measures.catalogue import GAMES, extras_of, measures_of
from analysis.records import record as reading
from analysis.records.record import records, unstored_record
from games.models import Session, Status, Turn
from games.testing.kit import kits
from tests.support.stored_games import play, store, store_games

pytestmark = pytest.mark.django_db


def variants(game):
    return next(kit for kit in kits() if kit.rules.name == game).variants.values()


@pytest.mark.parametrize("game", GAMES)
def test_every_measure_reads_games_played_at_random(game):
    for settings in variants(game):
        store_games(game, 2, settings=settings)
    collectors = [extra.collector() for extra in extras_of(game).values()]
    for record in records(Session.objects.all()):
        for measure in measures_of(game).values():
            for seen in measure.observe(record):
                assert set(seen.turns) <= set(range(len(record.turns))), measure.name
                assert seen.subject in ("", "alpha", "beta", "alpha + beta"), measure.name
                assert 0 <= (seen.value or 0) <= measure.most, measure.name
                assert measure.kind == "mean" or seen.value in (0, 1, None), measure.name
                assert seen.turns or measure.heading in ("Cost", "Bad replies"), measure.name
                # No judge has run, and that is not a "no".
                assert seen.value is None or not measure.rubric, measure.name
        for collector in collectors:
            collector.add(record)
    for collector in collectors:
        assert json.loads(json.dumps(collector.result(), allow_nan=False)).keys() == {
            "rows",
            "note",
        }


@pytest.mark.parametrize("game", GAMES)
def test_a_game_that_is_not_revealed_counts_only_in_the_funnel_and_bad_replies(game):
    store_games(game, 1, status=Status.PLAYING)
    Turn.objects.filter(position__gte=Turn.objects.get(kind="reveal").position).delete()
    (record,) = records(Session.objects.all())
    counted = {m.heading for m in measures_of(game).values() if list(m.observe(record))}
    assert counted == {"Funnel", "Bad replies"}
    for extra in extras_of(game).values():
        collector = extra.collector()
        collector.add(record)
        assert collector.result() == extra.collector().result()


@pytest.mark.parametrize("game", GAMES)
def test_a_game_that_was_never_stored_measures_as_it_would_if_it_were(game):
    played = play(game)
    (session,) = store([played], models=["alpha"])
    (stored,) = records(Session.objects.all())
    unstored = unstored_record(session, played, dict.fromkeys(played.seats(), "alpha"))
    for name, measure in measures_of(game).items():
        if measure.heading not in ("Cost", "Bad replies") and "seconds" not in measure.title:
            assert list(measure.observe(unstored)) == list(measure.observe(stored)), name


@pytest.mark.parametrize("game", GAMES)
def test_the_catalogue_is_whole(game):
    measures = measures_of(game).values()
    assert all(measure.definition.endswith(".") and measure.title for measure in measures)
    assert all(m.most == 100 for m in measures if "from 0 to 100" in m.definition)
    rubrics = {measure.rubric for measure in measures if measure.rubric}
    assert rubrics == set(sources_of(game)) <= set(shipped())
    columns = [measure.leaderboard for measure in measures if measure.leaderboard]
    assert len(columns) == len(set(columns))
    # Public games are not judged unless someone pays for it.
    assert {bool(measure.rubric) for measure in measures if measure.counter} == {False}


def test_games_are_read_in_order_at_six_queries_a_chunk(django_assert_num_queries, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK", 4)
    store_games("interrogation", 10, distinct=2)
    sessions = Session.objects.order_by("-id")
    with django_assert_num_queries(1 + 3 * 6):
        read = [record.id for record in records(sessions)]
    assert read == [session.id for session in sessions]
