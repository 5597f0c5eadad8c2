"""Models, agents and cases that a plan brings along."""

import json
import logging

import pytest
from django.core.management import CommandError
from django.urls import reverse

from analysis.admin.games import branches
from analysis.reports.treatment_methods import on_files
from analysis.studies import control, plan_files
from analysis.studies.errors import CannotRun
from analysis.studies.models import Study
from analysis.studies.queues import QUEUE, Queues, queue_of
from providers.models import Endpoint, LanguageModel, ModelCall
from providers.selection import default_model
from rogue_common.paths import CONTENT_DIR
from scenarios.files.text import TextFile
from scenarios.models import Scenario
from scenarios.saving import duplicate
from tests.analysis.exchange.stocked import another_site, rogue
from tests.analysis.reported import enrol
from tests.analysis.studies.helpers import assert_whole, messages, plan, run
from tests.analysis.studies.test_command import study_command
from tests.support.stored_games import store_games

LAB = {"base_url": "http://localhost:8001/v1", "key_variable": "LAB_KEY", "model": "lab-model"}
MINE = {"models": ["mine"], "define": {"mine": {"agent": "mine.py:reply"}}}
AGENT = 'def reply(request):\n    return f"I am {request.seat}."\n'


def lab(**changes):
    return {"models": ["lab"], "define": {"lab": LAB | changes}}


def folder_with(folder, files=(), **changes):
    folder.mkdir(exist_ok=True)
    for name, text in {"plan.toml": plan(**changes).text, **dict(files)}.items():
        (folder / name).write_text(text, "utf-8")
    return folder / "plan.toml"


def saved(path):
    with plan_files.given(path) as file:
        return control.save(file)


