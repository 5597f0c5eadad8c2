import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse

from scenarios.files.archive import pack
from scenarios.files.pair_table import write_pairs
from scenarios.models import WordPair

CLEAN = "first,second,first_aliases\ncafé,pub,coffee shop|bistro\nowl,bat,\n"


@pytest.fixture
def import_table(rogue_import, tmp_path):
    def run(content):
        path = tmp_path / "pairs.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return rogue_import(path)

    return run


def stored():
    return sorted(WordPair.objects.values_list("first", "second", "first_aliases"))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "My pairs,,\n\n" + CLEAN.replace("owl", ",,\n\nowl") + ",,\n",
        CLEAN.replace("first,second,first_aliases", "First word, SECOND ,First aliases,Notes"),
        CLEAN.replace("café,pub", ' "café" , "pub" ').replace("|", " | "),
        CLEAN + CLEAN,
    ],
    ids=["bom", "excel", "unicode-text", "sep", "title", "headings", "padding", "pasted-twice"],
)
def test_a_table_reads_the_same_however_a_spreadsheet_saved_it(import_table, content):
    import_table(content)
    assert stored() == [("café", "pub", ["coffee shop", "bistro"]), ("owl", "bat", [])]


def test_a_pair_in_the_other_order_updates_only_the_columns_given(import_table):
    import_table(CLEAN)
    import_table("first,second,first_aliases\npub,café,inn\n")
    pair = WordPair.objects.get(first="café")
    assert (pair.first_aliases, pair.second_aliases) == (["coffee shop", "bistro"], ["inn"])
    assert WordPair.objects.count() == 2


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("tea,,", "second word is missing"),
        ("tea,Tea,", "stands for both words"),
        ("tea,milk,milk", "stands for both words"),
        ("tea,milk,chai,cha", "more cells than headings"),
        ('"tea,milk,\nfox,dog,', "quotation mark"),
        ("owl,bat,hooter", "line 3 has owl / bat with other details"),
        (f"{'x' * 61},milk,", "at most 60"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(import_table, row, cause):
    with pytest.raises(CommandError, match=f"line 4: .*{cause}"):
        import_table(CLEAN + row)
    assert stored() == []


def test_no_cell_is_exported_as_a_formula_and_each_comes_back_as_it_was(db, import_table):
    for word in ("=1+1", "+two", "-three", "@four", "'=five", "'tis", 'a "b" ,c'):
        WordPair.objects.create(first=word, second="plain", first_aliases=[word + "x"])
    before, exported = stored(), write_pairs(WordPair.objects.all())
    cells = [cell for row in csv.reader(io.StringIO(exported.decode("utf-8-sig"))) for cell in row]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
    WordPair.objects.all().delete()
    import_table(exported)
    assert stored() == before


def test_a_blank_cell_changes_nothing_and_a_filled_one_is_listed(import_table):
    import_table("first,second,first_aliases,active\nlift,stairs,elevator,no\n")
    assert "unchanged" in import_table("first,second,first_aliases,active\nlift,stairs,,\n")
    said = import_table("first,second,second_aliases,active\nstairs,lift,hoist,yes\n")
    assert said.splitlines()[1:3] == [
        "    first_aliases: [-elevator-]{+hoist+}",
        "    active: [-no-]{+yes+}",
    ]


@pytest.mark.parametrize("zipped", [True, False])
def test_a_bad_table_beside_a_good_one_is_named(rogue_import, tmp_path, zipped):
    def gather(files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, "utf-8")
        (tmp_path / "all.zip").write_bytes(pack(files))
        return tmp_path / "all.zip" if zipped else tmp_path

    good = {"good.csv": CLEAN, "README.txt": "Our pairs.", "._good.csv": "\0"}
    with pytest.raises(CommandError, match=r"typo\.csv.*headings.*Nothing was imported"):
        rogue_import(gather(good | {"typo.csv": "frist,second\nlift,stairs\n"}))
    assert not stored()
    (tmp_path / "typo.csv").unlink()
    with pytest.raises(CommandError, match=r"old\.xls.*CSV.*Nothing was imported"):
        rogue_import(gather(good | {"old.xls": "PK\x03\x04"}))
    (tmp_path / "old.xls").unlink()
    rogue_import(gather(good))
    assert len(stored()) == 2


@pytest.mark.parametrize(
    ("pair", "encoding", "named"),
    [
        (("crème brûlée", "piña colada"), "mac-roman", "Mac Roman"),
        (("caffè", "tè"), "cp1252", "Windows-1252"),
        (("りんご", "みかん"), "cp932", "Shift JIS"),
        (("苹果", "香蕉"), "gbk", "GBK"),
    ],
)
def test_a_legacy_encoding_is_read_and_named(import_table, admin_client, pair, encoding, named):
    raw = f"first,second\n{','.join(pair)}\n".encode(encoding)
    page = reverse("admin:scenarios_wordpair_import")
    assert named in admin_client.post(page, {"files": SimpleUploadedFile("a.csv", raw)}).text
    assert named in import_table(raw)
    assert stored() == [(*pair, [])]


def test_a_table_in_two_encodings_is_refused(import_table):
    with pytest.raises(CommandError, match=r"one encoding. Save it as UTF-8"):
        import_table(CLEAN.encode("utf-16") + b"tea,milk\n")


def test_words_that_differ_only_by_a_mark_are_a_pair(import_table):
    import_table("first,second\nかき,かぎ\nदाल,दिल\npapa,papà\n")
    import_table("first,second,first_aliases\npapà,papa,babbo\n")
    assert WordPair.objects.count() == 3
    assert WordPair.objects.get(first="papa", second="papà").second_aliases == ["babbo"]


def test_other_headings_are_named_beside_those_wanted(import_table):
    with pytest.raises(CommandError, match=r"first, second.*headed “left”, “right”"):
        import_table("Our pairs\nleft;right\nkayak;raft\n")


def test_a_language_goes_by_its_shortest_code(import_table):
    with pytest.raises(CommandError, match="line 2: language: Use a language code"):
        import_table("first,second,language\nowl,bat,eng\n")
    import_table("first,second,language\nowl,bat,pt-BR\nowl,bat,ast\n")
    assert WordPair.objects.count() == 2
