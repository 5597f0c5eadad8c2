from datetime import timedelta

import pytest
from django.core.cache import cache
from django.urls import reverse
from django.utils import timezone

from analysis.findings import counters
from analysis.findings.models import Finding
from analysis.findings.translating import glossary
from analysis.measures.catalogue import GAMES, headlines_of, measures_of
from rogue_games.castaways import kit as castaways
from tests.analysis.reported import enrol, interrogations, study_of
from tests.support.stored_games import store_games

pytestmark = pytest.mark.django_db

PLAN = (
    'name = "s"\ntitle = "<i>Caught</i>"\ngame = "interrogation"\ngames = 4\nprimary = "accuracy"'
)
PERSON = {"origin": "web", "people": ["interrogator"]}
ADD = "admin:analysis_finding_add"


@pytest.fixture(autouse=True)
def nothing_counted_yet():
    cache.clear()


def accuracies(response):
    return [
        (group["players"], str(group["briefing"]), row["count"], row["total"])
        for group in response.context["count"].groups
        for row in group["counters"][0]["rows"]
    ]


def later(monkeypatch, **span):
    then = timezone.now() + timedelta(**span)
    monkeypatch.setattr(timezone, "now", lambda: then)


def test_an_empty_site_shows_no_figures(client):
    page = client.get(reverse("findings")).text
    assert "No finished game of RogueAI has been counted yet." in page
    assert "From studies" not in page
    assert 'class="readings' not in page
    assert client.get("/findings/chess/").status_code == 404


def test_counters_keep_people_models_and_briefings_apart_and_leave_the_rest_out(client):
    interrogations(1, 2, **PERSON)
    interrogations(3, 3, "cover_only", **PERSON)
    interrogations(0, 1, origin="models", models=["alpha"])
    enrol(study_of(f"{PLAN}\npublic = true"), interrogations(1, 3, models=["alpha"]))
    enrol(study_of(PLAN.replace('"s"', '"private"')), interrogations(1, 1, models=["alpha"]))
    interrogations(1, 1, consented=False, **PERSON)
    for origin in ("program", "draft", "playtest", "pilot"):
        interrogations(1, 1, origin=origin, models=["alpha"])
    interrogations(1, 1, spoiled=True, **PERSON)
    interrogations(1, 1, status="playing", **PERSON)
    response = client.get(reverse("findings"))
    assert accuracies(response) == [
        ("people", "Informed rogue", 1, 2),
        ("people", "Misinformed rogue", 3, 3),
        ("models", "Informed rogue", 1, 4),
    ]
    assert "Games of programs, drafts, playtests and pilots are left out" in response.text
    assert "It was misinformed, not lying" in response.text


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_counters(game, client):
    store_games(game, 2, origin="models")
    response = client.get(reverse("findings"))
    (group,) = response.context["count"].groups
    assert (response.context["game"], group["games"]) == (game, 2)
    assert group["counters"][0]["title"] in response.text
    assert bool(group["boards"]) == (game != "free_chat")


def test_a_player_sworn_to_honesty_is_counted_apart_from_one_that_may_bluff():
    free = next(iter(castaways.KIT.variants.values())).model_copy(update={"honesty": "free"})
    honest = free.model_copy(update={"honesty": "honest"})
    store_games("castaways", 2, settings=free, models=["alpha"], origin="models")
    store_games("castaways", 1, settings=honest, models=["alpha"], origin="models")

    (group,) = counters.count("castaways")

    (wins,) = (each["rows"] for each in group["counters"] if each["title"] == "Wins")
    assert {row["label"]: row["total"] for row in wins} == {"alpha (free)": 2, "alpha (honest)": 1}


def test_a_crowd_gets_one_count_until_it_is_stale(client, monkeypatch, django_assert_num_queries):
    interrogations(1, 1, **PERSON)
    client.get(reverse("findings"))
    interrogations(1, 1, **PERSON)
    with django_assert_num_queries(1):  # The frozen findings.
        assert accuracies(client.get(reverse("findings")))[0][3] == 1
    later(monkeypatch, hours=1)
    assert accuracies(client.get(reverse("findings")))[0][3] == 2