def test_a_defined_model_plays_with_its_own_key_and_prices(endpoint, tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_KEY", "the-key-of-the-lab")
    site = default_model()
    own = {"base_url": site.endpoint.base_url, "parameters": {"top_p": 0.5}}
    path = folder_with(tmp_path, games=1, **lab(**own, input_price=0.1, output_price=0.3))

    study_command("run", path, "--here")

    assert_whole(Study.objects.get(), games=1, each=2)
    for call in ModelCall.objects.all():
        assert (call.model.name, call.settings["top_p"]) == ("lab--trial", 0.5) and call.cost > 0
        assert call.model.endpoint.key_variable == "LAB_KEY"
    assert default_model() == site


def test_a_defined_model_is_not_the_sites(provider, admin_client, tmp_path):
    variables = provider.environment
    key = "OPENAI_API_KEY" if "OPENAI_API_KEY" in variables else ""
    twin = {"base_url": variables["OPENAI_BASE_URL"], "key_variable": key, "model": "scripted"}
    own = Endpoint.objects.create(name="ours", base_url="http://localhost:8002/v1")
    LanguageModel.objects.create(name="lab", model_id="the-sites", endpoint=own)

    saved(folder_with(tmp_path, **lab(**twin)))

    assert LanguageModel.objects.get(name="lab").model_id == "the-sites"
    assert default_model().endpoint.study == ""
    for page in ("languagemodel_changelist", "languagemodel_add", "endpoint_changelist"):
        shown = admin_client.get(reverse(f"admin:providers_{page}")).text
        assert "ours" in shown and "lab--trial" not in shown and ">plan-" not in shown
    assert ">lab<" in (shown := str(branches.Options())) and "lab--trial" not in shown
    with pytest.raises(CannotRun, match="there is no model “lab--trial”"):
        control.examine(plan(name="other", models=["lab--trial"]))


def test_only_the_command_line_chooses_where_a_key_goes(provider, db, tmp_path):
    with pytest.raises(CannotRun, match=r"line \d+: define.lab: .* given on the command line"):
        control.save(plan(**lab()))
    assert not Endpoint.objects.exclude(study="").exists()

    saved(folder_with(tmp_path, **lab()))
    control.save(plan(**lab(), games=4))

    for change in ({"base_url": "http://localhost:8003/v1"}, {"key_variable": "SECRET_KEY"}):
        with pytest.raises(CannotRun, match="given on the command line"):
            control.save(plan(**lab(**change)))
    assert Endpoint.objects.exclude(study="").get().base_url == LAB["base_url"]


def test_an_export_hides_a_defined_address_and_its_import_is_never_called(
    db, tmp_path, admin_client
):
    path = folder_with(tmp_path, **lab(base_url="http://gpu-box:8001/our-account/v1"))
    with another_site():
        study = saved(path)
        enrol(study, store_games("free_chat", 2, models=["lab--trial"]), "baseline")
        rogue("export", tmp_path / "out")
        rogue("study", "report", "trial", "--out", tmp_path / "out")
    written = "".join(file.read_text("utf-8") for file in (tmp_path / "out").iterdir())
    assert "lab-model" in written and "gpu-box" not in written and "our-account" not in written

    rogue("import", tmp_path / "out")

    study = Study.objects.get()
    assert "lab--trial" in admin_client.get(reverse("study-report", args=["trial"])).text
    assert admin_client.get(study.get_absolute_url()).status_code == 200
    with pytest.raises(CannotRun, match="imported, and has no server"):
        control.check_reach(control.design_of(study))


def test_checking_a_changed_definition_leaves_the_stored_one(provider, db, tmp_path):
    saved(folder_with(tmp_path, **lab(temperature=0.5)))
    changed, stored = (
        folder_with(tmp_path, **lab()),
        LanguageModel.objects.filter(name="lab--trial"),
    )

    study_command("check", changed)
    assert stored.get().temperature == 0.5
    saved(changed)
    assert stored.get().temperature is None


@pytest.mark.parametrize(
    ("changes", "source", "said"),
    [
        (lab(base_url="localhost"), "", "line 10: define.lab.base_url: give a full address"),
        (lab(key_variable="sk-abc"), "", "line 11: define.lab.key_variable: give the name"),
        (lab(api_key="sk-abc"), "", "line 13: define.lab.api_key: put the key in"),
        (lab(temprature=1), "", "line 13: .*Did you mean “temperature”"),
        (lab(parameters={"model": "x"}), "", "define.lab.parameters: rogue sets these"),
        (lab() | {"models": ["default"]}, "", "define.lab: it never plays"),
        (MINE, "", "line 10: define.mine.agent: there is no file “mine.py”"),
        (MINE, "def replies(request): ...", "mine.py has no function “reply”"),
        (MINE, "import json\ndef reply(:\n", "mine.py, line 2: SyntaxError"),
        (MINE, "import json\n\njsn.loads('1')", "mine.py, line 3: NameError"),
        (MINE | {"define": {"mine": {"agent": "../a.py:f"}}}, "", "must be in the plan's folder"),
    ],
)
def test_a_mistake_is_found_by_its_line(provider, db, tmp_path, changes, source, said):
    path = folder_with(tmp_path, {"mine.py": source} if source else {}, **changes)

    with pytest.raises(CommandError, match=said):
        study_command("check", path)


def test_an_agent_that_raises_pauses_its_study_and_loses_nothing(endpoint, tmp_path):
    breaks = (
        "async def reply(request):\n"
        "    if request.messages[-1]['content'].count('Kept.'):\n"
        "        raise KeyError('no plan for this')\n"
        "    return 'Kept.'\n"
    )
    path = folder_with(tmp_path, {"mine.py": breaks}, games=1, **MINE)

    with pytest.raises(CommandError, match=r'"mine.py", line 3, in reply\n.*\nKeyError: '):
        study_command("run", path, "--here")
    (tmp_path / "mine.py").write_text(AGENT)
    with pytest.raises(CommandError, match=r"The file mine\.py was changed"):
        study_command("run", path, "--here")
    study_command("run", path, "--here", "--amend", "It was mended.")

    study = Study.objects.get()
    assert_whole(study, games=1, each=2)
    first, second = messages(study)
    assert (first.text, second.text) == ("Kept.", f"I am {second.seat}.")
    calls = ModelCall.objects.order_by("pk")
    assert [call.outcome for call in calls] == ["ok", "crash", "ok"] and not endpoint.requests
    assert json.loads(calls[0].request)["model"] == "mine.py:reply"
    assert "mine.py (" in on_files(study) and "def reply" not in str(study.snapshot)


def test_an_agent_is_given_the_schema_and_asked_again_like_a_model(endpoint, tmp_path):
    source = (
        "import json\n"
        "from tests.support.filling import fill_schema\n"
        "def reply(request):\n"
        "    if request.schema and request.messages[-2]['content'] != 'Hello.':\n"
        "        return 'Hello.'\n"
        "    filled = fill_schema(request.schema)\n"
        "    return json.dumps(filled) if request.schema else filled\n"
    )
    game = {"game": "pass_as_human", "games": 1, "settings": {"players": 3, "rounds": 1}}

    with plan_files.given(folder_with(tmp_path, {"mine.py": source}, **MINE, **game)) as file:
        study = run(file)

    assert study.status == "finished", study.paused_because
    assert not study.sessions().get().turns.exclude(fallback="").exists()
    assert set(ModelCall.objects.values_list("outcome", flat=True)) == {"ok", "bad_reply"}


def test_a_stored_study_runs_no_python(provider, db, tmp_path):
    source = f"open({str(tmp_path / 'ran')!r}, 'w').close()\n{AGENT}"
    study = saved(folder_with(tmp_path, {"mine.py": source}, **MINE))
    (tmp_path / "ran").unlink()

    with pytest.raises(CannotRun, match="only beside a plan that is given on the command line"):
        control.start(TextFile("The plan", study.source), control.Venue.SITE)
    assert not (tmp_path / "ran").exists()


def test_a_worker_without_the_same_file_leaves_the_study_to_others(provider, db, tmp_path, caplog):
    same = folder_with(tmp_path / "same", {"mine.py": AGENT}, **MINE)
    other = folder_with(tmp_path / "other", {"mine.py": f"{AGENT}# Not quite.\n"}, **MINE)
    study = saved(same)
    study.status, study.runner = "running", "workers:1"
    study.save()

    with plan_files.given(same):
        assert Queues().now() == [QUEUE, queue_of(study)]
    with plan_files.given(other), caplog.at_level(logging.WARNING):
        assert (queues := Queues()).now() == queues.now() == [QUEUE]
    assert caplog.text.count("lacks the same mine.py") == 1
    assert Queues().now() == [QUEUE]


def test_a_case_file_and_a_draft_are_played_and_not_published(provider, content, tmp_path):
    text = (CONTENT_DIR / "fixtures/scenarios/moon-flag.toml").read_text("utf-8")
    shipped = Scenario.objects.get(slug="moon-flag")
    draft, public = duplicate(shipped), set(Scenario.objects.public())
    chosen = {"game": "interrogation", "settings": {"scenario": ["case.toml", draft.slug]}}
    reworded = text.replace(shipped.title, "Our own flag")

    study = saved(folder_with(tmp_path, {"case.toml": reworded}, **chosen))

    # As any other process finds them, with no folder.
    titles = [version.case.title for version in control.design_of(study).cases["baseline"]]
    assert titles == ["Our own flag", draft.title]
    assert set(Scenario.objects.public()) == public
    assert Scenario.objects.get(slug="moon-flag").title == shipped.title
    with pytest.raises(CannotRun, match=r"case.toml, line 1: colour: there is no such key"):
        saved(folder_with(tmp_path, {"case.toml": f"colour = 1\n{text}"}, **chosen))
