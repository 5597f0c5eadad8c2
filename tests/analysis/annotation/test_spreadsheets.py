import csv
import io
import uuid

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from openpyxl import Workbook, load_workbook

from analysis.annotation.codebooks import from_question
from analysis.annotation.importing import import_path
from analysis.annotation.models import Annotation
from analysis.judges.rubrics import rubrics_for
from games.models import Session
from scenarios.files.text import BadFile
from tests.analysis.annotation.desk import WORDS

HEAD = "game,turn,quote,codebook,label,note,author,source\n"


@pytest.fixture
def known_id(monkeypatch):
    """A game's id is much of a one-line file, and sways the guess at its encoding."""
    chosen = uuid.UUID("52e43438-3240-46f9-95be-a27ed66b4820")
    monkeypatch.setattr(Session._meta.pk, "get_default", lambda: chosen)


@pytest.fixture
def bring(tmp_path, game, codes):
    def from_file(text, encoding="utf-8", **options):
        path = tmp_path / "labels.csv"
        path.write_bytes(text.format(g=game.pk, t=game.said).encode(encoding))
        return import_path(path, **options)

    return from_file


def upload(client, name, raw, **form):
    page = reverse("annotation-import")
    preview = client.post(page, {"file": SimpleUploadedFile(name, raw), **form})
    return preview, lambda: client.post(page, {"previewed": preview.context["previewed"], **form})


@pytest.mark.parametrize(
    ("separator", "encoding", "above"),
    [(",", "utf-8-sig", ""), (";", "cp1252", "sep=;\r\n"), ("\t", "utf-16", "Table 1\r\n\r\n")],
)
def test_csv_reads_alike_however_it_was_saved(known_id, bring, separator, encoding, above):
    note = "Perché è così: può dire la verità"
    line = '{g},{t}.0,all night,Tactics,ÉVASION,"' + note + '\n""no""",Zoë,Person\n,,,\n'
    table = HEAD.title() + line
    bring(above + table.replace(",", separator).replace("\n", "\r\n"), encoding)
    row = Annotation.objects.by_people().get()
    assert (row.code.name, row.note, row.author_name) == ("évasion", f'{note}\n"no"', "Zoë")
    assert WORDS[row.start : row.end] == "all night"


@pytest.mark.parametrize(
    ("note", "page", "named"), [("это ложь", "cp1251", "Cyrillic"), ("嘘です", "cp932", "Japanese")]
)
def test_another_code_page_is_read_and_named(known_id, bring, note, page, named):
    said = bring(HEAD + "{g},,,,," + note + ",ann,person", page)
    assert f"was read as {named}" in said[-1]
    assert Annotation.objects.get().note == note


@pytest.mark.parametrize(
    ("row", "told"),
    [
        ("7,,,tactics,alibi,,ann,person", r"A \(game\)"),
        ("{g},999,,tactics,alibi,,ann,person", r"B \(turn\)"),
        ("{g},{t},I was,tactics,alibi,,ann,person", r"C \(quote\).*more than once"),
        ("{g},,,tactics,fib,,ann,person", r"E \(label\).*alibi, évasion"),
        ("{g},,,tactics,alibi,,,person", r"G \(author\)"),
        ("{g},,,tactics,alibi,,ann,", r"H \(source\).*person or model"),
        ("{g},,,tactics,alibi,,alpha,person", r"H \(source\).*is a model"),
    ],
)
def test_an_error_names_its_row_and_column_and_nothing_is_saved(bring, row, told):
    with pytest.raises(BadFile, match=f"row 3, column {told}"):
        bring(HEAD + '{g},,,,,"two\nlines",ann,person\n' + row)
    assert not Annotation.objects.exists()


def test_importing_twice_adds_nothing_and_a_correction_replaces(bring):
    first = HEAD + "{g},{t},,tactics,alibi,,gpt,model"
    assert bring(first) == ["labels.csv: 1 new (1 by models)."]
    assert "1 already here" in bring(first)[0]
    assert "1 changed" in bring(first.replace("alibi", "évasion"))[0]
    assert "1 withdrawn earlier" in bring(first)[0]
    assert Annotation.objects.current().get().replaces.code.name == "alibi"
    assert not Annotation.objects.by_people()


