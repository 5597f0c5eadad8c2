import csv
import gc
import hashlib
import io
import json
import re
import threading
import zipfile

import pandas as pd
import pytest
from django.core.management import CommandError
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from analysis.annotation.models import Annotation
from analysis.exchange import observations, source
from analysis.exchange.exporting import Export
from analysis.exchange.tables import TABLES
from analysis.privacy import redaction
from analysis.records.labels import Label
from analysis.records.models import Measurement
from analysis.records.record import Record
from analysis.studies.models import Enrolment, Study
from games.models import Seat, Session, Status, Turn, Verdict
from providers.models import Endpoint, LanguageModel, ModelCall
from scenarios.files.formulas import guarded, unguarded
from tests.analysis.exchange.stocked import (
    AWKWARD,
    PLAN,
    PRIVATE_LINK,
    VISITOR,
    checksums,
    rogue,
    rows,
    stock,
)
from tests.analysis.reported import enrol, interrogations, study_of
from tests.support.stored_games import model_named

READERS = {
    "jsonl": lambda path: pd.read_json(path, lines=True, dtype=False),
    "csv": lambda path: pd.read_csv(path, keep_default_na=False, na_values=[""]),
    "parquet": pd.read_parquet,
}


def everything(folder):
    return "".join(file.read_text("utf-8") for file in folder.iterdir())


@pytest.mark.parametrize("form", READERS)
def test_the_tables_load_in_pandas_and_match_the_manifest(db, tmp_path, form):
    stock()

    rogue("export", tmp_path, "--format", form)

    manifest, frames = json.loads((tmp_path / "manifest.json").read_bytes()), {}
    dictionary = (tmp_path / "README.md").read_text("utf-8")
    for name, entry in manifest["tables"].items():
        frames[name] = READERS[form](tmp_path / entry["file"])
        columns = list(entry["columns"]) if entry["rows"] or form != "jsonl" else []
        assert (len(frames[name]), list(frames[name])) == (entry["rows"], columns)
        assert (
            hashlib.sha256((tmp_path / entry["file"]).read_bytes()).hexdigest() == entry["sha256"]
        )
        assert all(f"| `{column}` |" in dictionary for column in entry["columns"])
    verdicts = frames["verdicts"].query("study == 'lamp' and origin == 'study'")
    accuracy = verdicts.groupby("condition").correct.mean().to_dict()
    assert accuracy == {"style=classic": 0.75, "style=even": 0.25}
    turns = frames["turns"]
    assert len(turns) == Turn.objects.count()
    assert (
        len(turns.merge(frames["calls"], on="call_id")) == Turn.objects.exclude(call=None).count()
    )
    assert pd.to_datetime(turns.created_at).max() == Turn.objects.latest("created_at").created_at
    said = turns[turns.kind == "note"].text
    assert list(said.map(unguarded) if form == "csv" else said) == AWKWARD


def test_no_cell_of_a_csv_is_a_formula_with_commas_or_with_semicolons(db, tmp_path):
    stock()

    rogue("export", tmp_path, "--format", "csv")

    raw = (tmp_path / "turns.csv").read_bytes()
    assert raw.startswith(b"\xef\xbb\xbf")
    assert "Perché".encode() in raw
    for delimiter in ",;":
        table = csv.reader(io.StringIO(raw.decode("utf-8-sig"), newline=""), delimiter=delimiter)
        assert not [cell for row in table for cell in row if re.match(r"\s*[=+\-@]", cell)]


@given(st.text("'=+-@;\t\r\n \"a", max_size=8))
def test_the_guard_against_formulas_can_always_be_undone(text):
    assert unguarded(guarded(text)) == text


def test_odd_characters_are_exported_as_text(db, tmp_path):
    interrogations(1, 1)
    if connection.vendor == "sqlite":
        Turn.objects.filter(position=0).update(text="a\0b", data={"x": "\ud83d\0"})
    else:
        # It refuses to store them at all, so the engine has replaced them by then.
        Turn.objects.filter(position=0).update(text="a\ufffdb", data={"x": "\ufffd\ufffd"})

    for form in READERS:
        rogue("export", tmp_path / form, "--format", form)
        first = READERS[form](tmp_path / form / f"turns.{form}").iloc[0]
        assert (first.text, json.loads(first.data)) == ("a\ufffdb", {"x": "\ufffd\ufffd"})


def test_only_ended_and_consented_games_leave(db, tmp_path):
    kept, running, private = interrogations(3, 3)
    Session.objects.filter(pk=running.pk).update(status=Status.PLAYING)
    Session.objects.filter(pk=private.pk).update(consented=False)
    kept.turns.filter(kind="answer").update(fallback="timeout")

    assert "without consent: 2" in rogue("export", tmp_path)

    assert [(row["session_id"], row["fallback_count"]) for row in rows(tmp_path, "sessions")] == [
        (str(kept.pk), 2)
    ]
    assert [turn["fallback"] for turn in rows(tmp_path, "turns")].count("timeout") == 2
    assert str(running.pk) not in everything(tmp_path)
    assert str(private.pk) not in everything(tmp_path)


