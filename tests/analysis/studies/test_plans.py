"""Reading and checking a plan, and laying out its games."""

import tomllib
from collections import Counter

import pytest

from analysis.studies import control, shipped
from analysis.studies.dealing import lay_out
from analysis.studies.design import schedule
from analysis.studies.errors import CannotRun
from analysis.studies.forecast import Forecast
from analysis.studies.plan_file import read_plan
from analysis.studies.reference import references
from rogue_games.interrogation.kit import CASE
from scenarios.files.text import TextFile
from scenarios.models import WordPair
from scenarios.saving import save_case
from scenarios.shipped import load_shipped
from tests.analysis.studies.helpers import add_models, plan

HEAD = 'name = "trial"\ngame = "free_chat"\ngames = 4\n'
FAULTS = {
    "sed = 1": "line 4: sed: there is no key “sed”. Did you mean “seed”?",
    'budget = "$5"': "line 4: budget: it must be a number with no unit",
    "budget = nan": "line 4: budget: it must be",
    'models = ["scriptd"]': "models: there is no model “scriptd”. Did you mean “scripted”?",
    "models = []": "line 4: models.all: it must have at least 1 item.",
    '[models]\nplayrs = "default"': "line 5: models.playrs: there is no kind of seat",
    '[models]\njudge = "default"': "line 5: models.judge: this key belongs at the top",
    "[settings]\nmesages = 3": "line 5: settings.mesages: there is no setting “mesages”. Did you",
    "[settings]\nmessages = 99": "line 5: settings.messages: it must be less than or equal to 50",
    "[settings]\nseed = 2": "line 5: settings.seed: this key belongs at the top",
    '[settings]\nlanguage = "../en"': "settings.language: there is no language “../en”",
    "[conditions]\nkeep_short = true": "line 4: conditions: “keep_short” must list the values",
    "[conditions]\nmessages = [2, 0]": "line 5: conditions.messages: it must be greater than",
    "[conditions]\nmessages = [2, 2]": "conditions: “messages=2” is there twice",
    "[conditions]\nlong = { mesages = 9 }": "line 5: conditions.long.mesages: there is no setting",
    "series = 3": "games: series of 3 need a multiple, such as 6",
    "series = 2": "line 4: series: only word_wolf is played in series",
    'primary = "loped"': "line 4: primary: there is no measure “loped”. Did you mean “looped”?",
    'primary = "noticed_loop"': "primary: “noticed_loop” needs a judge",
    'published = "castaways"': "published: those figures are of castaways",
    '[[hypotheses]]\ntext = "x"\n[[hypotheses]]\ntext = "y"\nmeasure = "looped"\n'
    'conditions = ["baseline", "z"]': "line 9: hypotheses.2.conditions: there is no condition “z”",
    'hypotheses = [{ text = "x", measure = "looped", trend = "falls" }]': "a trend needs a series",
    'hypotheses = [{ text = "x", trend = "falls" }]': "a comparison needs a “measure”",
    "title = “Curly”": "line 4: this is not valid TOML",
}


def test_each_fault_names_its_key_and_line_and_says_what_to_do(provider, db):
    for tail, expected in FAULTS.items():
        with pytest.raises(CannotRun) as caught:
            control.examine(TextFile("plan.toml", HEAD + tail))
        assert expected in str(caught.value)


def test_a_trend_is_refused_for_a_measure_that_has_none(provider, content):
    claim = {"text": "x", "measure": "word_leaks", "trend": "rises"}

    with pytest.raises(CannotRun, match=r"“word_leaks” has none\. These do: wolf_win_rate, "):
        control.examine(plan(game="word_wolf", series=2, settings={}, hypotheses=[claim]))