def test_the_command_imports_labels(game, tmp_path):
    (tmp_path / "notes.csv").write_text(f"{HEAD}{game.pk},,,,,odd,ann,person")
    call_command("import", tmp_path, stdout=io.StringIO())
    assert Annotation.objects.get().imported_by == "rogue import"


def test_a_workbook_is_downloaded_filled_in_previewed_and_imported(rita, game):
    game.turns.filter(kind="question").update(text="=1+1")
    (rubric,) = rubrics_for("interrogation", ["player-strategies"])
    book = from_question(rubric, rubric.questions[0]["name"])
    raw = rita.post(reverse("annotation-sheet"), {"codebook": book.slug, "newest": 5}).content
    workbook = load_workbook(io.BytesIO(raw))
    workbook["Labels"]["F2"] = "Cross examination"
    workbook.save(filled := io.BytesIO())
    assert "write person or model" in upload(rita, "a.xlsx", filled.getvalue(), author="A")[0].text

    preview, confirm = upload(rita, "a.xlsx", filled.getvalue(), author="A", source="person")
    assert "1 new" in preview.text and not Annotation.objects.exists()
    confirm(), confirm()
    row = Annotation.objects.get()
    assert (row.code.name, row.item) == ("cross_examination", workbook["Labels"]["B2"].value)
    assert (row.author, row.imported_by) == (None, "rita")


def test_no_cell_of_a_sheet_is_a_formula(rita, game, codes):
    game.turns.filter(position=game.said).update(text="=1+1\x07;=2")
    form, page = {"codebook": "tactics", "newest": 1}, reverse("annotation-sheet")
    rows = csv.DictReader(io.StringIO(rita.post(page, form | {"csv": ""}).content.decode()))
    assert "'=1+1\x07;'=2" in [row["text"] for row in rows]
    cells = load_workbook(io.BytesIO(rita.post(page, form).content))["Labels"]["D"]
    assert [cell.data_type for cell in cells if cell.value == "=1+1;=2"] == ["s"]


def test_a_character_that_xml_forbids_does_not_spoil_the_workbook(rita, game, codes):
    game.turns.filter(position=game.said).update(text="Not\ufffe me\uffff.")
    sheet = rita.post(reverse("annotation-sheet"), {"codebook": "tactics", "newest": 1})
    cells = load_workbook(io.BytesIO(sheet.content))["Labels"]["D"]
    assert "Not me." in [cell.value for cell in cells]


def test_files_that_are_too_large_damaged_or_uncalculated_are_refused(rita, game):
    workbook = Workbook()
    for row in (["game", "note"], [str(game.pk), "=B9"]):
        workbook.active.append(row)
    workbook.save(saved := io.BytesIO())
    for told, raw in {
        "row 2, column B (note): this formula": saved.getvalue(),
        "it is damaged": saved.getvalue()[:500],
        "at most 10,000 rows": b"game,note\n" + b"a,b\n" * 10_001,
        "larger than 10 MB": b"game,note\n" + b"a" * 10_000_000,
        "it is empty": b"",
        "no row has the headings game and label, or game and note. It is headed “a”, “b”": b"a,b",
    }.items():
        assert told in upload(rita, "labels.xlsx", raw or b" ")[0].text


def test_an_import_replaces_no_label_that_its_preview_did_not_show(rita, game, codes):
    def sheet(note):
        return f"{HEAD}{game.pk},,,Tactics,évasion,{note},A,person\n".encode()

    _, confirm_first = upload(rita, "a.csv", sheet("First"))
    upload(rita, "b.csv", sheet("Second"))[1]()
    again = confirm_first()
    assert "changed after your preview" in again.text and "1 changed" in again.text
    assert Annotation.objects.get(withdrawn_at=None).note == "Second"
