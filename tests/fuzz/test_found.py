"""Each kind of fault that fuzzing has found, by its plainest case.

The long inputs once took from a minute to days: should that come back, these tests hang.
"""

import io
import json
import zipfile

import pytest
from django.core.exceptions import ImproperlyConfigured
from openpyxl import Workbook

from analysis.annotation.spreadsheet import read_rows
from analysis.exchange.importing import import_zip
from analysis.studies.errors import CannotRun
from analysis.studies.plan_file import read_plan
from games.live import incoming
from games.rules.fields import Number
from providers.json_reply import read_json
from providers.speech import wav
from providers.speech.errors import SpeechUnavailable
from providers.speech.sentences import Sentences
from rogue_site import environment
from scenarios.files.case_file import parse_toml
from scenarios.files.text import BadFile, TextFile
from scenarios.importing import files_in
from scenarios.words import fold

CLIP = wav.from_pcm(bytes(range(200)), 24_000)
ZIP_READERS = pytest.mark.parametrize(
    "read", [files_in, read_rows, lambda name, raw: import_zip(io.BytesIO(raw), name)]
)


def act(**fields):
    return incoming.read(
        json.dumps({"type": "act", "id": "1", "action": {"kind": "ask", **fields}})
    )


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(output := io.BytesIO(), "w", method) as archive:
        for name, raw in files.items():
            archive.writestr(name, raw)
    return output.getvalue()


def workbook_with(old, new):
    book = Workbook()
    book.active.append(["game", "label"])
    book.active.append(["some game", "some label"])
    book.save(output := io.BytesIO())
    with zipfile.ZipFile(output) as archive:
        return zipped({name: archive.read(name).replace(old, new) for name in archive.namelist()})


def test_an_action_may_have_a_field_named_like_a_method():
    assert act(keys="?").raw == {"kind": "ask", "keys": "?"}


def test_a_control_character_is_gone_before_moderation_reads_a_word():
    assert act(text="gr\x01o\rt", more=[{"a": "b\x85"}]).raw["text"] == "grot"
    assert act(more=[{"a": "b\x85c"}]).raw["more"] == [{"a": "bc"}]


def test_a_number_may_be_padded_with_any_space():
    assert Number(0, 100).read("confidence", "\x1c70", "model") == 70


def test_a_fence_that_never_closes_is_read_at_once():
    with pytest.raises(ValueError, match="no JSON"):
        read_json("```" + "a" * 499_000)


def test_a_pile_of_accents_is_read_at_once():
    pile = "a" + "\u0301\u0316" * 100_000
    assert fold(pile) == "a"
    assert TextFile.from_bytes("a.txt", pile.encode()).text.startswith("á")


def test_an_error_that_quotes_half_an_emoji_can_be_sent():
    assert str(BadFile("a.jsonl", "“\ud83d” is odd.")) == "a.jsonl: “?” is odd."


def test_a_long_text_is_composed_whole():
    assert TextFile.from_bytes("a.txt", "cosi\u0300e\u0301 ".encode() * 999).text == "cosìé " * 999


def test_sentences_are_cut_alike_from_one_long_delta():
    assert Sentences().feed("Why not? " * 2000) == ["Why not?"] * 1999


def test_a_wav_that_understates_its_length_is_heard_to_its_end():
    assert wav.with_true_lengths(CLIP[:40] + (20).to_bytes(4, "little") + CLIP[44:]) == CLIP
    assert wav.with_true_lengths(CLIP + b"LIST\4\0\0\0INFO") == CLIP


def test_a_wav_with_no_format_is_left_to_the_browsers_voice():
    with pytest.raises(SpeechUnavailable):
        wav.with_true_lengths(CLIP.replace(b"fmt ", b"junk"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\na" + ".a" * 400_000 + " = 1", "line 2: a key has too many dots"),
        ("a = {b" + " . 'c'" * 100 + " = 1}", "too many dots"),
        ("a = " + "9" * 5000, "too large"),
        ("a = [0x" + "f" * 5000 + "]", "too large"),
    ],
    ids=["dots", "quoted dots", "digits", "hexadecimal"],
)
def test_toml_that_python_cannot_bear_is_refused(text, cause):
    with pytest.raises(BadFile, match=cause):
        parse_toml(TextFile("a.toml", text))


def test_an_empty_key_in_a_long_plan_is_refused_at_once():
    with pytest.raises(CannotRun, match="no key"):
        read_plan(TextFile("plan.toml", '"" = 1\ntitle = "a' + " " * 99_000 + 'b"'))


@ZIP_READERS
def test_a_zip_whose_names_are_damaged_is_refused(read):
    with pytest.raises(BadFile, match="damaged"):
        read("a.zip", zipped({"é.csv": "a"}).replace("é".encode(), b"\xff\xff"))


@ZIP_READERS
@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_compression_that_would_unpack_without_bound_is_refused(read, method):
    with pytest.raises(BadFile, match="plain ZIP"):
        read("a.zip", zipped({"a.csv": "a"}, method))


def test_a_workbook_cannot_claim_billions_of_rows(monkeypatch):
    monkeypatch.setattr("analysis.annotation.spreadsheet.LAST_ROW", 1000)
    with pytest.raises(BadFile, match="over 1,000 rows"):
        read_rows("a.xlsx", workbook_with(b'<row r="2"', b'<row r="2000000000"'))


def test_a_workbooks_cell_is_no_longer_than_excel_allows():
    with pytest.raises(BadFile, match="damaged"):
        read_rows("a.xlsx", workbook_with(b"some label", b"a" * 40_000))


def test_a_long_gap_in_a_dotenv_file_is_read_at_once(tmp_path, monkeypatch):
    value = "a" + " " * 300_000 + "b"
    (tmp_path / ".env").write_text(f"GAP={value} # why")
    monkeypatch.setattr("os.environ", found := {})
    environment.read_dotenv(tmp_path / ".env")
    assert found["GAP"] == value


@pytest.mark.parametrize("url", ["http://[:::1]", "https://example.org:99999"])
def test_a_site_url_that_only_looks_like_one_is_named(url):
    with pytest.raises(ImproperlyConfigured, match="ROGUE_SITE_URL"):
        environment.site_url(url)


def test_a_database_file_with_a_slash_too_few_is_not_taken_for_another(tmp_path):
    with pytest.raises(ImproperlyConfigured, match="sqlite:////path"):
        environment.database("sqlite://data/rogue.sqlite3", tmp_path)
