"""A plan's own measures and rubrics, from their files to the report, the export and a notebook."""

import json
import re

import pytest
from django.core.management import CommandError
from django.urls import reverse

import rogue as notebook
from analysis.judges.judging import exhibit_of
from analysis.judges.own_rubrics import OwnRubric
from analysis.judges.rubrics import source_in
from analysis.records.labels import Label, Rubric
from analysis.records.models import Measurement
from analysis.records.record import record_of
from analysis.reports.report import build
from analysis.studies import control, own_measures, plan_files
from analysis.studies.errors import CannotRun
from analysis.studies.models import Study
from games.models import Origin, Seat, Session
from providers.models import ModelCall
from providers.selection import default_model
from rogue_common.pseudonyms import pseudonym
from rogue_games.interrogation.kit import CASE
from scenarios.files.text import TextFile
from scenarios.saving import save_case
from tests.analysis.exchange.stocked import PRIVATE_LINK, VISITOR, another_site, rogue
from tests.analysis.reported import enrol, interrogations
from tests.analysis.studies.helpers import add_models, assert_whole, plan, run
from tests.support.stored_games import store_games

COUNTS = '''\
from rogue.measures import Observation, measure     # counts.py, beside a plan

@measure("Questions")
def questions(record):
    """Of the messages, those that ask something."""
    for turn in record.all("message"):
        yield Observation("?" in turn.text, record.subject(turn.seat), (turn.position,))
'''
AGREEING = """\
title = "Agreeing"
turns = ["message"]
instructions = "Two people chat."

[questions.agrees]
text = "Does the speaker agree?"
"""
OWN = {"measures": ["counts.py"], "rubrics": ["agreeing.toml"], "judge": "default"}
YIELD = COUNTS.splitlines()[-1].strip()


@pytest.fixture
def folder(tmp_path):
    def write(counts=COUNTS, rubric=AGREEING, **changes):
        (tmp_path / "counts.py").write_text(counts)
        (tmp_path / "agreeing.toml").write_text(rubric)
        (tmp_path / "plan.toml").write_text(plan(**changes).text)
        return tmp_path / "plan.toml"

    return write


def planted(body):
    """A game's first message asks and its second agrees. The contrary judge always says yes."""
    last = body["messages"][-1]["content"]
    if "JUDGED" not in last:
        return "Quite so." if "Why?" in json.dumps(body["messages"]) else "Why?"
    said = json.loads(last.split("JUDGED\n")[1].splitlines()[0])["text"]
    agrees = said == "Quite so." or body["model"] == "contrary"
    return json.dumps({"reason": "", "agrees": {"quote": said, "answer": ["no", "yes"][agrees]}})


def run_given(path, **options):
    with plan_files.given(path) as file:
        return run(file, **options)


def results(study):
    report = build(Study.objects.get(pk=study.pk), "")
    return report, {each.measure: each for part in report.parts for each in part.results}


def counted(result):
    return result.overall.count, result.overall.total


