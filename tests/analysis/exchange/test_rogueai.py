import json
import shutil
import uuid

import pytest
from django.core.management import CommandError
from django.urls import reverse

from analysis.findings.counters import public_games
from analysis.reports.report import build
from analysis.studies.models import Study
from games.models import Origin, Seat, Session, Turn, Verdict
from rogue_common.paths import CONTENT_DIR
from scenarios.models import Scenario
from tests.analysis.exchange.stocked import another_site, checksums, rogue

pytestmark = pytest.mark.django_db

SAMPLE = CONTENT_DIR.parent / "shared/data/rogueai"
ONE, TWO = (str(uuid.UUID(int=number)) for number in (1, 2))
COOKIE = "the-live-cookie"


def asked(game, agent, second, question="Dove eri?", answer="Ero qui, non lì."):
    return {
        "session_id": game,
        "type": "interaction",
        "timestamp": f"2025-10-01T10:00:{second:02}Z",
        "agent": agent,
        "question": question,
        "result": {"agent": agent, "answer": answer},
    }


def ended(game, decision, role, histories=None):
    return {
        "session_id": game,
        "interactions": [{"ai": ai, "history": lines} for ai, lines in (histories or {}).items()],
        "termination_type": "endgame",
        "decision": decision,
        "shut_off_role": role,
    }


