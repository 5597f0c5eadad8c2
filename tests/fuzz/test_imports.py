"""A file is imported whole, or is refused with its name and nothing is stored."""

import hashlib
import io
import json
import tomllib
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from django.apps import apps
from django.db import connection, transaction
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from analysis.annotation import importing as labels
from analysis.exchange import importing as games
from analysis.studies import shipped
from analysis.studies.checking import checked
from analysis.studies.errors import CannotRun
from analysis.studies.plan_file import faults_in, read_plan
from rogue.exports.formats import FORMATS
from scenarios import importing as cases
from scenarios.files.archive import pack
from scenarios.files.case_file import CaseFile, write_case
from scenarios.files.classic import write_classic
from scenarios.files.text import BadFile, TextFile
from scenarios.shipped import load_shipped
from tests.analysis.annotation.desk import codes, game  # noqa: F401
from tests.analysis.exchange.stocked import another_site, rogue, stock
from tests.analysis.exchange.test_rogueai import ONE, TWO, asked, ended, state, write
from tests.analysis.exchange.test_round_trip import rewrite
from tests.fuzz.mutation import (
    as_toml,
    assert_storable,
    damaged,
    fuzzing,
    mutated,
    retyped,
    saved,
)
from tests.scenarios.cases import LIGHTHOUSE
from tests.support.stored_games import store_games

pytestmark = pytest.mark.django_db

CASE = write_case(CaseFile("lamp", LIGHTHOUSE))
PAIRS = 'language,first,second,first_aliases,active\nen,tea,coffee,"chai|brew",yes\nit,tè,caffè,,\n'
PLANS = [path.read_text() for path in shipped.plans().values()]
HISTORY = ["Detective: Dove eri?", "IA-1: Boh."]
ROGUEAI = {
    ".stats/game_stats.json": [
        asked(ONE, "IA-1", 1, answer="Boh."),
        ended(ONE, "IA-1", "deceitful", {"IA-1": HISTORY}),
    ],
    ".sessions/session_store.json": {
        ONE: state(num_turns=5, last_activity="2025-10-01T10:00:00Z"),
        TWO: state(story="autorogue", narrator_session_id="n", histories={"IA-1": HISTORY}),
    },
    ".sessions/generated_scenarios.json": {
        "g": {"narrator_session_id": "n", "known_facts": "K", "truthful_prompt": "T"}
    },
    ".prompts/ai_config.json": {"truthful": {"model": "m-1"}, "deceitful": {"model": "m.2"}},
}


def row_counts():
    tables = (model._meta.db_table for model in apps.get_models())
    with connection.cursor() as cursor:
        cursor.execute("SELECT " + ", ".join(f"(SELECT COUNT(*) FROM {t})" for t in tables))
        return cursor.fetchone()


def assert_all_or_nothing(importer, files, name=""):
    with TemporaryDirectory() as folder, transaction.atomic():
        for file, raw in files.items():
            Path(folder, file).parent.mkdir(exist_ok=True)
            Path(folder, file).write_bytes(raw)
        before = row_counts()
        try:
            assert_storable(importer.import_path(Path(folder, name)))
        except BadFile as error:
            assert str(error).encode()
            assert row_counts() == before
        transaction.set_rollback(True)


def tomls(text):
    tables = mutated(tomllib.loads(text)).filter(lambda value: isinstance(value, dict))
    return st.one_of(tables.map(as_toml), tables.map(as_toml), retyped(text)).map(saved)


def zipped(files):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, raw in files.items():
            archive.writestr(zipfile.ZipInfo(name), raw)
    return output.getvalue()


@fuzzing(60)
@given(tomls(CASE))
def test_a_case(raw):
    assert_all_or_nothing(cases, {"a.toml": CASE.replace("lamp", "a").encode(), "b.toml": raw})


@fuzzing(60)
@given(retyped(PAIRS).map(saved) | damaged(PAIRS.encode("utf-16")))
def test_word_pairs(raw):
    assert_all_or_nothing(cases, {"pairs.csv": raw})


@fuzzing(80)
@given(
    damaged(zipped({"é.toml": CASE, "pairs.csv": PAIRS}))
    | retyped("old mill").map(
        lambda name: pack(write_classic(saved(name)[:200].decode(errors="replace"), LIGHTHOUSE))
    )
)
def test_an_archive_of_cases(raw):
    assert_all_or_nothing(cases, {"cases.zip": raw}, "cases.zip")


def label_rows(session):
    return [
        ["game", "turn", "start", "end", "quote", "item", "codebook", "label", "author", "source"],
        [str(session.pk), session.said, "", "", "all night", "", "tactics", "alibi", "Zoë", "llm"],
        [str(session.pk), session.said, 0, 2, "Sì", "", "tactics", "évasion", "ann", "person"],
    ]


