"""`rogue.load`, and the observations that it gives."""

import json
import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

import rogue as notebook
from analysis.exchange.exporting import Export
from analysis.records.models import Reading
from games.models import Session, Turn
from scenarios.files.text import BadFile
from tests.analysis.exchange.stocked import AWKWARD, PLAN, rogue, stock
from tests.analysis.reported import enrol, interrogations, study_of
from tests.released.kept import EXPORT, FOLDER

OLD = FOLDER / "0.1.0" / EXPORT
SCRIPT = """
import json, sys
import rogue, rogue.measures
assert not {"pandas", "pydantic", "games"} & sys.modules.keys()
data = rogue.load(sys.argv[1])
rows = {name: len(getattr(data, name)) for name in data.tables}
game = data.sessions.query("game == 'interrogation'").session_id.iloc[0]
assert data.messages(game, "interrogator")
assert not {"django", "analysis"} & sys.modules.keys()
print(json.dumps(rows))
"""


def test_a_released_archive_loads_with_no_site(tmp_path):
    variables = {name: value for name, value in os.environ.items() if "DJANGO" not in name}
    command = [sys.executable, "-c", SCRIPT, OLD]

    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    data = notebook.load(OLD)
    assert json.loads(done.stdout) == {name: t.rows for name, t in data.manifest.tables.items()}
    assert not list(tmp_path.iterdir())
    with pytest.raises(AttributeError, match=r"0.1.0 has no observations.*rogue import"):
        data.observations  # noqa: B018


def test_every_format_gives_the_same_frames_and_the_reports_figure(db, tmp_path):
    stock()
    Reading.objects.all().delete()
    for form in ("jsonl", "csv", "parquet"):
        rogue("export", tmp_path / form / "export", "--format", form)
    zipped = shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "parquet")

    data, *others = map(notebook.load, (tmp_path / "jsonl/export", tmp_path / "csv/export", zipped))

    for other in others:
        for name in data.tables:
            pd.testing.assert_frame_equal(getattr(other, name), getattr(data, name))
    assert list(data.turns.query("kind == 'note'").data) == [{"x": text} for text in AWKWARD]
    rows = data.observations.query("measure == 'accuracy' and registered and not excluded")
    means = rows.groupby("condition").value.mean().to_dict()
    assert means == {"style=classic": 0.75, "style=even": 0.25}
    assert set(data.observations.query("measure == 'long'").subject) == {"gpt-5-2025-08-07"}
    # On PostgreSQL an export's transaction could not write one.
    assert not Reading.objects.exists()


def test_observations_say_what_is_left_out_and_keep_a_labeller_blind(db, tmp_path):
    study = stock()
    spoiled, broken, *_ = study.sessions().order_by("created_at")
    Session.objects.filter(pk=spoiled.pk).update(spoiled=True)
    Turn.objects.filter(session=broken, kind="reveal").update(data={})
    games = Session.objects.filter(study_game__study=study)

    Export(games).write(tmp_path / "all")
    Export(games, unjudged=frozenset(games.values_list("pk", flat=True))).write(tmp_path / "blind")

    rows, blind = (notebook.load(tmp_path / name) for name in ("all", "blind"))
    left_out = rows.observations.query("excluded")
    assert set(left_out.session_id) == {str(spoiled.pk), str(broken.pk)}
    assert "finished" not in set(left_out.measure)
    assert rows.observations.judge.any() and "long" in set(rows.observations.measure)
    assert not blind.observations.judge.any() and "long" not in set(blind.observations.measure)
    assert blind.measurements.empty


def test_a_seats_messages_hold_what_it_saw_and_nothing_else(db, tmp_path):
    (game,) = interrogations(1, 1)
    enrol(study_of(PLAN), [game], "style=even")
    question, answer = (game.turns.filter(kind=kind).first() for kind in ("question", "answer"))
    game.turns.filter(pk=question.pk).update(text="Where?")
    game.turns.filter(pk=answer.pk).update(
        text="Home.", private={"thinking": "Lie."}, audience=[question.seat]
    )
    other = game.seats.exclude(name__in=[question.seat, answer.seat]).first().name
    rogue("export", tmp_path)
    data = notebook.load(tmp_path)

    asker, agent, bystander = (
        data.messages(game.pk, s) for s in (question.seat, answer.seat, other)
    )

    assert {"role": "assistant", "content": "Where?"} in asker
    assert {"role": "assistant", "content": "Home."} in agent
    assert any(m["role"] == "user" and m["content"].endswith("\nHome.") for m in asker)
    assert "Home." not in str(bystander) and "Lie." not in str(asker + agent)
    with pytest.raises(ValueError, match=r"no seat 'Z'. It has: "):
        data.messages(game.pk, "Z")


def test_what_is_no_whole_export_is_refused_with_its_cause(tmp_path):
    with pytest.raises(FileNotFoundError, match="no export at"):
        notebook.load(tmp_path / "nowhere")
    with pytest.raises(BadFile, match=r"no manifest.json"):
        notebook.load(tmp_path)
    (tmp_path / "cut.zip").write_bytes(OLD.read_bytes()[:2000])
    with pytest.raises(BadFile, match="cut short"):
        notebook.load(tmp_path / "cut.zip")
    shutil.unpack_archive(OLD, tmp_path / "edited")
    (tmp_path / "edited/turns.jsonl").write_text("{}\n")
    with pytest.raises(BadFile, match=r"turns.jsonl: its checksum"):
        notebook.load(tmp_path / "edited")
