import pytest
import tomlkit
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from hypothesis import given, settings
from hypothesis import strategies as st

from scenarios.files.archive import pack
from scenarios.files.case_file import CaseFile, read_case, tidy, write_case
from scenarios.files.classic import write_classic
from scenarios.files.text import TextFile
from scenarios.models import Scenario
from scenarios.saving import save_case
from tests.scenarios.cases import LIGHTHOUSE, lighthouse

GOOD = write_case(CaseFile("lamp", LIGHTHOUSE))
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def write(folder, files, encoding="utf-8", line_end="\n"):
    for name, text in files.items():
        (folder / name).write_bytes(text.replace("\n", line_end).encode(encoding))
    return folder


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_both_forms_read_the_same_however_they_were_saved(rogue_import, tmp_path, encoding):
    plain = lighthouse(facts=())
    files = {"lamp.toml": GOOD, **write_classic("old_lamp", plain)}
    rogue_import(write(tmp_path, files, encoding, "\r\n"))
    assert Scenario.objects.get(slug="lamp").as_case() == LIGHTHOUSE
    assert Scenario.objects.get(slug="old_lamp").as_case() == lighthouse(
        title="Old lamp", teaser="", facts=(), leads=()
    )


def test_a_case_pasted_from_a_chat_reads_the_same():
    pasted = f"```toml\n{GOOD}```\n".replace(" ", "\xa0").replace("medium", "Medium")
    assert read_case(TextFile.from_bytes("a.toml", pasted.encode())) == CaseFile("lamp", LIGHTHOUSE)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text(alphabet="ab \"'\\\n\té’#=[]u0", min_size=1).map(tidy))
def test_any_text_survives_export_and_import(text):
    entry = CaseFile("lamp", lighthouse(situation=f"x{text}", teaser=text), "hard", "other", True)
    assert read_case(TextFile.from_bytes("lamp.toml", write_case(entry).encode())) == entry


def test_a_dry_run_saves_nothing_and_a_second_import_changes_nothing(rogue_import, tmp_path):
    write(tmp_path, {"lamp.toml": GOOD})
    assert "new: case lamp" in rogue_import(tmp_path, "--dry-run")
    assert not Scenario.objects.exists()
    rogue_import(tmp_path)
    assert "unchanged: case lamp" in rogue_import(tmp_path)
    assert Scenario.objects.get().status == "draft"


def test_an_import_keeps_the_text_that_it_replaces(rogue_import, tmp_path, scenario):
    rogue_import(write(tmp_path, {"lamp.toml": GOOD.replace("Dark Lamp", "Dim Lamp")}))
    assert Scenario.objects.get().title == "The Dim Lamp"
    assert scenario.versions.get().case == LIGHTHOUSE


def test_exported_text_files_carry_the_facts_and_come_back_unchanged(
    rogue_import, tmp_path, scenario
):
    files = write_classic("lamp", LIGHTHOUSE)
    assert "On the jetty" in files["deceitful_lamp.txt"]
    assert "On the jetty" not in files["truthful_lamp.txt"]
    (tmp_path / "lamp.zip").write_bytes(pack(files))
    assert "unchanged" in rogue_import(tmp_path / "lamp.zip")
    assert "unchanged" in rogue_import(write(tmp_path, files) / "truthful_lamp.txt")


