import json

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.db.models import Sum

from analysis.annotation.models import Annotation
from analysis.judges.judging import judge
from analysis.records.labels import Label
from analysis.records.models import Reading
from games import absence, record
from games.models import Lobby, Series, Session
from narrator.kit import DRAFT
from participants import erasing
from providers.models import LanguageModel, ModelCall
from providers.selection import default_model
from rogue_games.interrogation.kit import CASE
from scenarios.models import Scenario
from scenarios.saving import save_case
from tests.narrator.making import Maker, add_strategies
from tests.participants.people import Person, consenting, table_of, tables_holding
from tests.support.filling import fill_any_form
from tests.support.provider import Answer, Gate
from tests.support.waiting import eventually

MARKER = "zqxjmarker"


def echoing(body):
    """A model that repeats a person's words, as real ones do."""
    reply = fill_any_form(body)
    if MARKER not in json.dumps(body):
        return reply
    if isinstance(reply, str):
        return Answer(f"You said {MARKER}.", reasoning=f"They said {MARKER}.")
    return reply | {"reason": MARKER} if "reason" in reply else reply


def interrogate(person, seats, words):
    session = person.start()
    socket = seats.as_visitor(session, person.visitor)
    socket.until(type="state")
    for agent in "AB":
        socket.act("ask", to=agent, text=f"{agent}, is it {words}?")
        socket.seen(kind="answer", seat=agent)
    socket.act("verdict", accused="A", confidence=70, reason=words)
    socket.seen(type="state", status="finished")
    return session


def spend():
    return ModelCall.objects.aggregate(Sum("cost"), Sum("prompt_tokens"), Sum("reply_tokens"))


def test_deleting_leaves_a_persons_words_and_name_in_no_table_and_the_spend_as_it_was(
    site, seats, provider, jar, content, admin_user
):
    provider.respond = echoing
    LanguageModel.objects.filter(pk=default_model().pk).update(input_price=1, output_price=2)
    person, other = consenting(), consenting()
    game, kept = interrogate(person, seats, MARKER), interrogate(other, seats, "othersword")
    site.run(judge(game.pk, default_model()))
    Annotation.objects.create(session=game, note=MARKER, author_name="rita", source="person")
    LogEntry.objects.log_actions(admin_user.pk, [game], CHANGE, MARKER)
    person.post("/play/free_chat/", {"messages": 2, "with": "friends"})
    visitor, spent = person.visitor, spend()
    held = {"games_turn", "games_verdict", "providers_modelcall", "analysis_annotation"}
    assert tables_holding(MARKER) >= held
    assert tables_holding(visitor) >= {"games_seat", "games_guest", "participants_consent"}
    assert Label.objects.exists() and Reading.objects.filter(session=game).exists()
    cookie = person.session.session_key

    assert "Your data has been deleted." in person.delete_data().text

    assert tables_holding(MARKER) == tables_holding(visitor) == tables_holding(cookie) == set()
    assert spend() == spent
    assert spent["cost__sum"] > 0
    assert list(Session.objects.all()) == [kept]
    assert not (Label.objects.exists() or Lobby.objects.exists())
    assert tables_holding("othersword") >= {"games_turn", "providers_modelcall"}


def test_a_case_goes_with_its_maker_and_so_do_the_games_played_on_it(site, seats, provider):
    add_strategies()
    provider.script("Who cooks?", DRAFT | {"title": f"The {MARKER} affair"})
    maker = Maker(seats)
    maker.pages = Person()
    maker.start()
    maker.say(f"About {MARKER}")
    case = maker.draft().scenario
    visitor = maker.pages.visitor
    (friend := Person()).get(f"/cases/{case.slug}/")
    friend.start(f"/cases/{case.slug}/")
    adopted = save_case(CASE, slug="adopted", maker=visitor, listed=True)
    assert tables_holding(MARKER) >= {"scenarios_scenarioversion", "games_session", "games_turn"}

    maker.pages.delete_data()

    assert tables_holding(MARKER) == tables_holding(visitor) == set()
    assert list(Scenario.objects.all()) == [adopted]


def test_a_call_that_lands_after_the_deletion_is_blanked_too(site, seats, provider, jar):
    gate = Gate()
    provider.script(Answer(f"Slowly now, {MARKER}.", gate=gate))
    person = Person()
    game = person.start()
    socket = seats.as_visitor(game, person.visitor)
    socket.until(type="state")
    socket.act("ask", to="A", text=MARKER)
    assert gate.reached.wait(15)

    person.delete_data()
    eventually(ModelCall.objects.exclude(outcome=ModelCall.UNFINISHED).exists)
    assert tables_holding(MARKER) == set()
    # As one would that was waiting for a place when the game was deleted.
    ModelCall.objects.create(owner=game.ledger_key, request=MARKER, started_at=game.created_at)
    erasing.finish_erasures()

    assert tables_holding(MARKER) == set()


def test_a_table_that_others_are_still_playing_goes_on_and_is_deleted_when_it_ends(content):
    person, friend = consenting(), consenting()
    game, visitor = table_of(person, friend), person.visitor

    assert "goes as soon as it ends" in person.delete_data().text
    erasing.finish_erasures()

    game.refresh_from_db()
    assert (game.status, game.consented) == ("playing", False)
    assert game.seats.filter(holder="person", visitor="", model__isnull=False).count() == 1
    assert tables_holding(visitor) == set()
    assert friend.get(game.get_absolute_url()).status_code == 200
    absence.leave(game.seats.get(visitor=friend.visitor))
    assert erasing.finish_erasures() == 1
    assert not Session.objects.exists()


def test_a_shared_game_that_has_ended_goes_for_everyone(content):
    person, friend = Person(), Person()
    game = table_of(person, friend)
    record.end(game, "abandoned", "left")
    person.delete_data()
    assert friend.get(game.get_absolute_url()).status_code == 404


def test_a_series_goes_with_its_person(content):
    person = Person()
    person.start("/play/word_wolf/", players=4, wolves=1, rounds=1, games=2)
    visitor = person.visitor
    person.delete_data()
    assert not Series.objects.exists()
    assert tables_holding(visitor) == set()


def test_nothing_is_deleted_without_the_tick_or_by_a_browser_with_no_games(content):
    person = Person()
    Person().post("/play/free_chat/", {"messages": 2, "with": "nobody"})
    person.start("/play/free_chat/", messages=2)
    assert "Nothing was deleted" in person.post("/your-data/delete/", follow=True).text
    assert person.get("/your-data/delete/").status_code == 405
    Person().delete_data()
    assert Session.objects.count() == 2


def test_a_download_holds_what_the_seat_saw_and_no_secret_or_id_of_anyone(jar, content):
    person, friend = consenting(), consenting()
    running, table = person.start(), table_of(person, friend)
    friend.start()

    response = person.get("/your-data/download/")

    assert response["Content-Disposition"].startswith("attachment")
    data = response.json()
    assert [game["id"] for game in data["games"]] == [str(running.pk), str(table.pk)]
    assert data["consent"][0]["answer"] == "agreed"
    assert CASE.title in response.text
    words = table.turns.get(kind="deal").data["words"].values()
    assert [f'"{word}"' in response.text for word in words].count(True) == 1
    for secret in ("ROGUE-BRIEF", friend.visitor, person.visitor, table.seed, running.seed):
        assert secret not in response.text


@pytest.mark.django_db
def test_a_new_browser_has_nothing_to_download():
    assert "We hold no game of yours." in Person().get("/your-data/download/", follow=True).text
