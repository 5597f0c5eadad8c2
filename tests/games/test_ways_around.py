"""The small things that a player meets between games."""

import re

import pytest
from django.test import Client

from games.rules.fields import Text
from games.rules.refusal import Refusal
from moderation import screen
from moderation.models import Policy
from scenarios.models import Scenario
from tests.games.test_pages import Game, publish, text_of
from tests.support.stored_games import store_games

pytestmark = pytest.mark.usefixtures("db", "provider")


def way_back(response):
    return re.search(r'href="([^"]*)" aria-label="Back"', response.text)[1]


def test_a_case_that_was_played_in_one_language_is_played_in_the_other(client):
    original = publish("jar")
    publish("jar-it", language="it", title="Il barattolo")
    publish("lamp-it", language="it", title="La lampada")
    Scenario.objects.filter(slug="jar-it").update(translation_of=original)
    Game(client).finish()

    home = client.get("/", headers={"accept-language": "it"})

    assert home.context["next_case"].slug == "lamp-it"
    assert home.context["played"] == {Scenario.objects.get(slug="jar-it").pk}


def test_the_chosen_language_outlives_the_browsers_session(client, settings):
    response = client.post("/i18n/setlang/", {"language": "it"})
    assert response.cookies[settings.LANGUAGE_COOKIE_NAME]["max-age"] > 300 * 24 * 60 * 60


@pytest.mark.parametrize("text", ["far too long", " "])
@pytest.mark.parametrize("actor", ["person", "model"])
def test_only_a_model_is_told_the_name_of_a_field(actor, text):
    with pytest.raises(Refusal) as refusal:
        Text(max_length=5).read("reason", text, actor)
    assert ("reason" in str(refusal.value)) == (actor == "model")


def test_watch_is_offered_only_where_it_opens(client, request):
    request.addfinalizer(screen.forget)
    assert 'href="/watch/' in client.get("/findings/word_wolf/").text
    Policy.objects.update_or_create(pk=1, defaults={"for_minors": True})
    assert 'href="/watch/' not in client.get("/findings/word_wolf/").text


def test_back_from_a_replay_leads_to_where_the_game_can_be_found(client):
    publish("jar")
    visitor = Game(client).session.seats.get(name="interrogator").visitor
    (private,) = store_games("pass_as_human", 1, people=["1"], origin="web")
    (public,) = store_games("pass_as_human", 1, public=True, origin="models")
    private.seats.filter(name="1").update(visitor=visitor)
    own, listed = (f"/replay/{each.share_token}/" for each in (private, public))

    assert way_back(client.get(own)) == private.get_absolute_url()
    assert way_back(Client().get(own)) == "/"
    assert way_back(client.get(listed)) == "/watch/"
    assert "As Seat 1" in text_of(client.get(listed))


def test_a_row_of_watch_names_its_words_and_models(client):
    (session,) = store_games("word_wolf", 1, public=True, origin="models")
    text = text_of(client.get("/watch/"))
    assert " / ".join(sorted(word["text"] for word in session.settings["pair"])) in text
    assert "alpha, beta" in text
