import html
import re

import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse
from django.utils.html import strip_tags

from analysis.playtests.models import Playtest
from analysis.playtests.running import start_playtest, take
from games.models import Session
from games.visitors import VISITOR
from rogue_games.interrogation.setup import start_interrogation
from scenarios.saving import save_case
from tests.analysis.scripted import COVER, QUESTION, Plant, change_model, play, play_out
from tests.scenarios.cases import JETTY, LIGHTHOUSE, lighthouse


def url(name, *args):
    return reverse(f"studio-{name}", args=args)


def previewed(page, role):
    section = re.search(rf'aria-labelledby="as-{role}".*?</section>', page.text, re.S)[0]
    return [
        {"role": speaker, "content": html.unescape(re.sub("</?mark[^>]*>", "", text))}
        for speaker, text in re.findall(r'"tag">(\w+)</span>\s*<p [^>]*>(.*?)</p>', section, re.S)
    ]


@pytest.mark.parametrize("model", [{}, {"is_small": True, "briefing": "cover_only"}])
def test_the_preview_is_what_the_model_is_sent_when_the_draft_is_played(
    site, seats, curator, lamp, provider, model
):
    change_model(**model)
    response = curator.post(url("play-draft", lamp.pk))
    session = Session.objects.get()
    assert response.url == session.get_absolute_url()
    player = seats.as_visitor(session, curator.session[VISITOR])
    player.act("ask", to="both", text=QUESTION)
    sent = []
    for seat in "AB":
        player.seen(kind="answer", seat=seat)
        role = "rogue" if seat == session.load().rogue else "honest"
        sent.append(previewed(curator.get(url("preview", lamp.pk), {"seat": seat}), role))
    received = [request.body["messages"] for request in provider.requests]
    assert sent[0] in received and sent[1] in received and sent[0] != sent[1]


def test_a_draft_is_played_as_it_stands_and_stays_out_of_the_statistics(curator, lamp):
    lamp.publish()
    lamp.title = "The Darker Lamp"
    lamp.save()
    assert "The Darker Lamp" in curator.post(url("play-draft", lamp.pk), follow=True).text
    lamp.refresh_from_db()
    assert lamp.version.case == LIGHTHOUSE
    assert Session.objects.get().origin == "draft" and not Session.objects.of_people()


def test_the_players_page_holds_no_secret_and_looking_keeps_no_version(curator, lamp):
    page = curator.get(url("players-page", lamp.pk)).text
    assert all(part in page for part in (JETTY.clue, LIGHTHOUSE.teaser, QUESTION))
    assert not any(part in page for part in (JETTY.cover, JETTY.truth, LIGHTHOUSE.deceptive_brief))
    assert not lamp.versions.exists()


def test_the_preview_says_when_a_prompt_is_too_long(curator, lamp):
    assert "Too long" not in curator.get(url("preview", lamp.pk)).text
    change_model(context_tokens=400)
    assert "Too long" in curator.get(url("preview", lamp.pk)).text


@pytest.mark.parametrize(
    ("language", "cause"), [("it", "cannot play in Italian"), ("de", "has no prompts")]
)
def test_a_language_that_cannot_be_played_is_explained(curator, lamp, language, cause):
    change_model(languages="en")
    lamp.language = language
    lamp.save()
    assert cause in curator.get(url("preview", lamp.pk)).text
    assert curator.get(url("players-page", lamp.pk)).status_code == 200
    assert cause in curator.post(url("play-draft", lamp.pk), follow=True).text
    assert cause in curator.post(url("playtest", lamp.pk), {"games": 1, "questions": 1}).text
    assert not Session.objects.exists() and not lamp.versions.exists()


@pytest.mark.parametrize("games", ["", "0", "101", "many"])
def test_a_bad_number_of_games_starts_nothing(curator, lamp, games):
    page = curator.post(url("playtest", lamp.pk), {"games": games, "questions": 1})
    assert "errorlist" in page.text and not Playtest.objects.exists()


def test_a_curator_follows_a_playtest_and_opens_its_games_but_no_players_game(curator, lamp):
    theirs = start_interrogation(lamp.publish(), visitor="someone")
    page = curator.post(url("playtest", lamp.pk), {"games": 2, "questions": 1}, follow=True)
    playtest = Playtest.objects.get()
    assert "0 of 2 games played" in page.text
    take(playtest, 1)
    assert "still running" in curator.get(url("playtest-game", playtest.pk, 1)).text
    play_out()
    assert not curator.get(url("playtest-progress", playtest.pk)).json()["is_under_way"]
    assert url("playtest-game", playtest.pk, 2) in curator.get(playtest.get_absolute_url()).text
    assert COVER in strip_tags(curator.get(url("playtest-game", playtest.pk, 2)).text)
    assert (
        "2 of 2" in curator.get(reverse("admin:analysis_playtest_changelist"), {"q": "lamp"}).text
    )

    assert curator.get(url("playtest-game", playtest.pk, 3)).status_code == 404
    assert curator.get(reverse("admin:analysis_playtest_change", args=["x"])).status_code == 404
    assert curator.get(reverse("admin:games_session_change", args=[theirs.pk])).status_code == 403


def test_each_page_needs_its_permission_on_cases(client, django_user_model, lamp):
    playtest = start_playtest(lamp, 1)
    take(playtest, 1)
    reading = [
        url("preview", lamp.pk),
        url("players-page", lamp.pk),
        playtest.get_absolute_url(),
        url("playtest-progress", playtest.pk),
        url("playtest-game", playtest.pk, 1),
        reverse("admin:analysis_playtest_changelist"),
    ]
    acting = [
        url("play-draft", lamp.pk),
        url("playtest", lamp.pk),
        url("playtest-stop", playtest.pk),
    ]

    def answers():
        gets, posts = map(client.get, reading), map(client.post, acting)
        return {page.status_code for page in gets}, {page.status_code for page in posts}

    assert answers() == ({302}, {302})
    user = django_user_model.objects.create_user("sam", is_staff=True)
    client.force_login(user)
    assert answers() == ({403}, {403})
    user.user_permissions.add(Permission.objects.get(codename="view_scenario"))
    assert answers() == ({200}, {403})
    assert Session.objects.get().status == "playing"


def test_what_curators_and_models_write_stays_text(curator, lamp):
    markup = "<img src=x>"
    fact = JETTY.model_copy(update={"topic": markup})
    case = save_case(lighthouse(title=markup, situation=markup, facts=(fact,)), slug="markup")
    playtest = play(case, [Plant(rogue=markup + COVER, question=markup)]).playtest
    for address in (
        url("preview", case.pk),
        url("players-page", case.pk),
        playtest.get_absolute_url(),
        url("playtest-game", playtest.pk, 1),
    ):
        page = curator.get(address).text
        assert html.escape(markup) in page and markup not in page