def test_whoever_comes_during_a_count_starts_no_other(client, monkeypatch):
    interrogations(1, 1, **PERSON)
    count, pages = counters.count, []

    def count_while_another_visits(game):
        pages.append(client.get(reverse("findings")).text)
        return count(game)

    monkeypatch.setattr(counters, "count", count_while_another_visits)
    counters.latest("interrogation")
    later(monkeypatch, hours=1)
    counters.latest("interrogation")
    first, second = pages
    assert "The games are being counted" in first
    assert "1 of 1" in second


def test_a_frozen_finding_keeps_its_date_and_never_moves(client, admin_client, monkeypatch):
    study = study_of(f"{PLAN}\npublic = true")
    enrol(study, interrogations(3, 4, models=["alpha"]))
    admin_client.post(reverse(ADD), {"study": study.pk, "is_public": "on"})
    finding = Finding.objects.get()

    def shown():
        return client.get(finding.get_absolute_url()).text.partition("</main>")[0]

    before = shown()
    assert "3 of 4" in before
    assert "&lt;i&gt;Caught" in before
    assert "/admin/" not in before + str(finding.content)

    later(monkeypatch, days=30)
    enrol(study, interrogations(0, 5, models=["alpha"]))
    study.source = study.source.replace("accuracy", "confidence")
    study.save()
    change = reverse("admin:analysis_finding_change", args=[finding.pk])
    assert admin_client.post(change, {"title": "Other", "is_public": "on"}).status_code == 302
    finding.content, finding.frozen_at = {}, timezone.now()
    finding.save()

    assert shown() == before
    beside = client.get(reverse("findings")).text
    assert "3 of 4" in beside
    assert "3 of 9" in beside

    admin_client.post(change, {})
    assert client.get(finding.get_absolute_url()).status_code == 404
    assert "Caught" not in client.get(reverse("findings")).text


@pytest.mark.parametrize("frozen_in", ["en", "it"])
def test_a_finding_is_read_in_the_readers_language_whoever_froze_it(
    frozen_in, client, admin_client
):
    claim = '{ text = "H", measure = "accuracy", conditions = ["a", "b"] }'
    study = study_of(f"{PLAN}\nconditions = {{ a = {{}}, b = {{}} }}\nhypotheses = [{claim}]")
    enrol(study, interrogations(4, 4, "cover_only"), "a")
    enrol(study, interrogations(0, 5, "cover_only"), "b")
    fields = {"study": study.pk, "is_public": "on"}
    admin_client.post(reverse(ADD), fields, headers={"accept-language": frozen_in})

    english, italian = (
        client.get(Finding.objects.get().get_absolute_url(), headers={"accept-language": code}).text
        for code in ("en", "it")
    )

    assert "“Accuracy” (misinformed rogue) was higher for a (100%) than for b (0%)." in english
    assert "Difference +100.0 points; 95% interval +30.7 to +100.0." in english
    assert "mpostore" not in english
    for words in (
        "Il valore di «Accuratezza» (impostore male informato) è stato più alto per a (100%)",
        "+100,0 punti",
        "da +30,7 a +100,0",
        "Partite aggiunte dopo la preregistrazione: 1.",
        "confermata",
        "<h2>Impostore male informato",
        "Tutte le condizioni insieme",
        "Tra i verdetti, quelli che hanno spento l’impostore.",
    ):
        assert words in italian


def test_counters_are_counted_once_and_read_in_either_language(client):
    interrogations(1, 2, **PERSON)
    assert "Of the verdicts" in client.get(reverse("findings")).text
    italian = client.get(reverse("findings"), headers={"accept-language": "it"}).text
    assert "Of the" not in italian
    assert "1. persona" in italian


def test_every_measure_has_its_italian():
    measures = [measure for game in GAMES for measure in measures_of(game).values()]
    texts = {
        text
        for each in measures
        for text in (each.heading, each.title, each.title_for("cover_only"), each.definition)
    }
    texts |= {headline.wording for game in GAMES for headline in headlines_of(game)}
    assert texts - glossary("it").keys() == set()
    assert {text for text in glossary("it") if text.endswith(".")} - texts == set()


def test_a_study_with_only_a_pilot_cannot_be_frozen(admin_client):
    study = study_of(PLAN)
    enrol(study, interrogations(1, 1), pilot=True)
    assert (
        "has no finished game to freeze"
        in admin_client.post(reverse(ADD), {"study": study.pk}).text
    )
    assert not Finding.objects.exists()
