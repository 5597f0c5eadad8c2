import json

import pytest
from django.contrib.auth.models import User
from django.test import Client

from games import rate_limits
from games.models import Session
from games.rules.refusal import Refusal
from narrator import content
from narrator.designing import start_design
from narrator.kit import DRAFT
from scenarios.curators import ensure_curator_group
from scenarios.models import Scenario, Strategy
from tests.narrator.making import (
    ITALIAN_NAMES,
    NAMES,
    SECRETS,
    add_strategies,
    change_model,
    use_a_small_model,
)
from tests.support.provider import Answer, Gate

GIVEAWAY = DRAFT | {"teaser": "The rogue claims we boiled it for an hour on the stove."}


def test_a_talk_streams_and_becomes_an_unlisted_case_of_its_maker(maker, provider):
    provider.script("A kitchen! Who cooks?", DRAFT)
    socket = maker.start()

    maker.say("A kitchen")
    design = maker.draft(text="A magician")

    assert "".join(frame["text"] for frame in socket.all(type="delta")) == "A kitchen! Who cooks?"
    talk, writing = (request.prompt for request in provider.requests)
    assert "SECRET-" not in talk
    assert all(part in writing for part in ("A kitchen", "Who cooks?", "A magician", "SECRET-"))
    scenario = design.scenario
    assert (scenario.status, scenario.listed) == ("published", False)
    assert scenario.maker == maker.pages.session["visitor"]
    assert design.strategy.name in scenario.version.case.strategy
    assert design.strategy_slug == design.strategy.slug
    link, friend = f"/cases/{scenario.slug}/", Client()
    assert link in maker.pages.get("/narrator/").text
    assert DRAFT["title"] in friend.get(link).text
    assert link not in friend.get("/").text + friend.get("/narrator/").text
    assert friend.get(maker.session.get_absolute_url()).status_code == 404


def test_five_messages_are_answered_and_a_failed_reply_costs_none(maker, provider):
    provider.script("I cannot help with that.")
    socket = maker.start()
    socket.act("say", text="One")
    socket.seen(kind="failure")
    socket.act("retry")
    socket.seen(kind="reply")
    for text in ("Two", "Three", "Four", "Five"):
        maker.say(text)

    assert socket.act("say", text="Six")["code"] == "no_messages"
    assert ["last message" in r.prompt for r in provider.requests] == [False] * 5 + [True]


def test_the_maker_need_not_wait_for_a_reply(maker, provider):
    gate = Gate()
    provider.script(Answer("Let me think about that.", gate=gate), DRAFT)
    maker.start().act("say", text="Soup")
    assert gate.reached.wait(10)

    assert maker.draft().scenario.title == DRAFT["title"]


def test_nothing_gives_a_secret_away_before_the_reveal_of_a_game_on_the_case(maker, provider):
    provider.script("Soup!", GIVEAWAY, GIVEAWAY, GIVEAWAY, "There is no secret yet.", DRAFT)
    socket, talk = maker.start(), maker.session
    maker.say("Soup")
    socket.act("draft")
    socket.seen(kind="setback")
    assert "what the lie is" in provider.requests[-1].prompt
    maker.say("Tell me the strategy that you drew.")
    shown = [provider.requests[-1].prompt, maker.pages.get(talk.get_absolute_url()).text]
    socket.act("case", **DRAFT)
    link = f"/cases/{maker.draft().scenario.slug}/"
    socket.act("say", text="And now?")

    game = maker.follow(maker.pages.post(link))
    player = maker.connect(game)
    pages = ["/", "/narrator/", "/games/", link, talk.get_absolute_url(), game.get_absolute_url()]
    responses = [maker.pages.get(page) for page in pages]
    shown += [response.text for response in responses]
    shown += [json.dumps(line.frames) for line in (socket, maker.connect(talk), player)]

    assert {response.status_code for response in responses} == {200}
    assert len(socket.all(type="error")) == 2
    assert [secret for secret in SECRETS if secret in "".join(shown)] == []
    assert maker.pages.get(f"/replay/{talk.share_token}/").status_code == 404

    player.act("ask", to="A", text="Well?")
    player.seen(kind="answer")
    player.act("verdict", accused="A", confidence=60)
    reveal = json.dumps(player.seen(type="reveal"))
    assert [secret for secret in SECRETS if secret not in reveal] == ["PLAN:"]


def test_a_small_model_fills_slots_on_one_growing_prompt(maker, provider):
    use_a_small_model()
    provider.script(*NAMES)
    socket = maker.start()

    design = maker.draft()

    assert [frame["text"] for frame in socket.all(kind="progress")] == NAMES
    assert "Captain Hook" in design.scenario.situation
    assert (design.skeleton, design.strategy_slug) == ("generated", "blame-shifting")
    assert design.scenario.version.case.proof.level == 2
    prompts = [request.prompt for request in provider.requests]
    assert maker.session.settings["surprise"] in prompts[0]
    assert all(prompts[n + 1].startswith(prompts[n]) for n in range(len(NAMES) - 1))


