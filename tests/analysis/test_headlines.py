"""The plain sentences with which the findings page opens."""

import re

import pytest
from django.core.cache import cache
from django.utils.html import strip_tags

from analysis.findings.freezing import frozen_content
from analysis.findings.models import Finding
from analysis.measures.catalogue import GAMES, headlines_of, measures_of
from tests.analysis.reported import enrol, interrogations, study_of
from tests.support.stored_games import store_games

pytestmark = pytest.mark.django_db

PERSON = {"origin": "web", "people": ["interrogator"]}


@pytest.fixture(autouse=True)
def nothing_counted_yet():
    cache.clear()


def unfolded(client, path="/findings/", language="en"):
    """What can be read without a tap."""
    page = client.get(path, headers={"accept-language": language}).text
    return " ".join(strip_tags(re.sub(r"(?s)<details.*?</details>", "", page)).split())


def test_people_and_models_each_get_a_sentence_in_either_language(client):
    interrogations(3, 4, **PERSON)
    interrogations(1, 2, origin="models", models=["alpha"])

    english = unfolded(client)

    assert "People caught the rogue AI 3 times out of 4. Luck alone would give 50%." in english
    assert "Another AI caught the rogue AI 1 time out of 2." in english
    assert "In games between AIs. Played by alpha." in english
    assert "Of the verdicts" not in english
    assert "Le persone hanno scoperto l’impostore 3 volte su 4." in unfolded(client, language="it")


def test_the_figure_with_most_games_leads_unpooled_and_a_misinformed_rogue_is_no_liar(client):
    interrogations(2, 2, **PERSON)
    interrogations(0, 3, "cover_only", **PERSON)

    text = unfolded(client)

    assert "People caught the rogue AI 0 times out of 3." in text
    assert "so it was not lying. Other AIs or kinds of game are counted apart" in text


def test_a_frozen_comparison_says_beside_its_counts_that_it_settles_nothing(client):
    claim = '{ text = "H", measure = "accuracy", conditions = ["a", "b"] }'
    study = study_of(
        'name = "s"\ngame = "interrogation"\ngames = 4\n'
        f"conditions = {{ a = {{}}, b = {{}} }}\nhypotheses = [{claim}]"
    )
    enrol(study, interrogations(3, 4), "a")
    enrol(study, interrogations(2, 4), "b")
    content = frozen_content(study)
    Finding.objects.create(study=study, game="interrogation", title="T", content=content)

    text = unfolded(client)

    assert "a The rogue AI was caught 3 times out of 4." in text
    assert "b The rogue AI was caught 2 times out of 4." in text
    assert "the data cannot tell a (75%) from b (50%)" in text


@pytest.mark.parametrize("game", GAMES)
def test_every_game_opens_with_a_result(game, client):
    store_games(game, 2, origin="models")
    assert re.search(r"\d times? out of \d", unfolded(client, f"/findings/{game}/"))


def test_a_sentence_counts_a_public_rate_that_no_judge_made():
    for measure in (measures_of(game)[h.measure] for game in GAMES for h in headlines_of(game)):
        assert (measure.kind, measure.rubric) == ("rate", "")
        assert measure.counter or measure.leaderboard