def test_own_files_are_registered_counted_judged_and_exported(
    endpoint, folder, tmp_path, admin_client
):
    endpoint.respond = planted
    path = folder(**OWN, primary=["questions", "agreeing_agrees"], settings={"messages": 3})
    assert "about 12" in rogue("study", "check", path)
    assert not Rubric.objects.filter(slug="agreeing").exists() and not endpoint.requests

    study = run_given(path)

    assert_whole(study, games=2, each=3)
    assert set(study.registered["files"]) == {"counts.py", "agreeing.toml"}
    # From here on nothing may run the file.
    (tmp_path / "counts.py").write_text("raise SystemExit")
    report, found = results(study)
    assert (counted(found["questions"]), counted(found["agreeing_agrees"])) == ((2, 6), (4, 6))
    assert found["questions"].declared and not report.cautions and not report.judges
    assert "Why?" in admin_client.get(found["questions"].overall.link).text
    assert (
        "Does the speaker agree?" in admin_client.get(Label.objects.first().get_absolute_url()).text
    )
    assert 'class="panel problem"' not in admin_client.get(study.get_absolute_url()).text

    rogue("export", tmp_path / "out")
    rows = notebook.load(tmp_path / "out").observations.query("registered and not excluded")
    for name, result in found.items():
        if result.overall.total:
            assert rows[rows.measure == name].value.mean() == pytest.approx(result.overall.value)
    assert (
        rows[rows.measure == "questions"].cluster.nunique() == found["questions"].overall.clusters
    )

    add_models("contrary")
    rogue("judge", "free_chat", "--study", "trial", "--model", "contrary", "--rubric", "agreeing")
    report, found = results(study)
    (pair,) = report.judges
    assert (pair.names, pair.agreement.items) == ("scripted and contrary", 6)
    assert (pair.agreement.percent.value, pair.agreement.kappa.value) == pytest.approx((4 / 6, 0))
    assert counted(found["agreeing_agrees"]) == (4, 6)
    rogue("study", "report", "trial", "--judge", "contrary", "--format", "json", "--out", tmp_path)
    other = json.loads((tmp_path / "trial-by-contrary.json").read_text("utf-8"))
    (agrees,) = (r for r in other["parts"][0]["results"] if r["measure"] == "agreeing_agrees")
    assert agrees["overall"]["count"] == 6 and "not the study's judge" in other["cautions"][0]
    assert "judge=contrary" in agrees["overall"]["link"]
    assert "Report by contrary" in admin_client.get(study.get_absolute_url()).text
    address = reverse("study-report", args=["trial"])
    assert "How the judges agree" in admin_client.get(address, {"judge": "contrary"}).text
    assert admin_client.get(address, {"judge": "nobody"}).status_code == 400


def test_a_measure_that_raises_pauses_the_study_and_loses_nothing(endpoint, folder):
    endpoint.respond = planted
    faulty = COUNTS.replace('"?" in turn.text', '1 / ("Why" not in turn.text)')
    hypothesis = {"text": "Short asks more.", "measure": "questions"}
    hypothesis["conditions"] = ["keep_short=true", "keep_short=false"]
    asked = {"measures": "counts.py", "conditions": {"keep_short": [True, False]}, "games": 1}
    asked["hypotheses"] = [hypothesis]

    study = run_given(folder(faulty, **asked), at_once=2)

    assert study.status == "paused" and not study.games.filter(done=True).exists()
    assert re.match(r"counts.py, line 7: “questions” failed on the game", study.paused_because)
    assert "ZeroDivisionError" in study.paused_because and "in questions" in study.paused_because
    assert any("have not been counted for Questions" in each for each in results(study)[0].cautions)
    with pytest.raises(CannotRun, match="only beside a plan that is given on the command line"):
        control.start(TextFile("plan", study.source), control.Venue.SITE)
    with pytest.raises(control.NeedsAmendment, match=r"The file counts.py was changed"):
        run_given(folder(**asked))

    study = run_given(folder(**asked), amendment="It divided by zero.")

    assert_whole(study, games=2, each=2)
    report, found = results(study)
    assert len(endpoint.requests) == 4 and counted(found["questions"]) == (2, 4)
    assert "file of measures was amended" in " ".join(report.cautions)
    Measurement.objects.first().delete()
    assert "own measure" in results(study)[0].claims[0].comparisons[0].withheld


def test_a_changed_measure_keeps_the_pilot_and_counts_it_again(endpoint, folder):
    endpoint.respond = planted
    run_given(folder(measures="counts.py"), pilot=1)

    study = run_given(folder(COUNTS.replace('"?" in', '"" in'), measures="counts.py"), pilot=1)

    (part,) = build(study, "", pilot=True).parts
    assert [counted(r) for r in part.results if r.measure.startswith("questions")] == [(2, 2)]
    assert len(endpoint.requests) == 2

    with plan_files.given(folder()) as file:
        study = control.start(file, control.Venue.COMMAND)
    assert Measurement.objects.exists() and "questions" not in own_measures.of_study(study)