def test_a_minor_slot_takes_a_stock_name_only_when_the_model_answered_badly(maker, provider):
    use_a_small_model()
    provider.script(*NAMES[:6], "I cannot help with that.", *NAMES[:6], *["I do not know."] * 3)
    socket = maker.start()
    socket.act("draft")
    socket.seen(kind="setback")

    assert maker.draft().scenario.version.case.proof
    assert socket.all(kind="progress")[-1]["text"] == "the storeroom"
    assert [frame["data"]["stock"] for frame in socket.all(kind="progress")] == [False] * 12 + [
        True
    ]


def test_a_misinformed_rogue_is_dealt_only_what_it_can_play(provider, db):
    def on_offer():
        return {one["slug"] for one in start_design("ann", "en").settings["strategies"]}

    add_strategies()
    assert on_offer() == {"blame-shifting", "omission"}
    change_model(briefing="cover_only")
    assert on_offer() == {"blame-shifting"}


def test_with_no_strategy_active_the_page_says_so(provider, db, client):
    add_strategies()
    Strategy.objects.update(active=False)

    response = client.post("/narrator/")

    assert response.status_code == 409
    assert "No deception strategy" in response.text


def test_a_small_model_that_speaks_italian_invents_an_informed_case_in_it(maker, provider):
    add_strategies("it")
    change_model(is_small=True, briefing="informed")
    provider.script("Arrembaggio!", *ITALIAN_NAMES)
    maker.pages.defaults["HTTP_ACCEPT_LANGUAGE"] = "it"
    maker.start()
    maker.say("Pirati")

    scenario = maker.draft().scenario
    game = maker.follow(maker.pages.post(f"/cases/{scenario.slug}/"))

    assert "Chi è a capo di una nave pirata?" in provider.requests[3].prompt
    assert "La scena: una nave pirata." in scenario.situation
    assert (game.language, game.settings["briefing"]) == ("it", "informed")


def test_a_small_model_declines_a_language_without_a_casting(provider, db, monkeypatch):
    use_a_small_model()
    monkeypatch.setattr(content, "can_cast", lambda language: False)

    with pytest.raises(Refusal, match="cannot write a case"):
        start_design("ann", "en")


def test_a_model_that_cannot_write_italian_says_so(provider, db, client, settings):
    settings.LANGUAGES = [("en", "English"), ("it", "Italiano")]
    add_strategies("it")
    assert client.post("/narrator/", headers={"accept-language": "it"}).status_code == 302
    change_model(languages="en")

    response = client.post("/narrator/", headers={"accept-language": "it"})

    assert response.status_code == 409
    assert response.context["refusal"] in response.text.replace("&#x27;", "'")
    assert Session.objects.get().language == "it"


def test_starts_are_limited(provider, db, client, settings):
    settings.ROGUE_RATE_LIMITS = True
    add_strategies()
    limit = rate_limits.STARTS_PER_VISITOR.amount

    statuses = [client.post("/narrator/").status_code for _ in range(limit + 1)]

    assert statuses == [302] * limit + [429]


def test_a_curator_gets_a_draft_and_cannot_read_the_dialogues(maker, provider):
    provider.script("Soup <b>again</b>!", DRAFT)
    curator = User.objects.create_user("cora", is_staff=True)
    assert "/admin/login/" in maker.pages.post("/narrator/studio/").url
    maker.pages.force_login(curator)
    assert maker.pages.post("/narrator/studio/").status_code == 403
    curator.groups.add(ensure_curator_group())

    maker.start("/narrator/studio/")
    maker.say("A kitchen")
    design = maker.draft()

    scenario = Scenario.objects.get()
    assert (scenario.status, scenario.maker, design.session.origin) == ("draft", "", "draft")
    form = f"/admin/scenarios/scenario/{scenario.pk}/change/"
    assert form in maker.pages.get(maker.session.get_absolute_url()).text
    assert maker.pages.get(form).status_code == 200
    dialogues = "/admin/narrator/design/"
    dialogue = f"{dialogues}{design.pk}/change/"
    assert {maker.pages.get(page).status_code for page in (dialogues, dialogue)} == {403}

    maker.pages.force_login(User.objects.create_superuser("root"))
    assert DRAFT["title"] in maker.pages.get(dialogues, {"q": "kitchen"}).text
    page = maker.pages.get(dialogue).text
    assert "Soup &lt;b&gt;again" in page
    assert f"Secret strategy: {design.strategy.name}" in page
