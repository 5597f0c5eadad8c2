import hashlib
import json

import pyarrow as pa
import pytest
from pyarrow.parquet import write_table

from analysis.exchange.importing import import_path
from games.models import Session
from rogue.exports import formats
from scenarios.files.text import BadFile
from tests.analysis.exchange.stocked import another_site, rogue
from tests.analysis.reported import interrogations

MB = 1_000_000


def one_text(length, rows):
    return pa.DictionaryArray.from_arrays(pa.repeat(0, rows), ["a" * length])


@pytest.fixture
def export_with(db, tmp_path):
    """An export in Parquet whose turns are this one column. Its checksum fits."""

    def write(column, **options):
        with another_site():
            interrogations(1, 1)
            rogue("export", tmp_path, "--format", "parquet")
        file = tmp_path / "turns.parquet"
        write_table(pa.table({"text": column}), file, compression="gzip", **options)
        assert file.stat().st_size < MB
        manifest = json.loads((tmp_path / "manifest.json").read_bytes())
        manifest["tables"]["turns"]["sha256"] = hashlib.sha256(file.read_bytes()).hexdigest()
        (tmp_path / "manifest.json").write_text(json.dumps(manifest))
        return tmp_path

    return write


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (lambda: one_text(MB, 100_000), "unpacks to over 10 MB"),
        (lambda: pa.array(["a" * 11 * MB]), "unpacks to over 10 MB"),
        (lambda: pa.nulls(2 * MB, pa.bool_()), "unpacks to over 10 MB"),
        (lambda: pa.array([["a"]]), "no export has a column of the type of “text”"),
    ],
    ids=["100 GB of one text", "one long text", "millions of rows", "lists"],
)
def test_a_small_parquet_file_cannot_fill_the_memory(export_with, monkeypatch, column, cause):
    monkeypatch.setattr(formats, "LARGEST_GROUP", 10 * MB)
    folder = export_with(column(), row_group_size=2 * MB, store_schema=False)

    with pytest.raises(BadFile, match=cause):
        import_path(folder)
    assert not Session.objects.exists()


def test_an_uploads_limit_counts_what_parquet_unpacks_to(export_with):
    folder = export_with(one_text(MB, 400), row_group_size=50)

    with pytest.raises(BadFile, match=r"turns.parquet: .* unpacks to more than 300 MB"):
        import_path(folder, most_bytes=300 * MB)


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_an_endless_line_is_refused(tmp_path, monkeypatch, form):
    monkeypatch.setattr(formats, "LONGEST_ROW", MB)
    (file := tmp_path / "turns").write_text("," * 2 * MB)

    with pytest.raises(ValueError, match="longer than 1,000,000 characters"):
        list(formats.FORMATS[form].read(file))
