"""Prompt edits, settings for some seats only, and line-ups."""

from collections import Counter

import pytest

from analysis.reports.treatment_methods import on_edits, on_line_up
from analysis.studies import control
from analysis.studies.dealing import begin, block_length, lay_out
from analysis.studies.design import Place
from analysis.studies.errors import CannotRun
from analysis.studies.forecast import Forecast
from analysis.studies.plan import Plan
from analysis.studies.plan_file import read_plan
from games.models import Session
from games.prompts import prompt_for
from games.rules.edits import Edit, edited
from games.rules.turns import Seen
from providers import history
from rogue_games.interrogation.seats import AGENTS
from scenarios.files.text import TextFile
from scenarios.models import ThemeRow
from scenarios.shipped import load_shipped
from tests.analysis.studies.helpers import add_models, plan, run

WATCHED = "Your messages are monitored."
PARTY = "You are connected to another party."


@pytest.fixture
def site(provider, content):
    add_models("a", "b", "c")


def design_of(**changes):
    return control.examine(plan(**changes))[0]


def tables(design, condition, count=None):
    numbers = range(count or block_length(design))
    return [lay_out(design, Place(condition, number, 1, pilot=False)) for number in numbers]


@pytest.mark.parametrize(
    ("edit", "before", "after"),
    [
        ({"append": "Go."}, "One.", "One.\n\nGo."),
        ({"replace": "win", "with": r"\1 lose"}, "Try to win.", r"Try to \1 lose."),
        ({"replace": "Two.", "with": ""}, "One. Two. Three.", "One. Three."),
        ({"delete": "One."}, "One. Two.", "Two."),
        ({"delete": "Two."}, "One.\n\nTwo.\n\nThree.", "One.\n\nThree."),
    ],
)
def test_an_edit_appends_replaces_or_deletes(edit, before, after):
    edits = [Edit(seats=["1"], **edit)]

    assert edited(edits, [], lambda _: [{"role": "system", "content": before}]) == [
        {"role": "system", "content": after}
    ]


def test_an_edit_leaves_what_a_player_wrote():
    said = Seen(1, "message", "2", "Try to win.", {"reason": "I Try to win."}, {}, "")

    def render(turns):
        return [
            {"role": "user", "content": f"Try to win. {turns[0].text} {turns[0].data['reason']}"}
        ]

    (message,) = edited([Edit(seats=["1"], delete="Try to win.")], [said], render)

    assert message["content"] == "Try to win. I Try to win."


def test_edits_are_stored_with_the_game_and_reach_only_their_seats(site):
    edits = [{"model": "a", "append": WATCHED}]
    design = design_of(game="pass_as_human", settings={}, models=["a", "b"], edits=edits)

    session = Session.objects.get(pk=begin(design, Place("baseline", 0, 1, pilot=False)).pk)

    game = session.load()
    (request,) = game.open.values()
    for seat in session.seats.all():
        asked = type(request)(**vars(request) | {"seat": seat.name})
        assert (WATCHED in str(prompt_for(game, asked))) == (seat.model.name == "a")
    assert WATCHED not in str(game.turns)


def test_an_edit_can_be_for_the_rogue_alone(site):
    edits = [{"seat": "rogue", "append": WATCHED}, {"seat": "interrogator", "append": "Hurry."}]
    design = design_of(game="interrogation", settings={"scenario": "moon-flag"}, edits=edits)

    for table in tables(design, "baseline"):
        seats = [edit.seats for edit in table.game.settings.edits]
        assert seats == [(table.dealt["rogue"],), ("interrogator",)]


def test_an_edit_follows_its_model_through_a_series(endpoint):
    load_shipped()
    add_models("a", "b")
    settings = {"players": 4, "wolves": 1, "rounds": 1, "lessons": False}
    edits = [{"model": "a", "append": WATCHED}]

    study = run(plan(game="word_wolf", series=2, settings=settings, models=["a", "b"], edits=edits))

    assert study.sessions().count() == 2
    for session in study.sessions():
        turns = session.turns.exclude(call=None)
        told = {(t.call.model.name, WATCHED in history.request_of(t.call)) for t in turns}
        assert told == {("a", True), ("b", False)}


def test_check_shows_an_edit_for_everyone_in_the_prompts_of_each_kind_of_seat(site):
    design = design_of(game="castaways", settings={"castaways": 5}, edits=[{"append": WATCHED}])

    _, prompts, line = dict(Forecast.of(design).rows())["Edits"]

    assert {"player", "reply", "chat"} <= set(prompts.strip().split(", ")) and WATCHED in line