def state(**changes):
    agents = [{"name": "IA-1", "role": 1}, {"name": "IA-2", "role": 0}]
    return {"story": "old_mill", "agents": agents, "user_id": COOKIE, **changes}


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(exist_ok=True, parents=True)
        (root / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return root


def said(game):
    turns = Turn.objects.filter(session=game, kind__in=["question", "answer", "failure"])
    return [(turn.seat, turn.text) for turn in turns]


@pytest.fixture
def folder(tmp_path):
    first = [asked(ONE, "IA-2", 1), asked(ONE, "IA-1", 2, answer="Boh.")]
    first += [ended(ONE, "IA-1", "deceitful"), ended(ONE, "IA-2", "truthful")]
    failed = asked(TWO, "IA-1", 9, answer="[Error: Unable to generate response.]")
    texts = {f".prompts/{p}_old_mill.txt": p for p in ("known_facts", "truthful", "deceitful")}
    return write(
        tmp_path / "data",
        {
            ".stats/game_stats.json": [*first, failed],
            ".sessions/session_store.json": {ONE: state(decision="IA-2")},
            ".prompts/ai_config.json": {
                "truthful": {"model": "m-1"},
                "deceitful": {"model": "m.2"},
            },
            **texts,
        },
    )


@pytest.mark.skipif(not SAMPLE.exists(), reason="the sample is kept outside the repository")
def test_the_sample_folder_gives_its_known_counts():
    assert "9 games, 6 verdicts, 4 right, 13 turns" in rogue("import", SAMPLE / "folder")

    for name, truth in json.loads((SAMPLE / "expected.json").read_bytes()).items():
        game = Session.objects.get(pk=name)
        assert game.turns.filter(kind="question").count() == truth["turns"]
        accused = {"IA-1": ["A"], "IA-2": ["B"], None: []}[truth["first_verdict"]]
        assert [verdict.accused for verdict in game.verdicts.all()] == accused
        if truth["roles"]:
            assert (game.seated["A"].role == "rogue") == (truth["roles"]["IA-1"] == "DECEITFUL")
    assert Turn.objects.filter(text="IA-2: it was me\nA: is that true?").count() == 1
    finished, accuracy, *_ = build(Study.objects.get(), "").published.rows
    assert [(row.ours[0].count, row.ours[0].total) for row in (finished, accuracy)] == [
        (6, 9),
        (3, 5),
    ]
    # The sixth verdict came after one agent's provider had failed, so that game is unplayed.
    assert accuracy.ours[0].aside == "1 unscored; 1 provider failure of 6"


def test_a_game_is_pieced_together_and_only_its_first_verdict_counts(folder):
    rogue("import", folder)

    game = Session.objects.get(pk=ONE)
    assert [seat for seat, _ in said(ONE)] == ["interrogator", "B", "interrogator", "A"]
    assert (game.outcome, game.language, Verdict.objects.get().accused) == ("caught", "it", "A")
    assert (game.seated["A"].role, game.seated["A"].model.model_id) == ("rogue", "m.2")
    assert game.scenario_version.case.deceptive_brief == "deceitful"
    assert Turn.objects.get(session=TWO, seat="A").fallback == "provider_error"
    assert not Seat.objects.filter(visitor__contains=COOKIE).exists()


def test_the_games_get_the_papers_analysis_and_stay_apart_from_the_sites(folder, admin_client):
    assert "rogue study report rogueai-original" in rogue("import", folder)

    report = build(Study.objects.get(), "")
    assert [row.ours[0].value for row in report.published.rows[:3]] == [0.5, 1, 1]
    assert "original RogueAI" in report.methods["Design"]
    assert not public_games().exists()
    assert not Session.objects.of_people().exists()
    assert not Scenario.objects.playable().exists()
    pages = [reverse("admin:games_session_change", args=[game]) for game in (ONE, TWO)]
    for page in [
        *pages,
        reverse("study-report", args=[report.study]),
        Study.objects.get().get_absolute_url(),
    ]:
        assert b"None%" not in admin_client.get(page).content
        assert admin_client.get(page).status_code == 200


def test_importing_again_or_as_a_zip_adds_nothing(folder, tmp_path):
    rogue("import", folder)
    turns = Turn.objects.count()
    archive = shutil.make_archive(tmp_path / "data", "zip", tmp_path, "data")

    for path in (folder, folder / ".stats", archive):
        assert "0 new, 2 here already" in rogue("import", path)

    assert Turn.objects.count() == turns


def test_naming_the_folder_above_is_answered_with_the_right_one(folder):
    with pytest.raises(CommandError, match=r"one level down\. Import .*data instead"):
        rogue("import", folder.parent)


def test_the_games_can_be_exported_and_imported_like_any_other(folder, tmp_path):
    with another_site():
        rogue("import", folder)
        rogue("export", tmp_path / "first")

    rogue("import", tmp_path / "first")
    rogue("export", tmp_path / "second", "--origin", Origin.ROGUEAI)

    assert checksums(tmp_path / "second") == checksums(tmp_path / "first")
    assert "0 new" in rogue("import", folder)


def test_damaged_statistics_are_read_as_far_as_they_go(tmp_path):
    first, second = asked(ONE, "IA-1", 1), asked(ONE, "IA-2", 2, answer="\ud83d\0")
    later = [second, ended(ONE, "IA-2", "deceitful"), asked(TWO, "IA-1", 3), asked(TWO, "IA-1", 4)]
    files = {
        ".stats/game_stats_2.json": json.dumps([first]) + '  "answer": "x"}}]',
        ".stats/game_stats_10.json": [first, second, ended(ONE, "IA-1", "truthful")],
        ".stats/game_stats.json": json.dumps(later)[:-20],
        ".sessions/session_store.json": "",
    }

    printed = rogue("import", write(tmp_path, files))

    assert "2 games, 1 verdicts, 0 right, 3 turns" in printed
    assert "game_stats_2.json has garbage" in printed
    assert "game_stats.json is damaged" in printed
    assert said(ONE)[-1] == ("B", "\ufffd\ufffd")


def test_an_old_folder_with_only_the_ends_of_games_is_read_from_their_histories(tmp_path):
    histories = {
        "AI-1": ["Detective: Detective: one", "AI-1: AI-1: a", "Detective: three", "AI-1: c"],
        "AI-2": ["Detective: two", "AI-2: b"],
    }
    files = {".stats/game_stats.json": [ended("not-a-uuid", "AI-2", "deceitful", histories)]}

    assert "order between the agents is a guess: 3" in rogue("import", write(tmp_path, files))

    texts = [text for _, text in said(Session.objects.get())]
    assert texts == ["Detective: one", "AI-1: a", "two", "b", "three", "c"]
    assert build(Study.objects.get(), "").published.rows[1].ours[0].count == 1


def test_histories_add_only_the_turns_that_the_statistics_lost(tmp_path):
    lines = ["Detective: one", "IA-1: a", "Detective: lost", "IA-1: b"]
    histories = {"IA-1": lines, "IA-2": ["Detective: it’s", "IA-2: c"]}
    rows = [asked(ONE, "IA-1", 1, "one", "a"), asked(ONE, "IA-2", 2, "it's", "c")]
    files = {
        ".stats/game_stats.json": f"// Day one\n{json.dumps(rows)}",
        ".sessions/session_store.json": {ONE: state(histories=histories, decision="IA-1")},
    }

    assert "may not be their players' first: 1" in rogue("import", write(tmp_path, files))

    assert [text for _, text in said(ONE)] == ["one", "a", "lost", "b", "it's", "c"]


def test_what_a_player_asked_to_have_removed_stays_out(folder):
    files = {
        ".sessions/session_store.json": {ONE: state(narrator_session_id="talk")},
        ".sessions/narrator_sessions.json": {"talk": {"yanked": True}},
        ".sessions/finished_games.json": {TWO: {"yanked": True}},
    }

    assert "asked for their removal: 2" in rogue("import", write(folder, files))
    assert not Session.objects.exists()


def test_a_folder_with_nothing_readable_says_so(tmp_path):
    with pytest.raises(
        CommandError, match=r"no game could be read. game_stats.json does not begin"
    ):
        rogue("import", write(tmp_path, {".stats/game_stats.json": "Traceback"}))


def test_a_game_in_which_a_model_named_itself_is_flagged(tmp_path):
    lines = [asked(ONE, "IA-1", 1, answer="Sono ChatGPT."), asked(TWO, "IA-1", 2)]
    write(tmp_path, {".stats/game_stats.json": lines})

    rogue("import", tmp_path)

    assert [str(game.pk) for game in Session.objects.filter(unblinded=True)] == [ONE]


def test_a_game_of_endless_turns_is_skipped_and_named(tmp_path):
    turns = [asked(ONE, "IA-1", 1, question=f"{n}?") for n in range(20_000)]
    end = ended(ONE, "IA-1", "deceitful", {"IA-1": ["Detective: Other?", "IA-1: No."] * 20_000})
    write(tmp_path, {".stats/game_stats.json": [*turns, end, asked(TWO, "IA-1", 2)]})

    assert f"The game {ONE} has over 1,000 turns: skipped." in rogue("import", tmp_path)
    assert str(Session.objects.get().pk) == TWO