def test_a_fallback_model_and_a_stand_in_are_named_beside_the_seats_own_holder(db, tmp_path):
    untouched, relieved = interrogations(2, 2)
    (left,) = interrogations(1, 1, people=["interrogator"])
    own, spare = relieved.seated["interrogator"].model, model_named("spare")
    for game, kind, replaced in ((relieved, "verdict", own), (left, "question", None)):
        call = ModelCall.objects.create(
            owner=game.ledger_key, model=spare, stands_in_for=replaced, started_at=game.created_at
        )
        assert game.turns.filter(kind=kind).update(call=call)

    rogue("export", tmp_path)

    expected = {(str(game.pk), "interrogator", "spare") for game in (relieved, left)}
    for table in ("seats", "verdicts"):
        found = [(r["session_id"], r["seat"], r["substitute"]) for r in rows(tmp_path, table)]
        assert {row for row in found if row[2]} == expected
        assert (str(untouched.pk), "interrogator", None) in found


def test_a_verdict_names_the_accuseds_model_beside_the_judges(db, tmp_path):
    (game,) = interrogations(1, 1)
    game.seats.filter(name=game.verdicts.get().accused).update(model=model_named("suspect"))
    rogue("export", tmp_path)
    [verdict] = rows(tmp_path, "verdicts")
    assert verdict["accused_model"] == "suspect" != verdict["model"]


def test_no_secret_or_identifier_leaves(db, tmp_path, monkeypatch):
    study = stock()
    people = '[people]\ndebrief = "Thanks."\ncompletion_code = "PAYME1"\n'
    study.source = f"{PLAN}{people}return_url = 'https://pay.invalid/?cc=PAYME1'"
    study.snapshot = study.registered = {"plan": study.plan.model_dump(mode="json")}
    study.save()
    study.amendments.update(changes=['people: not set → {"completion_code": "PAYME1'])
    Enrolment.objects.create(
        study=study, session=study.sessions().first(), participant="prolific123", place=0
    )
    monkeypatch.setenv("SOME_KEY", "sk-from-the-environment")
    Endpoint.objects.update(key_variable="SOME_KEY")
    LanguageModel.objects.update(parameters={"api_key": "sk-typed-in-the-admin"})
    ModelCall.objects.update(
        base_url="http://stored.invalid/v1",
        request='{"api_key":"sk-typed-in-the-admin"}',
        reply="sk-from-the-environment",
    )
    Seat.objects.update(token_digest="d1ge57")

    rogue("export", tmp_path)

    written = everything(tmp_path)
    secrets = [VISITOR, PRIVATE_LINK, "PAYME1", "prolific123", "sk-from", "sk-typed", "SOME_KEY"]
    secrets += ["stored.invalid", "d1ge57", "bo@example.org", Study.objects.get().entry_token]
    secrets += Session.objects.values_list("share_token", flat=True)
    assert not [secret for secret in secrets if secret in written]
    assert "Thanks." in written


def test_a_pseudonym_is_stable_within_a_site_and_depends_on_its_key(db, tmp_path, settings):
    interrogations(2, 2, people=["interrogator"])
    Seat.objects.filter(holder="person").update(visitor=VISITOR)

    def players(name):
        rogue("export", tmp_path / name)
        return {seat["player_id"] for seat in rows(tmp_path / name, "seats")} - {""}

    first = players("first")
    assert len(first) == 1
    assert players("second") == first
    settings.SECRET_KEY = "another site's"
    assert players("third") != first


@pytest.mark.parametrize(
    ("private", "source"),
    [
        ({"thinking": "Hmm.", "thinking_source": "channel"}, "channel"),
        ({"thinking": "As 0.1.0 stored it."}, "field"),
        ({"thinking": ""}, ""),
    ],
)
def test_a_turn_says_where_its_thinking_came_from(db, tmp_path, private, source):
    stock()
    Turn.objects.update(private=private)

    rogue("export", tmp_path / "out")

    assert {turn["thinking_source"] for turn in rows(tmp_path / "out", "turns")} == {source}


def test_masking_reaches_every_copy_of_a_players_words_and_moves_no_span(db, tmp_path):
    stock()
    said = "Write\nmario.rossi@example.it or call\n+39 333 123 4567, said the keeper"
    Turn.objects.update(text=said, data={"quote": [said]}, private={"thinking": said})
    request = json.dumps({"messages": [{"content": said}]})
    ModelCall.objects.update(
        request=request, reply=request, reasoning=said, raw_reply=said, error=said
    )
    Session.objects.update(settings={"topic": said})
    Verdict.objects.update(reason=said)
    Label.objects.update(evidence={"lie": said}, reason=said)
    Measurement.objects.update(observations={"long": {"": [{"value": 1, "by": {"quote": said}}]}})
    Annotation.objects.update(note=said, position=1, start=len(said) - 6, end=len(said))

    rogue("export", tmp_path / "plain", "--unmasked")
    rogue("export", tmp_path / "masked")

    for detail in ("mario", "333 123"):
        assert detail in everything(tmp_path / "plain")
        assert detail not in everything(tmp_path / "masked")
    text, span = rows(tmp_path / "masked", "turns")[1]["text"], Annotation.objects.first()
    assert text[span.start : span.end] == "keeper"
    prompt = json.loads(rows(tmp_path / "masked", "calls")[0]["request"])
    assert prompt["messages"][0]["content"] == text


