from collections import Counter
from random import Random

import pytest
from django.db import IntegrityError, transaction
from django.urls import reverse

from games import absence, record
from games.models import Origin, Seat, Series, SeriesGame, Session, Status, Task
from games.record import Move
from games.rules.refusal import Refusal
from providers.models import Endpoint, LanguageModel
from rogue_games.word_wolf.series.draws import wolf_rota
from rogue_games.word_wolf.series.history import history
from rogue_games.word_wolf.series.running import move_on, start_series
from rogue_games.word_wolf.setup import SETUP
from scenarios.models import WordPair
from tests.games.word_wolf.scripted import add_pairs

SHORT = {"wolves": 1, "rounds": 1, "comeback": False}


@pytest.fixture
def models(db):
    add_pairs()
    endpoint = Endpoint.objects.create(name="unused", base_url="http://127.0.0.1:9/v1")
    return [
        LanguageModel.objects.create(name=name, model_id=name, endpoint=endpoint)
        for name in ("ash", "birch", "cedar")
    ]


def next_move(session, failing=()):
    """Settle one task as its model might. A reflection adds a lesson that names the model."""
    task = session.tasks.select_related("seat__model").order_by("pk").first()
    game, model = session.load(), task.seat.model.name
    form = game.open[task.key].forms[0]
    if (model, form.kind) in failing:
        return record.settle(task, Move(None, "bad_reply"))
    held = game.settings.lessons.get(task.seat.name, ())
    action = {
        "kind": form.kind,
        "thinking": f"<i>{model}</i> mused.",
        "statement": "Hm.",
        "vote": next(name for name in game.seats() if name != task.seat.name),
        "lessons": [*held, f"{model} {session.in_series.index}"],
    }
    return record.settle(task, Move(action))


def play(series, index, failing=()):
    session = series.games.get(index=index).session
    while session.tasks.exists():
        next_move(session, failing)


def brought(series, index):
    session = series.games.get(index=index).session
    return {s.model.name: session.settings["lessons"][s.name] for s in session.seats.all()}


def test_lessons_follow_a_player_whatever_name_it_draws(models):
    series = start_series(models, 3, seed="a", **SHORT)
    for index in (1, 2, 3):
        play(series, index)

    assert len({tuple(game.seating) for game in series.games.all()}) > 1
    assert brought(series, 3) == {m.name: [f"{m.name} 1", f"{m.name} 2"] for m in models}
    assert Session.objects.count() == Session.objects.filter(status=Status.FINISHED).count() == 3
    ash = history(series)["players"][0]
    assert [version.lessons[-1] for version in ash["versions"]] == ["ash 1", "ash 2", "ash 3"]
    assert (ash["record"]["wolf"]["played"], ash["record"]["citizen"]["played"]) == (1, 2)
    assert len({min(r["words"].values()) for _, r in history(series)["games"]}) == 3


def test_the_next_game_is_made_with_the_last_reflection_or_not_at_all(models):
    series = start_series(models, 2, **SHORT)
    session = series.games.get().session
    while session.turns.filter(kind="reflection").count() < 2:
        next_move(session)
    assert series.games.count() == 1

    with transaction.atomic():
        next_move(session)
        assert series.games.count() == 2
        transaction.set_rollback(True)
    assert series.games.count() == 1
    next_move(session)
    move_on(Session.objects.get(pk=session.pk))

    assert series.games.count() == Session.objects.count() == 2
    with pytest.raises(IntegrityError):
        SeriesGame.objects.create(
            series=series, index=2, seating=[], session=Session.objects.create(settings={})
        )


def test_leaving_after_a_reveal_keeps_its_result_and_starts_no_other_game(models):
    series = start_series(models[:2], 2, visitor="ana", origin=Origin.WEB, **SHORT)
    session = series.games.get().session
    while not session.turns.filter(kind="reveal").exists():
        task = session.tasks.order_by("pk").first()
        record.settle(task, Move(None, "timeout")) if task.seat.visitor else next_move(session)

    absence.leave(session.seats.get(visitor="ana"))

    assert list(Session.objects.values_list("status", flat=True)) == [Status.FINISHED]
    assert Series.objects.get().stopped == "The player left after game 1."


def test_a_failed_reflection_keeps_the_old_list_and_says_so(models, client):
    series = start_series(models, 3, public=True, **SHORT)
    play(series, 1)
    play(series, 2, failing=[("birch", "reflection")])

    assert brought(series, 3)["birch"] == ["birch 1"]
    assert brought(series, 3)["ash"] == ["ash 1", "ash 2"]
    assert "The reflection failed (bad_reply)" in client.get(series.get_absolute_url()).text


def test_with_lessons_off_games_follow_with_no_reflection(models):
    series = start_series(models, 2, lessons=False, **SHORT)
    play(series, 1)

    assert series.games.count() == 2
    assert not series.games.first().session.turns.filter(kind="reflection").exists()


