import hashlib
import json
import zipfile

import pytest
from django.apps import apps
from django.core.management import CommandError

from analysis.annotation.models import Annotation
from analysis.exchange.exporting import Export
from analysis.exchange.schema import GameTable
from analysis.exchange.tables import LEFT_OUT, TABLES
from analysis.records.labels import Label, Rubric
from analysis.records.record import GENERATED, records
from analysis.reports.report import build
from analysis.reports.writing import as_json
from analysis.studies.models import Study, StudyStatus
from games.models import Origin, Seat, Session, Turn
from participants.models import ConsentForm
from providers.models import Endpoint, LanguageModel
from rogue_common.paths import CONTENT_DIR
from rogue_games.interrogation.kit import CASE
from scenarios.fresh import fresh_version
from scenarios.models import Scenario
from scenarios.saving import save_case
from tests.analysis.exchange.stocked import AWKWARD, PLAN, another_site, checksums, rogue, stock
from tests.analysis.reported import enrol, interrogations, study_of

pytestmark = pytest.mark.django_db


def report():
    return json.loads(as_json(build(Study.objects.get(), "http://site"))) | {"written_at": ""}


def counts():
    return {table.name: table.model.objects.count() for table in TABLES}


@pytest.fixture
def small(tmp_path):
    """The export of another site's two games."""
    with another_site():
        version = save_case(CASE, slug="lamp").publish()
        enrol(study_of(PLAN), interrogations(1, 2, scenario_version=version), "style=even")
        rogue("export", tmp_path / "small")
    return tmp_path / "small"


def rewrite(folder, table, old, new):
    """As a faulty program would: the checksum fits."""
    file, manifest = folder / f"{table}.jsonl", json.loads((folder / "manifest.json").read_bytes())
    assert old in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old, new, 1))
    manifest["tables"][table]["sha256"] = hashlib.sha256(file.read_bytes()).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(manifest))


def test_every_model_and_field_is_exported_or_left_out_on_purpose():
    ours = [app for app in apps.get_app_configs() if app.path == str(CONTENT_DIR / app.name)]
    models = {model for app in ours for model in app.get_models() if not model._meta.proxy}
    assert Session in models
    assert not {
        model._meta.label
        for model in models - {table.model for table in TABLES}
        if not {model._meta.label, model._meta.app_label} & LEFT_OUT.keys()
    }
    for table in TABLES:
        named = {column.field for column in table.columns if not column.derived}
        named |= {*table.left_out, *table.fixed}
        if isinstance(table, GameTable):
            named |= {"game", "origin"} if table.model is Session else set()
        fields = [field for field in table.model._meta.fields if not field.auto_created]
        named |= {"id"} if table.model is Session else set()
        assert not [str(field) for field in fields if not {field.name, field.attname} & named]


@pytest.mark.parametrize("form", ["jsonl", "csv", "parquet"])
def test_an_export_comes_back_whole_on_an_empty_site(tmp_path, form):
    with another_site():
        stock()
        rogue("export", tmp_path / "first", "--format", form)
        figures = report()
    assert not Session.objects.exists()

    rogue("import", tmp_path / "first")
    rogue("export", tmp_path / "second", "--format", form)

    tables = json.loads((tmp_path / "first/manifest.json").read_bytes())["tables"]
    assert not [table.name for table in TABLES if not tables[table.name]["rows"]]
    assert checksums(tmp_path / "second") == checksums(tmp_path / "first")
    assert report() == figures
    awkward = Turn.objects.filter(kind="note").values_list("text", "data")
    assert list(awkward) == [(text, {"x": text}) for text in AWKWARD]

    before = counts()
    assert "turns: 0 new" in rogue("import", tmp_path / "first")
    assert counts() == before


def test_a_site_gains_nothing_from_its_own_masked_zip(tmp_path):
    stock()
    (tmp_path / "all.zip").write_bytes(b"".join(Export(Session.objects.all(), mask=True).zipped()))

    lines = rogue("import", tmp_path / "all.zip").splitlines()

    assert sum(": 0 new" in line for line in lines) == len(TABLES)


def test_a_later_export_brings_its_new_games_and_withdrawals(tmp_path):
    with another_site():
        study = stock()
        rogue("export", tmp_path / "early")
        Annotation.objects.filter(note="Ah").withdraw(by="ada")
        enrol(study, interrogations(1, 1), "style=even")
        Study.objects.update(status=StudyStatus.FINISHED, spent=5)
        rogue("export", tmp_path / "late")
    for name in ("early", "late", "early"):
        rogue("import", tmp_path / name)

    rogue("export", tmp_path / "again")

    assert checksums(tmp_path / "again") == checksums(tmp_path / "late")