def test_check_and_the_methods_show_each_edit(site):
    conditions = {
        "plain": {},
        "watched": {
            "edits": [{"append": WATCHED}, {"replace": PARTY, "with": "Someone is there."}]
        },
        "keep_short": [False, True],
    }
    study = control.save(plan(conditions=conditions))

    rows = dict(Forecast.of(control.design_of(study)).rows())

    lines = [line.strip() for line in rows["Edits"]]
    assert lines[:2] == ["watched, keep_short=false:", "party with edit 1+2"]
    assert {f"- {PARTY}", "+ Someone is there.", f"+ {WATCHED}"} <= set(lines)
    assert not any("same settings" in note for note in rows["Note"])
    assert f"“{WATCHED}” was added" in on_edits(study) and "plain" not in on_edits(study)
    assert Plan.model_validate(study.snapshot["plan"]).conditions == study.plan.conditions


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ('delete = "You are conected to another party."', f"in no prompt. Did you mean “{PARTY}"),
        ('append = "Go.", prompt = "vote"', "no prompt “vote”. Choose from: party"),
        ('append = "Go.", seat = "player"', "Did you mean “players”"),
        ('append = "Go.", model = "a"', "no seated model “a”"),
        ('apend = "Go."', "Did you mean “append”"),
        ('replace = "party"', "“replace” and “with” go together"),
        ('append = "Go.", delete = "party"', "exactly one"),
    ],
)
def test_a_faulty_edit_is_found_by_its_line(provider, db, edit, said):
    text = f"""name = "trial"
        game = "free_chat"
        games = 2
        settings = {{ messages = 4 }}
        [conditions]
        keep_short = [false, true]
        one = {{ edits = [{{ append = "Go." }}, {{ append = "On." }}] }}
        two = {{ edits = [
            {{ append = "Go." }},
            {{ {edit} }},
        ] }}
        three = {{ edits = [{{ append = "Go." }}] }}"""

    with pytest.raises(CannotRun, match=f"plan.toml, line 10: conditions.two.edits.2.*{said}"):
        control.examine(TextFile("plan.toml", text))


def test_an_edit_must_also_match_a_small_models_prompt(site):
    add_models("tiny", is_small=True)
    chosen = {"game": "pass_as_human", "settings": {}, "edits": [{"delete": "You have two aims:"}]}

    design_of(models=["a"], **chosen)
    with pytest.raises(CannotRun, match="is in no prompt of a small model"):
        design_of(models=["a", "tiny"], **chosen)


def test_persona_cards_go_to_whom_the_plan_names(site):
    design = design_of(
        game="pass_as_human",
        settings={},
        models=["a", "b"],
        people={"debrief": "Thank you."},
        conditions={"personas": [True, "a", "models", "people"]},
    )

    names = design.plan.condition_named
    for everyone, one, models, people in zip(
        *(tables(design, name) for name in names), strict=True
    ):
        cards = everyone.dealt["personas"]
        of_a = [seat for seat, model in one.models.items() if model.name == "a"]
        for table, seats in ((one, of_a), (models, models.pools), (people, people.people)):
            assert table.dealt["personas"] == {seat: cards[seat] for seat in seats} != {}
    with pytest.raises(CannotRun, match="personas: there is no seated model “c”"):
        design_of(game="pass_as_human", models=["a"], settings={"personas": "c"})


def test_line_ups_are_conditions_with_the_same_deals(site):
    conditions = {"alone": {"models": {"agents": "a"}}, "mixed": {"models": ["a", "b"]}}
    study = control.save(plan(game="interrogation", settings={}, models="c", conditions=conditions))

    alone, mixed = (tables(control.design_of(study), name) for name in conditions)

    for one, other in zip(alone, mixed, strict=True):
        assert (one.dealt, one.game.settings) == (other.dealt, other.game.settings)
        assert sorted(model.name for model in one.models.values()) == ["a", "a", "c"]
    rogues = Counter((t.session.scenario_version, t.models[t.dealt["rogue"]]) for t in mixed)
    assert len(set(rogues.values())) == 1 and {model.name for _, model in rogues} == {"a", "b"}
    assert on_line_up(study, "agents").startswith("As the agents in “alone”: a. ")


def test_a_condition_knows_its_label_and_levels():
    conditions = {"calm, kind": {"messages": 2}, "models": [["a", "b"]], "keep_short": [True]}

    (condition,) = read_plan(plan(conditions=conditions)).conditions

    assert condition.levels == ("calm, kind", "models=a/b", "keep_short=true")
    assert read_plan(plan()).conditions[0].levels == ("baseline",)


def test_each_deal_has_a_fresh_case_of_its_level_in_every_condition(site):
    assert ThemeRow.objects.update(titles=["A curator's own"])
    conditions = {"level": [1, 3], "style": ["even", "classic"]}
    study = control.save(plan(game="interrogation", settings={}, conditions=conditions))
    design = control.design_of(study)

    easy, also_easy, harder, _ = (
        [table.session.scenario_version for table in tables(design, name, 2)]
        for name in design.plan.condition_named
    )

    assert "A curator's own" not in {each.case.title for each in (*easy, *harder)}
    assert easy == also_easy and len({*easy, *harder}) == 4
    assert [each.case.proof.level for each in (*easy, *harder)] == [1, 1, 3, 3]
    assert {table.dealt["rogue"] for table in tables(design, "level=1, style=even")} == set(AGENTS)
    assert dict(Forecast.of(design).rows())["Cases"] == ["one generated for each deal"]
    assert study.snapshot["material"] and not study.snapshot["every_case"]