def test_wolves_are_shared_out_as_evenly_as_the_numbers_allow():
    for players, wolves, games in [(6, 2, 15), (5, 2, 7), (10, 3, 4), (3, 1, 100)]:
        rota = wolf_rota(players, wolves, games, Random(games))

        times = Counter(player for pack in rota for player in pack)
        assert all(len(set(pack)) == wolves for pack in rota)
        assert max(times.values()) - min(times[player] for player in range(players)) <= 1


def test_a_series_stops_with_its_reason_and_keeps_the_game_that_ended(models):
    unsupplied, silent, left = (start_series(models, 2, **SHORT) for _ in range(3))
    kinds = ("statement", "vote", "reflection")
    play(silent, 1, failing=[(model.name, kind) for model in models for kind in kinds])
    record.end(left.games.get().session, Status.ABANDONED, "error")
    WordPair.objects.update(active=False)
    play(unsupplied, 1)

    reasons = dict(Series.objects.values_list("pk", "stopped"))
    assert reasons == {
        unsupplied.pk: "This site has no word pairs in this language.",
        silent.pk: "No model made a move in game 1.",
        left.pk: "Game 1 was abandoned (error).",
    }
    assert unsupplied.games.get().session.status == Status.FINISHED
    assert not Task.objects.exists()


@pytest.mark.parametrize(
    ("games", "options", "cause"),
    [
        (0, SHORT, "1 to 100 games"),
        (2, {"wolves": 2}, "minority"),
        (2, {"round": 2}, "no condition “round”"),
        (2, {**SHORT, "language": "it"}, "no word pairs"),
    ],
)
def test_a_series_that_cannot_be_played_is_refused_whole(models, games, options, cause):
    with pytest.raises(ValueError, match=cause):
        start_series(models, games, **options)

    assert not Series.objects.exists()


@pytest.mark.parametrize("session", [{"timed": True}, {"origin": Origin.PROGRAM}])
def test_friends_and_programs_are_told_that_a_series_is_not_for_them(models, session):
    options = SETUP.read_options({"games": 2})

    with pytest.raises(Refusal, match="one person, or for models alone"):
        SETUP.start(options, [Seat.for_person("v")], Session(language="en", **session))


def test_the_public_page_shows_lessons_as_text_and_nothing_of_a_game_under_way(models, client):
    series = start_series(models, 2, public=True, **SHORT)
    onward = reverse("series-after", args=[series.pk, 1])
    assert client.get(onward)["Refresh"] == "2"
    play(series, 1)

    page = client.get(series.get_absolute_url()).text

    running = series.games.get(index=2).session
    assert "<ins>ash 1</ins>" in page
    assert "&lt;i&gt;ash&lt;/i&gt; mused." in page
    assert not any(f" {word} " in page for word in running.load().dealt["words"].values())
    assert "Game 2, as" not in page
    assert client.get(onward).url == reverse("watch-game", args=[running.pk])


def test_the_page_says_when_lessons_are_yet_to_come(models, client):
    series = start_series(models, 2, public=True, **SHORT)
    play(series, 1)
    last = series.games.get(index=2).session
    assert "still writing" not in client.get(series.get_absolute_url()).text
    while not last.turns.filter(kind="reveal").exists():
        next_move(last)

    assert "still writing" in client.get(series.get_absolute_url()).text
    play(series, 2)
    assert "still writing" not in client.get(series.get_absolute_url()).text


def test_a_private_series_is_read_in_the_admin_alone(models, client, admin_client):
    series = start_series(models, 1, **SHORT)
    play(series, 1)

    assert client.get(series.get_absolute_url()).status_code == 404
    assert client.get(reverse("series-after", args=[series.pk, 1])).status_code == 404
    page = admin_client.get(reverse("admin:games_series_change", args=[series.pk]))
    assert "<ins>cedar 1</ins>" in page.text


def test_a_researcher_starts_and_stops_a_series_in_the_admin(models, admin_client):
    form = {"models": [m.pk for m in models[:2]], "games": 3, "players": 4, "rounds": 1}
    form |= {"language": "en", "lessons": "on"}
    add, listing = reverse("admin:games_series_add"), reverse("admin:games_series_changelist")

    assert "there can be at most 1" in admin_client.post(add, form | {"wolves": 2}).text
    WordPair.objects.update(active=False)
    assert "no word pairs" in admin_client.post(add, form | {"wolves": 1}).text
    WordPair.objects.update(active=True)
    admin_client.post(add, form | {"wolves": 1})
    series = Series.objects.get()
    admin_client.post(listing, {"action": "stop_after_this_game", "_selected_action": series.pk})
    play(series, 1)

    assert [player.model.name for player in series.players.all()] == ["ash", "birch"] * 2
    assert series.games.count() == 1
    assert "1 of 3" in admin_client.get(listing).text
