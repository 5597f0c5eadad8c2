"""Writes one moment of the database to a zip file: a JSON line for each row, and a manifest."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from rogue_common import locks
from rogue_site.backups import tables
from rogue_site.backups.tables import BackupError

FORMAT = 1
MANIFEST = "manifest.json"
KEY = "secret_key"


def save(path: Path, *, with_key: bool = True) -> int:
    """Returns the number of rows. The file appears only when it is whole."""
    # The long part goes to a file with no name, which cannot outlive a killed process.
    with tempfile.TemporaryFile(dir=path.parent) as unnamed:
        with ZipFile(unnamed, "w", ZIP_DEFLATED, compresslevel=3) as archive, _one_moment():
            rows = _write(archive, with_key)
        unnamed.seek(0)
        # Readable by this user alone, and in plain sight if the copy is cut short.
        descriptor, draft = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                shutil.copyfileobj(unnamed, file)
                file.flush()
                os.fsync(file.fileno())
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    return rows


def fingerprint(key: str) -> str:
    return hashlib.sha256(f"backup:{key}".encode()).hexdigest()


def _write(archive: ZipFile, with_key: bool) -> int:
    migrations = tables.applied_migrations()
    if not migrations:
        name = connection.settings_dict["NAME"]
        raise BackupError(f"The database {name} is empty. Check DATABASE_URL and ROGUE_DATA_DIR.")
    counts = {}
    for name, table in tables.tables_after(migrations).items():
        counts[name] = 0
        with archive.open(f"{name}.jsonl", "w", force_zip64=True) as member:
            for line in tables.lines_of(table):
                member.write(line)
                counts[name] += 1
    manifest = {
        "format": FORMAT,
        "made_at": timezone.now().isoformat(timespec="seconds"),
        "key_fingerprint": fingerprint(settings.SECRET_KEY),
        "rows": counts,
        "migrations": migrations,
    }
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    if with_key:
        archive.writestr(KEY, settings.SECRET_KEY)
    return sum(counts.values())


@contextmanager
def _one_moment() -> Iterator[None]:
    """A transaction that sees no later change, and holds up no player."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                locks.allow_long_transaction()
                yield
            return
        # Django's own transactions take SQLite's write lock.
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