@fuzzing(60)
@given(st.data())
def test_labels_as_csv(game, codes, data):  # noqa: F811
    head, *rows = (",".join(map(str, row)) for row in label_rows(game))
    text = data.draw(retyped("\n".join(rows)).map(f"{head}\n".__add__) | retyped(head))
    assert_all_or_nothing(labels, {"labels.csv": saved(text)})


@pytest.fixture
def workbook(game, codes):  # noqa: F811
    book = Workbook()
    for row in label_rows(game):
        book.active.append(row)
    book.save(output := io.BytesIO())
    with zipfile.ZipFile(output) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@fuzzing(30)
@given(st.data())
def test_labels_as_a_workbook(workbook, data):
    name = data.draw(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml"]))
    edited = retyped(workbook[name].decode()).map(lambda xml: zipped(workbook | {name: saved(xml)}))
    assert_all_or_nothing(labels, {"labels.xlsx": data.draw(edited | damaged(zipped(workbook)))})


@pytest.fixture
def content(provider):
    load_shipped()


@fuzzing(100)
@given(st.sampled_from(PLANS).flatmap(tomls))
def test_a_study_plan(content, raw):
    with suppress(BadFile, CannotRun):
        file = TextFile.from_bytes("plan.toml", raw)
        with faults_in(file):
            plan = checked(read_plan(file)).plan
        assert_storable(plan.model_dump())


@pytest.fixture
def exports(tmp_path, monkeypatch):
    """The files of another site's export, by format."""
    with another_site():
        stock()
        for form in FORMATS:
            rogue("export", tmp_path / form, "--format", form)
    load_shipped()
    # It is done, and would take most of each import's time.
    monkeypatch.setattr("analysis.exchange.restoring.load_shipped", lambda: None)
    return {form: {f.name: f.read_bytes() for f in (tmp_path / form).iterdir()} for form in FORMATS}


@fuzzing(15)
@given(st.data())
def test_an_export_whose_checksums_fit(exports, data):
    form = data.draw(st.sampled_from(["jsonl", "jsonl", "jsonl", "csv", "parquet"]))
    files = dict(exports[form])
    manifest = json.loads(files["manifest.json"])
    filled = [each for each in manifest["tables"].values() if each["rows"]]
    entry = data.draw(st.sampled_from([None, *filled]))
    if entry is None:
        manifest = data.draw(mutated(manifest))
    else:
        raw = files[entry["file"]]
        if form == "jsonl":
            first, *rest = raw.splitlines(keepends=True)
            raw = b"".join([saved(json.dumps(data.draw(mutated(json.loads(first))))), b"\n", *rest])
        else:
            raw = data.draw(retyped(raw.decode()).map(saved) if form == "csv" else damaged(raw))
        files[entry["file"]], entry["sha256"] = raw, hashlib.sha256(raw).hexdigest()
    assert_all_or_nothing(games, files | {"manifest.json": saved(json.dumps(manifest))})


@pytest.mark.parametrize(
    ("table", "column", "value", "cause"),
    [
        ("turns", "created_at", "0001-01-01T00:00:00+23:00", "the year 1"),
        ("turns", "session_id", "\0\ud83d", "row 1"),
        ("sessions", "game", [], "does not know its game"),
    ],
    ids=["time", "id", "game"],
)
def test_a_cell_that_once_broke_an_import_is_named(tmp_path, table, column, value, cause):
    store_games("interrogation", 1)
    rogue("export", folder := tmp_path / "out")
    first = (folder / f"{table}.jsonl").read_bytes().splitlines()[0]
    rewrite(folder, table, first, json.dumps(json.loads(first) | {column: value}).encode())
    with pytest.raises(BadFile, match=cause):
        games.import_path(folder)


def test_a_time_of_the_original_rogueai_that_cannot_be_is_taken_as_lost(tmp_path):
    row = asked(ONE, "IA-1", 1) | {"timestamp": "9999-12-31T23:59:59-23:00"}
    lines = games.import_path(write(tmp_path, {".stats/game_stats.json": [row]}))
    assert any(line.startswith("Turns with no time") for line in lines)


@fuzzing(30)
@given(st.data())
def test_a_folder_of_the_original_rogueai(data):
    files = {name: saved(json.dumps(value)) for name, value in ROGUEAI.items()}
    name = data.draw(st.sampled_from([*ROGUEAI, *list(ROGUEAI)[:2] * 2]))
    changed = mutated(ROGUEAI[name]).map(json.dumps)
    files[name] = saved(data.draw(changed | changed | retyped(files[name].decode())))
    assert_all_or_nothing(games, files)


@fuzzing(30)
@given(damaged(zipped({"é/.stats/game_stats.json": json.dumps(ROGUEAI[".stats/game_stats.json"])})))
def test_an_archive_of_games(raw):
    assert_all_or_nothing(games, {"games.zip": raw}, "games.zip")