def test_listed_conditions_are_crossed_with_the_factors():
    conditions = {"plain": {}, "long": {"messages": 9}, "keep_short": [False, True]}

    read = read_plan(plan(conditions=conditions))

    assert {c.name: c.factors for c in read.conditions} == {
        "plain, keep_short=false": {"keep_short": False},
        "plain, keep_short=true": {"keep_short": True},
        "long, keep_short=false": {"messages": 9, "keep_short": False},
        "long, keep_short=true": {"messages": 9, "keep_short": True},
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_plan_saved_on_windows_reads_the_same(encoding):
    text = plan(title="Café").text
    saved = text.replace("\n", "\r\n").encode(encoding)

    assert read_plan(TextFile.from_bytes("plan.toml", saved)) == read_plan(TextFile("", text))


def test_no_condition_runs_ahead_of_another():
    read = read_plan(plan(games=20, conditions={"messages": [2, 3, 4]}))

    order = [place.condition for place in schedule(read)]

    rounds = [tuple(order[at : at + 3]) for at in range(0, 60, 3)]
    assert all(set(each) == set(read.condition_named) for each in rounds)
    assert len(set(rounds)) > 1


def tables(**changes):
    design, _ = control.examine(plan(**changes))
    return [lay_out(design, place) for place in schedule(design.plan)]


def test_every_model_is_a_wolf_equally_often_though_no_deal_comes_twice(provider, content):
    add_models("a", "b", "c", "d")

    dealt = tables(game="word_wolf", games=8, models=list("abcd"), settings={})

    def times(seats_of):
        return Counter(t.models[seat].name for t in dealt for seat in seats_of(t))

    assert times(lambda table: table.dealt["wolves"]) == dict.fromkeys("abcd", 4)
    assert len({str(table.dealt["orders"]) for table in dealt}) == 8


def test_each_agent_is_the_rogue_of_each_case_in_each_seat_before_each_interrogator(
    provider, content
):
    add_models("a", "b", "x", "y")
    models = {"agents": ["a", "b"], "interrogator": ["x", "y"]}
    settings = {"scenario": ["moon-flag", "wedding-cake"]}

    dealt = tables(game="interrogation", games=16, models=models, settings=settings)

    kinds = {
        (t.session.scenario_version, rogue, t.models[rogue], t.models["interrogator"])
        for t in dealt
        for rogue in [t.dealt["rogue"]]
    }
    assert len(kinds) == 16


def test_each_shipped_plan_is_sound_on_the_embedded_model(db):
    load_shipped()
    paths = list(shipped.plans().values())
    assert len(paths) == 8
    paths.remove(shipped.plans()["castaways_thinking"])  # This model cannot think.

    for path in paths:
        design, _ = control.examine(TextFile.read(path))
        assert design.models["default"].is_embedded


def test_the_forecast_prices_the_calls_of_each_model(provider, db):
    add_models("dear", input_price=10, output_price=10)
    add_models("free", input_price=0, output_price=0)
    design, _ = control.examine(plan(games=10, models=["dear", "free"], budget=0.01))

    forecast = Forecast.of(design)

    dear = forecast.uses[design.models["dear"]]
    assert (forecast.calls, dear.calls) == (20, 10)
    tokens = dear.prompt_tokens + dear.reply_tokens
    assert forecast.cost_of(design.models["dear"]) == pytest.approx(tokens / 100_000, rel=0.01)
    assert "it stops early, at $0.01" in dict(forecast.rows())["Budget"][0]


def test_the_forecast_gives_the_power_of_each_kind_of_claim(provider, content):
    def detects(**claims):
        wolves = {"game": "word_wolf", "games": 20, "series": 2, "settings": {}}
        design, _ = control.examine(plan(**wolves, conditions={"lessons": [True, False]}, **claims))
        return " ".join(dict(Forecast.of(design).rows())["Detects"])

    shorter = {"text": "Talk grows shorter.", "measure": "words_per_statement", "trend": "falls"}

    assert "standard deviations" not in detects(primary=["wolf_win_rate"])
    assert "1.3 standard deviations between two means" in detects(primary=["words_per_statement"])
    assert "a trend of 1.1 standard deviations" in detects(hypotheses=[shorter])


def test_a_condition_that_could_change_nothing_is_refused_or_pointed_out(provider, content):
    save_case(CASE.model_copy(update={"facts": ()}), slug="bare").publish()
    misinformed = {"scenario": ["moon-flag", "bare"], "briefing": "cover_only"}

    with pytest.raises(CannotRun, match="“bare” has no cover story"):
        control.examine(plan(game="interrogation", settings=misinformed))
    with pytest.raises(CannotRun, match="never held back"):
        control.examine(plan(game="pass_as_human", settings={"pacing": "masked"}))
    with pytest.raises(CannotRun, match="scripted has no switch"):
        control.examine(plan(game="castaways", settings={}, conditions={"thinking": [True, False]}))
    conditions = {"plain": {}, "short": {"keep_short": True}, "long": {"keep_short": False}}
    design, _ = control.examine(plan(conditions=conditions))

    (note,) = [line for line in dict(Forecast.of(design).rows())["Note"] if "same" in line]
    assert note.startswith("“plain” and “long”")


def test_a_pair_that_a_plan_fixes_keeps_its_curated_aliases(provider, db):
    WordPair.objects.create(first="couch", second="bed", first_aliases=["sofa"])
    pairs = {"pair": [["bed", "Couch"], ["tea", "coffee"]]}

    dealt = tables(game="word_wolf", games=1, settings={}, conditions=pairs)

    aliases = {word.text: word.aliases for table in dealt for word in table.game.settings.pair}
    assert aliases == {"couch": ("sofa",), "bed": (), "tea": (), "coffee": ()}


def test_every_setting_is_explained_and_its_stated_default_is_the_one_played(provider, content):
    for each in references():
        stated = "\n".join(f"{s.name} = {s.default}" for s in each.settings if s.default)
        series = {"series": 2} if each.game == "word_wolf" else {}

        left_out, spelled_out = (
            tables(game=each.game, settings=settings, **series)[0].game.settings
            for settings in ({}, tomllib.loads(stated))
        )

        assert left_out == spelled_out
        assert [s.name for s in each.settings if not (s.values and s.meaning)] == []
