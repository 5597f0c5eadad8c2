"""The full-text index of turns, which each database keeps in step by itself.

It is not in a migration: a squash would lose it, and Django alters a SQLite table by making a new
one, without the triggers. So every `migrate` ends by putting back whatever is missing.
"""

import sqlite3
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction

from games.models import Turn

_ADD = "INSERT INTO games_turn_words (rowid, text) SELECT new.id, new.text WHERE new.text != ''"
_REMOVE = """INSERT INTO games_turn_words (games_turn_words, rowid, text)
    SELECT 'delete', old.id, old.text WHERE old.text != ''"""
_TRIGGERS = {
    "games_turn_added": f"AFTER INSERT ON games_turn BEGIN {_ADD}; END",
    "games_turn_deleted": f"AFTER DELETE ON games_turn BEGIN {_REMOVE}; END",
    "games_turn_changed": f"AFTER UPDATE OF text ON games_turn BEGIN {_REMOVE}; {_ADD}; END",
}
# Without it, FTS5 only marks words as deleted, and keeps them until it next merges.
_CAN_ERASE = sqlite3.sqlite_version_info >= (3, 42)
_ERASE = "INSERT INTO games_turn_words (games_turn_words, rank) VALUES ('secure-delete', 1)"
# Without accents, and without punctuation, which PostgreSQL would read as tags, hosts and paths.
FOLDED = (
    r"regexp_replace(normalize(regexp_replace(normalize({}, NFD), '[\u0300-\u036f]', '', 'g')),"
    r" '[[:punct:]]', ' ', 'g')"
)
# A tsvector holds a megabyte at most, and a longer one would refuse the turn.
_INDEXED_CHARACTERS = 100_000


def ensure_index(using: str = DEFAULT_DB_ALIAS, **signal: Any) -> None:
    """Receives `post_migrate`, which also comes when the app has been migrated backwards."""
    connection = connections[using]
    if Turn._meta.db_table in connection.introspection.table_names():
        missing = _missing_in_sqlite if connection.vendor == "sqlite" else _missing_in_postgresql
        with transaction.atomic(using), connection.cursor() as cursor:
            for statement in missing(cursor):
                cursor.execute(statement)


def erase_deleted_words(using: str, **signal: Any) -> None:
    """Receives a game's `post_delete`. An older SQLite must rewrite its whole index for this."""
    if connections[using].vendor == "sqlite" and not _CAN_ERASE:
        with connections[using].cursor() as cursor:
            cursor.execute("INSERT INTO games_turn_words (games_turn_words) VALUES ('optimize')")


def _missing_in_sqlite(cursor: Any) -> list[str]:
    cursor.execute("SELECT name FROM sqlite_master")
    erase = [_ERASE] if _CAN_ERASE else []
    if {"games_turn_words", *_TRIGGERS} <= {name for (name,) in cursor.fetchall()}:
        return erase
    # Turns may have come and gone unseen, so the index starts afresh.
    return [
        "DROP TABLE IF EXISTS games_turn_words",
        """CREATE VIRTUAL TABLE games_turn_words USING fts5(
            text, content='', columnsize=0, tokenize='unicode61 remove_diacritics 2')""",
        "INSERT INTO games_turn_words (rowid, text) SELECT id, text FROM games_turn WHERE text!=''",
        *(f"CREATE TRIGGER IF NOT EXISTS {name} {body}" for name, body in _TRIGGERS.items()),
        *erase,
    ]


def _missing_in_postgresql(cursor: Any) -> list[str]:
    cursor.execute("SELECT to_regclass('games_turn_words')")
    if cursor.fetchone()[0]:
        return []
    # Stored, because the index is not enough to check a phrase or a very common word.
    text = FOLDED.format(f"left(text, {_INDEXED_CHARACTERS})")
    return [
        f"""ALTER TABLE games_turn ADD COLUMN IF NOT EXISTS words tsvector
            GENERATED ALWAYS AS (to_tsvector('simple', {text})) STORED""",
        "CREATE INDEX IF NOT EXISTS games_turn_words ON games_turn USING gin (words)",
    ]