def test_old_games_are_measured_and_marked_as_not_pre_registered(endpoint, folder):
    endpoint.respond = planted
    old = run(plan(name="old"))
    path = folder(**OWN)
    rogue("measure", path, "--study", "old", "--dry-run")
    assert not Measurement.objects.exists() and not Label.objects.exists()

    assert "Next: rogue study report old\n" in rogue("measure", path, "--study", "old")

    report, found = results(old)
    assert counted(found["questions"]) == counted(found["agreeing_agrees"]) == (2, 4)
    assert found["questions"].heading == "Counted by counts.py (not pre-registered)"
    assert "exploratory: Questions; Agreeing: agrees." in " ".join(report.cautions)
    assert Study.objects.get().digest == old.digest


def test_a_report_that_is_given_the_plan_counts_the_games_that_the_site_played(
    db, folder, tmp_path
):
    asked = {"measures": "counts.py", "game": "interrogation", "settings": {}}
    asked["people"] = {"debrief": "Thank you."}
    counts = COUNTS.replace('"message"', '"answer"')
    path = folder(counts, **asked)
    assert "the plan's file" in rogue("study", "run", path)
    enrol(Study.objects.get(), interrogations(1, 2, people=["interrogator"]), "baseline")

    def reported(name):
        rogue("study", "report", name, "--format", "json", "--out", tmp_path)
        return (tmp_path / "trial.json").read_text("utf-8")

    folder(f"{counts}# Changed.\n", **asked)
    with pytest.raises(CommandError, match="not the file that “trial” holds"):
        reported(path)
    assert "have not been counted" in reported("trial")
    assert "have not been counted" not in reported(folder(counts, **asked))
    assert Measurement.objects.count() == 2


def test_another_plan_leaves_what_a_studys_own_file_counted_by_its_own_judge(endpoint, folder):
    endpoint.respond = planted
    by_the_judge = 'yield Observation(record.labels["agreeing"].judge == "contrary")'
    counts = COUNTS.replace(YIELD, f"if record.labels: {by_the_judge}")
    study = run_given(folder(counts, **OWN, games=1))
    add_models("contrary")
    other = folder(counts, **OWN | {"judge": "contrary"}, name="other")

    rogue("measure", other, "--study", "trial")

    assert Label.objects.filter(model__name="contrary").exists()
    assert counted(results(study)[1]["questions"]) == (0, 2)


def test_old_games_are_judged_at_the_address_that_the_plan_now_gives(endpoint, folder):
    endpoint.respond = planted
    run(plan(name="old", games=1))
    site = default_model().endpoint.base_url

    def judged_at(address):
        lab = {"lab": {"base_url": address, "model": "scripted"}}
        return folder(**OWN | {"judge": "lab"}, define=lab)

    rogue("study", "check", judged_at(f"{site}/mistyped"))
    rogue("measure", judged_at(site), "--study", "old")

    assert set(ModelCall.objects.values_list("base_url", flat=True)) == {site}
    assert Label.objects.filter(unscored="").count() == 2
    with plan_files.given(judged_at(site)) as file:
        control.save(file)
    with pytest.raises(CommandError, match="defines “lab” differently"):
        rogue("measure", judged_at(f"{site}/other"), "--study", "old")


def test_a_process_runs_only_the_files_that_its_own_plan_names(db, folder, tmp_path):
    ran = tmp_path / "ran"
    with plan_files.given(folder(measures="counts.py")) as file:
        study = control.save(file)
    unnamed = folder(f"open({str(ran)!r}, 'w').close()\n{COUNTS}")

    with plan_files.given(unnamed), pytest.raises(plan_files.NotHere):
        control.design_of(study)
    assert not ran.exists()


def test_a_guess_at_a_files_encoding_is_said(db, folder, tmp_path):
    path = folder(**OWN)
    said = "Due persone parlano del più e del meno, perché è già lunedì e la città è vuota."
    (tmp_path / "agreeing.toml").write_text(AGREEING.replace("Two people chat.", said), "cp1252")

    assert "agreeing.toml is not UTF-8" in rogue("study", "check", path)


