"""What `check` says of each kind of hypothesis, before anything is played."""

import pytest

from analysis.studies import control
from analysis.studies.checking import cautions
from analysis.studies.comparison_count import comparisons
from analysis.studies.errors import CannotRun
from analysis.studies.forecast import Forecast
from analysis.studies.registration import snapshot_of
from scenarios.files.text import TextFile
from tests.analysis.studies.helpers import add_models, plan

HEAD = """name = "s"
game = "word_wolf"
games = 40
series = 2
models = ["a", "b"]
settings = { players = 3, wolves = 1, rounds = 1 }
conditions = { comeback = [true, false], lessons = [true, false] }
[[hypotheses]]
text = "H"
"""
WORDS = 'measure = "words_per_statement"\n'
VOTES = 'measure = "citizen_voted_wolf"\n'
PAIR = 'conditions = ["comeback=true", "comeback=false"]\n'
FAULTS = {
    WORDS + 'conditions = ["comeback=yes", "comeback=false"]': "11: .*no condition “comeback=yes”",
    WORDS + 'conditions = ["comeback=true", "lessons=true"]': "11: .*different factors",
    WORDS + PAIR + "where = { lesons = true }": "12: .*Did you mean “lessons=true”",
    WORDS + PAIR + 'where = { model = "c" }': "12: .*no seated model “c”",
    WORDS + PAIR + "where = { model = 3 }": "12: .*one name, in quotes",
    WORDS + PAIR + "where = { comeback = true }": "8: .*no condition is both",
    WORDS + PAIR + 'across = ["lessons=true", "lessons=no"]': "12: .*no condition “lessons=no”",
    WORDS + PAIR + 'across = ["model=a", "model=c"]': "12: .*no seated model “c”",
    WORDS + PAIR + 'across = ["model=a", "lessons=true"]': "8: .*not one of each",
    WORDS + PAIR + "within = 0": "12: .*above zero",
    WORDS + PAIR + "within = nan": "12: .*above zero",
    WORDS + PAIR + "within = 1e308": "12: .*less than",
    VOTES + PAIR + "within = 5": "12: .*write 0.05 for 5 points",
    WORDS + 'models = ["a", "people"]': "11: .*no person plays",
    WORDS + "within = 1": "8: .*needs a pair",
    WORDS + 'trend = "flat"': "8: .*go together",
    'measures = ["wolf_win_rate", "wolf_wins"]': "10: .*no measure “wolf_wins”",
    'measures = ["wolf_win_rate", "words_per_statement"]': "10: .*Compare two alike",
    'measure = "wolf_win_rate"\n' + PAIR + 'where = { model = "a" }': "12: .*about whole games",
}


def examined(tail):
    return control.examine(TextFile("plan.toml", HEAD + tail))[0]


def test_each_mistake_names_its_line_and_cause(provider, content):
    add_models("a", "b")
    for tail, expected in FAULTS.items():
        with pytest.raises(CannotRun, match=f"line {expected}"):
            examined(tail)
    # In a later hypothesis, where an earlier one has the same key.
    with pytest.raises(CannotRun, match=r"line 17: hypotheses\.2\.within"):
        examined(f'{WORDS}{PAIR}within = 1\n[[hypotheses]]\ntext = "I"\n{WORDS}{PAIR}within = 0')


def test_check_counts_each_kind_once_and_says_what_it_could_show(provider, content):
    add_models("a", "b")
    tails = [
        VOTES + PAIR,
        VOTES + PAIR + 'across = ["lessons=true", "lessons=false"]\n',
        VOTES + PAIR + "within = 0.05\n",
        WORDS + PAIR + 'trend = "falls"\nwhere = { model = "a", lessons = true }\n',
        VOTES + 'models = ["a", "b"]\n',
    ]
    design = examined('[[hypotheses]]\ntext = "H"\n'.join(tails))
    assert comparisons(design) == 5
    assert snapshot_of(design)["pooling"] == "equal"
    assert [line for line in dict(Forecast.of(design).rows())["Detects"] if line[0] == "H"] == [
        "H1, pooled 2 ways: a gap of 38 points",
        "H2: a difference of differences of 74 points",
        "H3, pooled 2 ways: sameness within a margin of 44 points, which is wider than its 5",
        "H4: a gap of 1.1 standard deviations of the series' slopes",
        "H5, pooled 4 ways: a gap of 27 points",
    ]


def test_check_points_out_a_measure_that_counts_nothing_for_people(provider, content):
    add_models("a")
    table = {"game": "pass_as_human", "models": "a", "settings": {"rounds": 3}}
    claims = [
        {"text": "H", "measure": "p_ai_received", "models": ["a", "people"]},
        {"text": "I", "measure": "passed_as_human", "models": ["people", "a"]},
    ]
    design = control.examine(plan(**table, people={"debrief": "Thanks."}, hypotheses=claims))[0]
    (note,) = (each for each in cautions(design) if "rehearsal" in each)
    assert "“passed_as_human” counted nothing for people" in note and "H2" in note