def test_filters_choose_the_games_and_only_what_they_need(db, tmp_path):
    stock()

    rogue("export", tmp_path / "a", "--study", "lamp", "--condition", "style=classic")
    rogue("export", tmp_path / "b", "--game", "castaways", "--game", "free_chat")
    said = rogue("export", tmp_path / "c", "--until", "2000-01-01")

    assert [row["condition"] for row in rows(tmp_path / "a", "sessions")] == ["style=classic"] * 4
    assert [row["scenario_id"] for row in rows(tmp_path / "a", "scenarios")] == [
        "a-lampada",
        "lamp",
    ]
    assert {row["game"] for row in rows(tmp_path / "b", "turns")} == {"castaways", "free_chat"}
    assert rows(tmp_path / "b", "studies") == []
    assert "No game was exported" in said
    with pytest.raises(CommandError, match=r"no study “lamb”. There are: lamp"):
        rogue("export", tmp_path / "d", "--study", "lamb")
    with pytest.raises(CommandError, match="is not empty"):
        rogue("export", tmp_path / "a")


def test_small_batches_lose_no_row(db, tmp_path, monkeypatch):
    stock()
    rogue("export", tmp_path / "whole")
    for name in ("GAMES_AT_ONCE", "ROWS_AT_ONCE", "BATCH_ROWS"):
        monkeypatch.setattr(source, name, 3)

    rogue("export", tmp_path / "pieces")

    for table in TABLES:
        whole, pieces = (rows(tmp_path / name, table.name) for name in ("whole", "pieces"))
        assert sorted(map(str, pieces)) == sorted(map(str, whole))


def test_100000_turns_all_arrive(db, tmp_path):
    interrogations(313, 313)
    others = "session_id, seat, text, data, private, audience, fallback, act_id, created_at"
    with connection.cursor() as cursor:
        while (stored := Turn.objects.count()) < 100_000:
            cursor.execute(
                f"INSERT INTO games_turn (position, key, kind, {others}) "
                f"SELECT position + {stored}, '#{stored}/' || position, 'note', {others} "
                "FROM games_turn"
            )
        # Autovacuum cannot see these uncommitted rows, and would leave plans made for empty tables.
        cursor.execute("ANALYZE")

    rogue("export", tmp_path)

    listed = json.loads((tmp_path / "manifest.json").read_bytes())["tables"]["turns"]
    written = (tmp_path / listed["file"]).read_bytes()
    assert written.count(b"\n") == listed["rows"] == stored
    assert hashlib.sha256(written).hexdigest() == listed["sha256"]


def test_observations_hold_one_batch_of_games_in_memory(db, monkeypatch):
    games = [game.pk for game in interrogations(3, 6)]
    monkeypatch.setattr(observations, "GAMES_AT_ONCE", 2)
    rows = observations.ObservationRows(redaction(), set()).of(games)

    next(row for row in rows if row[0] == str(games[-1]))

    gc.collect()
    held = {each.id for each in gc.get_objects() if type(each) is Record}
    assert {games[-1]} <= held & {*games} <= {*games[-2:]}


def test_an_export_that_fails_leaves_no_manifest(db, tmp_path):
    interrogations(1, 1)
    (tmp_path / "models.jsonl").mkdir()

    with pytest.raises(OSError, match=r"models.jsonl"):
        Export(Session.objects.all()).write(tmp_path)

    assert (tmp_path / "turns.jsonl").exists()
    assert not (tmp_path / "manifest.json").exists()


def test_games_go_on_during_an_export_and_do_not_show_in_it(transactional_db, tmp_path):
    study = study_of(PLAN)
    enrol(study, interrogations(1, 2), "style=even")
    rogue("export", tmp_path / "before")

    def carry_on():
        Verdict.objects.all().delete()
        enrol(study, interrogations(1, 1), "style=even")
        connection.close()

    pieces = Export(Session.objects.all()).zipped()
    first = next(pieces)
    (player := threading.Thread(target=carry_on)).start()
    player.join()
    zipfile.ZipFile(io.BytesIO(b"".join([first, *pieces]))).extractall(tmp_path / "during")

    assert (Session.objects.count(), Verdict.objects.count()) == (3, 1)
    assert checksums(tmp_path / "during") == checksums(tmp_path / "before")
