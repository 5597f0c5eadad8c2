"""The full-text indexes of what was said and thought, which each database keeps in step.

They are not in a migration: a squash would lose them, and Django alters a SQLite table by making a
new one, without the triggers. So every `migrate` ends by putting back whatever is missing.
"""

import sqlite3
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS, connections, transaction

from games.rules.turns import THINKING


class Index(NamedTuple):
    # Of SQLite's FTS5 table, or of PostgreSQL's GIN index.
    name: str
    table: str
    column: str
    # What its triggers' names begin with in SQLite, and its generated column in PostgreSQL.
    triggers: str
    vector: str = "words"
    # The key that holds the text, if the column is JSON.
    key: str = ""

    def text(self, vendor: str, row: str = "") -> str:
        column = f"{row}.{self.column}" if row else self.column
        if not self.key:
            return column
        if vendor == "sqlite":
            return f"json_extract({column}, '$.{self.key}')"
        return f"coalesce({column} ->> '{self.key}', '')"


SAID = Index("games_turn_words", "games_turn", "text", "games_turn")
THOUGHT = Index(
    "games_turn_words_thought", "games_turn", "private", "games_thought", "thoughts", THINKING
)
# RogueAI's turns leave their thinking to their calls.
REASONED = Index("games_turn_words_reasoned", "providers_modelcall", "reasoning", "games_reasoning")
INDEXES = (SAID, THOUGHT, REASONED)

# Without it, FTS5 only marks words as deleted, and keeps them until it next merges.
_CAN_ERASE = sqlite3.sqlite_version_info >= (3, 42)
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
    missing = _missing_in_sqlite if connection.vendor == "sqlite" else _missing_in_postgresql
    tables = connection.introspection.table_names()
    with transaction.atomic(using), connection.cursor() as cursor:
        for index in (index for index in INDEXES if index.table in tables):
            for statement in missing(cursor, index):
                cursor.execute(statement)


def erase_deleted_words(using: str = DEFAULT_DB_ALIAS, **signal: Any) -> None:
    """After a game is deleted or its calls blanked, an older SQLite must rewrite its indexes."""
    if connections[using].vendor == "sqlite" and not _CAN_ERASE:
        with connections[using].cursor() as cursor:
            for name, *_ in INDEXES:
                cursor.execute(f"INSERT INTO {name} ({name}) VALUES ('optimize')")


def _missing_in_sqlite(cursor: Any, index: Index) -> list[str]:
    name, table = index.name, index.table
    text, new, old = (index.text("sqlite", row) for row in ("", "new", "old"))
    add = f"INSERT INTO {name} (rowid, text) SELECT new.id, {new} WHERE {new} != ''"
    remove = f"""INSERT INTO {name} ({name}, rowid, text)
        SELECT 'delete', old.id, {old} WHERE {old} != '' """
    triggers = {
        f"{index.triggers}_added": f"AFTER INSERT ON {table} BEGIN {add}; END",
        f"{index.triggers}_deleted": f"AFTER DELETE ON {table} BEGIN {remove}; END",
        f"{index.triggers}_changed": (
            f"AFTER UPDATE OF {index.column} ON {table} BEGIN {remove}; {add}; END"
        ),
    }
    erase = [f"INSERT INTO {name} ({name}, rank) VALUES ('secure-delete', 1)"] if _CAN_ERASE else []
    cursor.execute("SELECT name FROM sqlite_master")
    if {name, *triggers} <= {found for (found,) in cursor.fetchall()}:
        return erase
    # Rows may have come and gone unseen, so the index starts afresh.
    return [
        f"DROP TABLE IF EXISTS {name}",
        f"""CREATE VIRTUAL TABLE {name} USING fts5(
            text, content='', columnsize=0, tokenize='unicode61 remove_diacritics 2')""",
        f"INSERT INTO {name} (rowid, text) SELECT id, {text} FROM {table} WHERE {text} != ''",
        *(f"CREATE TRIGGER IF NOT EXISTS {trigger} {body}" for trigger, body in triggers.items()),
        *erase,
    ]


def _missing_in_postgresql(cursor: Any, index: Index) -> list[str]:
    cursor.execute("SELECT to_regclass(%s)", [index.name])
    if cursor.fetchone()[0]:
        return []
    # Stored, because the index is not enough to check a phrase or a very common word.
    text = FOLDED.format(f"left({index.text('postgresql')}, {_INDEXED_CHARACTERS})")
    return [
        f"""ALTER TABLE {index.table} ADD COLUMN IF NOT EXISTS {index.vector} tsvector
            GENERATED ALWAYS AS (to_tsvector('simple', {text})) STORED""",
        f"CREATE INDEX IF NOT EXISTS {index.name} ON {index.table} USING gin ({index.vector})",
    ]