def test_an_import_changes_nothing_about_how_the_site_plays(tmp_path):
    with another_site():
        stock()
        Study.objects.update(status=StudyStatus.RUNNING, runner="site:1")
        Session.objects.update(public=True)
        rogue("export", tmp_path)
    keyed = Endpoint.objects.create(name="stored", base_url="http://a.invalid", key_variable="KEY")
    form = ConsentForm.objects.create(language="en", title="Here", summary="Yes?", text="This.")
    wordings = dict(Rubric.objects.current().values_list("slug", "instructions"))

    rogue("import", tmp_path)

    reach = LanguageModel.objects.values_list("endpoint__base_url", "endpoint__key_variable")
    assert set(reach) == {("", "")}
    assert Endpoint.objects.exclude(key_variable="").get() == keyed
    assert Study.objects.get().status == StudyStatus.PAUSED
    assert not Session.objects.filter(public=True).exists()
    assert not Scenario.objects.playable().filter(title__in=[CASE.title, "Mine"]).exists()
    assert Scenario.objects.public().exists()
    assert ConsentForm.objects.in_force("en") == form
    accepted = Seat.objects.filter(holder="person").first().consent
    assert ConsentForm.objects.get(version=accepted).title == "Ours"
    assert dict(Rubric.objects.current().values_list("slug", "instructions")) == wordings
    assert Label.objects.first().rubric.instructions == "Be strict."


def test_another_text_of_a_case_joins_its_history(small):
    ours = save_case(CASE.model_copy(update={"situation": "Otherwise."}), slug="lamp").publish()

    rogue("import", small)

    assert Scenario.objects.get(slug="lamp").version == ours
    played = Session.objects.first().scenario_version
    assert (played.number, played.case) == (2, CASE)


def test_another_study_of_the_same_name_is_not_merged(small):
    study_of(PLAN)

    with pytest.raises(CommandError, match="another study called “lamp”"):
        rogue("import", small)


def test_another_model_of_the_same_name_is_not_credited_with_the_games(small):
    endpoint = Endpoint.objects.create(name="ours", base_url="http://a.invalid")
    LanguageModel.objects.create(name="alpha", model_id="different", endpoint=endpoint)

    with pytest.raises(CommandError, match="“alpha” with another model_id"):
        rogue("import", small)


def test_models_never_join_an_endpoint_that_was_given_an_address(small):
    Endpoint.objects.create(name="imported-stored", base_url="http://a.invalid", key_variable="K")

    with pytest.raises(CommandError, match="has an address or a key"):
        rogue("import", small)


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("turns.jsonl", lambda raw: raw[:-50], "turns.jsonl: its checksum"),
        ("seats.jsonl", None, "seats.jsonl: it cannot be read"),
        ("manifest.json", None, "cannot be known to be whole"),
        ("manifest.json", lambda raw: raw[:500], "manifest.json: it is damaged"),
        ("manifest.json", lambda raw: raw.replace(b'ion": 2', b'ion": 3'), "Upgrade Rogue"),
        ("manifest.json", lambda raw: raw.replace(b'"turns.j', b'"../t.j'), "not a table's file"),
        ("manifest.json", lambda raw: raw.replace(b'ws": 2,', b'ws": 3,'), "the manifest says 3"),
    ],
)
def test_a_damaged_export_is_refused(small, file, change, cause):
    if change:
        (small / file).write_bytes(change((small / file).read_bytes()))
    else:
        (small / file).unlink()

    with pytest.raises(CommandError, match=cause):
        rogue("import", small)


@pytest.mark.parametrize(
    ("table", "old", "new", "cause"),
    [
        ("sessions", b'"finished"', b'"playing"', "row 1: status: only a game that has ended"),
        ("sessions", b'"interrogation"', b'"chess"', "does not know its game"),
        ("turns", b'"position":1,', b'"position":0,', "cannot be stored"),
        ("turns", b'"position":1,', b'"position":"one",', "row 2: position"),
        ("turns", b'"audience":"[]"', b'"audience":"7"', "wrong shape"),
        ("seats", b'"model":"alpha"', b'"model":"gamma"', "“gamma” is not in models"),
        ("verdicts", b"{", b"[", "row 1 cannot be read"),
        ("studies", b"games = 4", b"games = ", "studies.jsonl: row 1"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_kept(small, table, old, new, cause):
    rewrite(small, table, old, new)

    with pytest.raises(CommandError, match=cause):
        rogue("import", small)
    assert not Session.objects.exists()


def test_an_export_survives_windows_line_ends_and_being_zipped_again(small, tmp_path):
    with zipfile.ZipFile(tmp_path / "again.zip", "w") as archive:
        archive.writestr("__MACOSX/small/._manifest.json", b"\0")
        for file in small.iterdir():
            saved = file.read_bytes() and b"\xef\xbb\xbf" + file.read_bytes().replace(
                b"\n", b"\r\n"
            )
            archive.writestr(f"small/{file.name}", saved)

    rogue("import", tmp_path / "again.zip")

    assert Session.objects.filter(origin=Origin.STUDY).count() == 2


def test_a_zip_that_was_cut_short_is_refused(tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"".join(Export(Session.objects.all()).zipped())[:-200])

    with pytest.raises(CommandError, match="cut short"):
        rogue("import", tmp_path / "cut.zip")


def test_a_generated_case_keeps_its_proof_and_still_has_no_figures_of_its_own(tmp_path):
    with another_site():
        version = fresh_version(5, "it", 1)
        slug = version.scenario.slug
        enrol(study_of(PLAN), interrogations(1, 2, scenario_version=version), "style=even")
        rogue("export", tmp_path / "out")
    rogue("import", tmp_path / "out")
    assert Scenario.objects.get(slug=slug).as_case() == version.case
    assert {record.scenario for record in records(Session.objects.all())} == {GENERATED}