def test_the_originals_folder_is_read_with_its_language(rogue_import, tmp_path):
    (tmp_path / ".prompts").mkdir()
    case = lighthouse(
        situation="La serra è vuota e non c’è più la chiave.",
        truthful_brief="Non hai visto nulla.",
        deceptive_brief="Sei stato tu.",
        facts=(),
    )
    others = {"base.txt": "{name}", "truthful.txt": "Old.", "ai_config.json": "{}"}
    write(tmp_path / ".prompts", write_classic("serra_blu", case) | others)
    rogue_import(tmp_path)
    assert list(Scenario.objects.values_list("slug", "language")) == [("serra_blu", "it")]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('title = "The Dark Lamp"', "title = “Lamp”", "straight quotes"),
        ('title = "The Dark Lamp"', 'titel = "Lamp"', "Did you mean title"),
        ('title = "The Dark Lamp"', f'title = "{"x" * 200}"', "at most 120"),
        ('title = "The Dark Lamp"', 'title = "a\\u0000"', "zero character"),
        ('slug = "lamp"', 'slug = "my lamp"', "slug"),
        ('slug = "lamp"', "slug = 7", "text in quotes"),
        ('difficulty = "medium"', 'difficulty = "brutal"', "brutal"),
        ('translation_of = ""', 'translation_of = "absent"', "no other case absent"),
        ("question_budget = 5", "question_budget = 500", "20"),
        ("question_budget = 5", 'question_budget = "many"', "integer"),
        ('truth = "Fog"', 'truth = ""', "truth: .* blank"),
        ('truth = "Fog"', 'leads = ["Why?"]', r"belongs above the first \[\[facts"),
    ],
)
def test_a_bad_file_names_its_line_and_cause_and_nothing_is_imported(
    rogue_import, tmp_path, old, new, cause
):
    line = GOOD.split("\n").index(old) + 1
    files = {"a.toml": GOOD.replace('"lamp"', '"good"'), "b.toml": GOOD.replace(old, new)}
    with pytest.raises(CommandError, match=f"b.toml, line {line}: .*{cause}"):
        rogue_import(write(tmp_path, files))
    assert not Scenario.objects.exists()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("truthful_x.txt", b"Honest.", "known_facts_x.txt: it is missing"),
        ("a.toml", b" \n", "empty"),
        ("a.toml", b"#" * 1_000_001, "larger than 1 MB"),
        ("a.toml", b"\x89PNG\r\n\x1a\n\x00", "not text"),
        ("a.toml", b'title = "Alone"', "situation is missing"),
        ("a.zip", b"PK not really", "damaged"),
        ("a.zip", pack({"a.toml": "#" * 2_000_000}), "more than 1 MB"),
        ("notes.md", b"Hello", "nothing to import"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_case_is_refused(rogue_import, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CommandError, match=cause):
        rogue_import(tmp_path / name)


@pytest.mark.parametrize(
    ("slug", "original", "cause"),
    [("third", "second", "Name its original, first"), ("first", "other", "original of second")],
)
def test_translations_form_no_chain(rogue_import, tmp_path, slug, original, cause):
    def file(slug, original=""):
        return {f"{slug}.toml": write_case(CaseFile(slug, LIGHTHOUSE, translation_of=original))}

    rogue_import(write(tmp_path, file("first") | file("other") | file("second", "first")))

    with pytest.raises(CommandError, match=cause):
        rogue_import(write(tmp_path, file(slug, original)) / f"{slug}.toml")
    in_a_form = Scenario.objects.filter(slug=slug).first() or Scenario(slug=slug)
    in_a_form.translation_of = Scenario.objects.get(slug=original)
    with pytest.raises(ValidationError, match=cause):
        in_a_form.clean()


def test_what_a_file_leaves_out_is_kept_and_every_change_is_listed(rogue_import, tmp_path):
    original = save_case(LIGHTHOUSE, slug="original")
    details = {"difficulty": "hard", "translation_of": original, "machine_translated": True}
    case = lighthouse(language="it", question_budget=3, strategy="Blame the fog.")
    save_case(case, slug="lamp", **details)
    required = ("title", "situation", "truthful_brief", "deceptive_brief")
    least = tomlkit.dumps({"slug": "lamp"} | {key: getattr(case, key) for key in required})
    assert "unchanged: case lamp" in rogue_import(write(tmp_path, {"lamp.toml": least}))

    edited = least + 'difficulty = "easy"\nstrategy = ""\n'
    assert rogue_import(write(tmp_path, {"lamp.toml": edited})).splitlines()[1:3] == [
        "    Deception strategy: [-Blame the fog.-]",
        "    Difficulty: [-hard-]{+easy+}",
    ]
    stored = Scenario.objects.get(**details | {"difficulty": "easy"})
    assert stored.as_case() == case.model_copy(update={"strategy": ""})


def test_an_export_carries_what_was_emptied(rogue_import, tmp_path):
    save_case(lighthouse(strategy="Blame the fog."), slug="lamp", machine_translated=True)
    emptied = lighthouse(teaser="", leads=())
    rogue_import(write(tmp_path, {"lamp.toml": write_case(CaseFile("lamp", emptied))}))
    assert Scenario.objects.get(machine_translated=False).as_case() == emptied


def test_a_title_in_another_script_gets_one_lasting_slug(rogue_import, tmp_path):
    text = write_case(CaseFile("lamp", lighthouse(title="Маяк"))).replace('slug = "lamp"\n', "")
    classic = write_classic("маяк_2", lighthouse(facts=()))
    assert rogue_import(write(tmp_path, {"a.toml": text, **classic})).count("new: case case-") == 2
    assert rogue_import(tmp_path).count("unchanged: case case-") == 2