def test_the_sites_games_are_measured_with_consent_only(db, folder, tmp_path):
    with another_site():
        kept, declined = store_games("free_chat", 2, origin=Origin.MODELS)
        Session.objects.filter(pk=declined.pk).update(consented=False)
        total = kept.turns.filter(kind="message").update(text="Well?")

        said = rogue("measure", folder(measures="counts.py"), "--origin", "models")

        assert "not pre-registered" in said and "100%" in said
        assert [each.session_id for each in Measurement.objects.all()] == [kept.pk]
        rogue("export", tmp_path / "first")
    rogue("import", tmp_path / "first")
    rogue("export", tmp_path / "second")
    rows = notebook.load(tmp_path / "second").observations.query("measure == 'questions'")
    assert rows.value.sum() == total and rows.added_later.all()


def test_a_measure_is_given_no_identifier_that_an_export_would_hide(db, folder):
    made = save_case(CASE, slug=PRIVATE_LINK, maker=VISITOR).publish()
    interrogations(1, 1, people=["interrogator"], origin=Origin.WEB, scenario_version=made)
    Seat.objects.filter(holder="person").update(visitor=VISITOR)
    labels = 'Observation(1, by={"who": record.visitor, "case": record.scenario})'
    counts = COUNTS.replace('"message"', '"reveal"').replace(YIELD, f"yield {labels}")
    path = folder(counts, measures="counts.py", game="interrogation", settings={})

    rogue("measure", path, "--origin", "web")

    ((found,),) = Measurement.objects.get().observations["questions"].values()
    assert found["by"] == {"who": pseudonym(VISITOR), "case": pseudonym(PRIVATE_LINK, "case")}


MISTAKES = [
    (YIELD, "yield (", "counts.py, line 7: SyntaxError"),
    ("turn.text", "turn.txt", "counts.py, line 7: “questions” failed on a dry run.*AttributeError"),
    (YIELD, "yield True", r"counts.py, line 7: .* as Observation\(value\), not as True"),
    (YIELD, "return 1", "counts.py, line 3: .* returned int"),
    (YIELD, "yield Observation(7)", 'line 7: .* For a number, add kind="mean"'),
    (YIELD, "yield Observation(float('nan'))", "line 7: .* not nan"),
    (YIELD, "yield Observation(1, turn.text)", r"line 7: .* record.subject\(seat\)"),
    (YIELD, "yield Observation(1, turns=turn.position)", "line 7: .* turns are positions"),
    (YIELD, "yield Observation(1, by={'condition': 1})", "line 7: .* “condition” itself"),
    (YIELD, "while True: yield Observation(1)", "line 7: .* more than 10,000"),
    ('@measure("Questions")', "@measure", "counts.py, line 3: .* needs a title"),
    ('@measure("Questions")', "", r"plan.toml, line \d+: .* with @measure, and has 0"),
    ("def questions", "def finished", "counts.py, line 3: “finished” is already a measure"),
    ('"""Of the messages, those that ask something."""', "", "line 3: .* needs a docstring"),
    ("turns =", "turn =", "agreeing.toml, line 2: .* Did you mean “turns”"),
    ('["message"]', '["mesage"]', "agreeing.toml, line 2: .* Did you mean “message”"),
    ("questions.agrees", "questions.reason", "agreeing.toml, line 5: .* is taken"),
    ('agree?"', 'agree?"\noptions = ["no", "No"]', "agreeing.toml, line 7: .* must differ"),
    ('title = "Agreeing"', "", "agreeing.toml: title: it is missing"),
]


def test_a_mistake_names_its_file_line_and_cause_before_anything_is_stored(db, folder):
    for old, new, cause in MISTAKES:
        path = folder(COUNTS.replace(old, new), AGREEING.replace(old, new), **OWN)
        with plan_files.given(path) as file, pytest.raises(CannotRun, match=cause):
            control.save(file)
    assert not Study.objects.exists() and not Rubric.objects.exclude(game="").exists()


