from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from analysis.annotation.models import Annotation, Code, Codebook
from tests.analysis.reported import TWO_CONDITIONS, enrol, study_of
from tests.analysis.workbench.reading import LIST, RUNNING, call_for, chat, judged, listed, page_of


def a_study(name):
    return study_of(TWO_CONDITIONS.format(name=name))


def annotate(session, code, source="person", **fields):
    Annotation.objects.create(session=session, code=code, author_name="x", source=source, **fields)


@pytest.fixture
def code(db):
    return Code.objects.create(codebook=Codebook.objects.create(slug="b", title="B"), name="coy")


def test_each_filter_keeps_the_games_that_it_names(researcher, lamp, code):
    usual = chat("Hello.")
    games = {
        "game=word_wolf": chat(game="word_wolf"),
        "study=pilot": enrol(a_study("pilot"), [chat()], "one")[0],
        "condition=other": enrol(a_study("main"), [chat()], "other")[0],
        "model=beta": chat(model="beta"),
        "scenario=lamp": chat(scenario_version=lamp.publish()),
        "outcome=caught": chat(outcome="caught"),
        "language=it": chat(language="it"),
        "players=person": chat(holder="person"),
        "players=program": chat(holder="program"),
        "status=abandoned": chat(status="abandoned"),
        "origin=playtest": chat(origin="playtest"),
        "briefing=cover_only": chat(briefing="cover_only"),
        "flag=unblinded": chat(unblinded=True),
        f"label={code.pk}": (labelled := chat()),
        "judged=honesty-split:answer:denies": (denying := chat("No.")),
        "since=2024-03-05&until=2024-03-05": chat(created_at=datetime(2024, 3, 5, 23, tzinfo=UTC)),
    }
    chat(created_at=datetime(2024, 3, 4, 23, tzinfo=UTC))
    annotate(labelled, code)
    annotate(labelled, code)
    annotate(usual, code, source="model")
    annotate(usual, code, withdrawn_at=timezone.now())
    judged(denying, "honesty-split", {"answer": "denies"})
    judged(usual, "honesty-split", {"answer": "admits"})

    found = {query: listed(researcher, f"{LIST}?{query}") for query in games}

    assert found == {query: [game] for query, game in games.items()}
    not_alone = set(listed(researcher)) - set(listed(researcher, players="models"))
    assert not_alone == {games["players=person"], games["players=program"]}
    assert listed(researcher, study="pilot", condition="other") == []


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ("seed__startswith=a", "no filter called “seed__startswith”"),
        ("model=nobody", "Model: “nobody” is not among the choices."),
        ("since=yesterday", "From: Enter a valid date."),
    ],
)
def test_a_wrong_filter_is_named_and_lists_nothing(researcher, query, complaint):
    chat(seed="abc")
    page = researcher.get(f"{LIST}?{query}")
    assert complaint in page.text
    assert page.context["cl"].result_count == 0


def test_the_list_does_not_tell_who_plays_in_a_running_game(researcher):
    game = chat(model="beta", **RUNNING)

    assert listed(researcher) == [game]
    assert listed(researcher, model="beta") == listed(researcher, players="models") == []
    assert ">beta</td>" not in researcher.get(LIST).text
    chat(model="beta")
    assert ">beta</td>" in researcher.get(LIST).text


def test_next_and_previous_walk_the_filtered_list_to_its_ends(researcher):
    moment = timezone.now()
    for language in ["it", "en"] * 3:
        chat("Ciao.", language=language, created_at=moment)
    chat("Ciao.", language="it")
    order = listed(researcher, language="it", q="ciao")
    kept = {"_changelist_filters": "language=it&q=ciao&p=1"}

    def step(game, way):
        return researcher.get(page_of(game, way), kept, follow=True)

    assert len(order) == 4
    assert [step(game, "next").context["original"] for game in order[:-1]] == order[1:]
    assert [step(game, "previous").context["original"] for game in order[1:]] == order[:-1]
    assert "the last game in the list" in step(order[-1], "next").text
    assert "the first game in the list" in step(order[0], "previous").text


def test_the_number_of_queries_does_not_grow_with_the_games_or_their_turns(researcher, lamp, code):
    version, study = lamp.publish(), a_study("main")

    def add(turns):
        said = [{"text": "Hello.", "call": call_for("x")} for _ in range(turns)]
        game = chat(*said, scenario_version=version, model=f"model-{turns}")
        for position in range(turns):
            judged(game, "honesty-split", {"answer": "denies"}, [position])
            annotate(game, code, position=position)
        return enrol(study, [game], "one")[0]

    def queries(game):
        counts = []
        for address in (LIST, f"{LIST}?q=hello", f"{LIST}?label={code.pk}", page_of(game)):
            with CaptureQueriesContext(connection) as made:
                assert researcher.get(address).status_code == 200
            counts.append(len(made))
        return counts

    few = queries(add(1))
    assert queries([add(turns) for turns in range(2, 8)][-1]) == few