def test_a_rubric_file_takes_no_shipped_name_and_each_wording_is_one_version(db, folder, tmp_path):
    for text in ("Two people chat.", "Two models chat.", "Two people chat."):
        with plan_files.given(
            folder(rubric=AGREEING.replace("Two people chat.", text), **OWN)
        ) as file:
            study = control.save(file)
    assert (
        study.rubric_pins == ["agreeing@1"] and Rubric.objects.filter(slug="agreeing").count() == 2
    )

    (tmp_path / "tells.toml").write_text(AGREEING)
    with pytest.raises(CommandError, match="“tells” is already a shipped rubric"):
        rogue("study", "check", folder(judge="default", rubrics="tells.toml"))


def test_an_own_rubrics_judge_reads_only_what_the_speaker_heard(db):
    (game,) = store_games("free_chat", 1)
    first, second = game.turns.filter(kind="message")[:2]
    wording = {"title": "T", "instructions": "I", "questions": {"q": {"text": "Q"}}}
    OwnRubric.model_validate(wording).unsaved("ours", "free_chat").save()

    def context():
        record = record_of(game.pk)
        item = source_in(record, "ours").items_of(record)[1]
        assert item.turns == (second.position,)
        return [line.text for line in exhibit_of(record, "ours", item).context]

    assert context() == [first.text]
    game.turns.filter(pk=first.pk).update(audience=[])
    assert context() == []


def test_a_researcher_adds_a_rubric_in_the_admin_and_a_plan_uses_it(admin_client):
    store_games("free_chat", 1)
    address = reverse("admin:analysis_rubric_add")
    form = {"title": "Mood", "slug": "mood", "game": "free_chat", "turns": "message"}
    form |= {"instructions": "A chat.", "name_1": "tone", "text_1": "Its tone?"}
    form |= {"options_1": "flat, warm, very cold"}
    for change, cause in (
        ({"slug": "tells"}, "Another rubric has this name"),
        ({"turns": "answer"}, "They have: message"),
        ({"options_1": "only"}, "at least 2"),
        ({"name_2": "tone", "text_2": "Again?"}, "a name of its own"),
        ({"name_2": "Bad name", "text_2": "Again?"}, "small letters"),
    ):
        page = admin_client.post(address, form | change).text
        assert cause in page and "Its tone?" in page

    assert admin_client.post(address, form).status_code == 302

    page = reverse("admin:analysis_rubric_change", args=[Rubric.objects.get(slug="mood").pk])
    assert "mood_tone_very_cold" in admin_client.get(page).text
    admin_client.post(page, {"title": "Mood", "instructions": "New.", "question_tone": "Tone?"})
    newest = Rubric.objects.current().get(slug="mood")
    assert (newest.version, newest.game, newest.kinds) == (2, "free_chat", ["message"])
    design, _ = control.examine(plan(judge="default", rubrics="mood", primary="mood_tone_warm"))
    assert design.rubric_pins == ["mood@2"]
    assert "mood@2" not in control.examine(plan(judge="default"))[0].rubric_pins


def test_a_declared_test_keeps_the_option_that_its_rubric_was_registered_with(
    endpoint, folder, admin_client
):
    endpoint.respond = planted
    hypothesis = {"text": "It agrees.", "measure": "agreeing_agrees"}
    asked = {"rubrics": "agreeing.toml", "judge": "default", "hypotheses": [hypothesis]}
    asked |= {"games": 1, "settings": {"messages": 3}}
    run_given(folder(**asked))

    with plan_files.given(folder(rubric=f'{AGREEING}options = ["yes", "no"]', **asked)) as file:
        study = control.save(file, "The other way round.")

    figure = build(study, "").claims[0].comparisons[0].first
    assert (figure.count, figure.total) == (2, 3)
    assert "answered “yes”" in admin_client.get(figure.link).text
