"""What a table's declaration says. Writers, reader, dictionary and manifest all follow from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Model, Q

from rogue.exports.cells import Type

TEXT, JSON, INTEGER = Type.TEXT, Type.JSON, Type.INTEGER
NUMBER, FLAG, TIME = Type.NUMBER, Type.FLAG, Type.TIME


class Clash(ValueError):
    """The site holds something else under an imported row's name."""


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    type: Type
    meaning: str
    # A field, a path of fields or an expression; by default, the field of the same name.
    source: Any = None
    # It is there for convenience, and an import ignores it.
    derived: bool = False
    # It can hold what a player typed.
    masked: bool = False
    # It is JSON or TOML as it was written, and has to stay readable when it is masked.
    verbatim: bool = False
    # It holds a user name.
    account: bool = False
    # The table whose id it holds.
    link: str = ""
    # From the stored value to the cell, and back.
    show: Callable[[Any], Any] | None = None
    keep: Callable[[Any], Any] | None = None

    @property
    def field(self) -> Any:
        return self.name if self.source is None else self.source


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    name: str
    model: type[Model]
    meaning: str
    own: Sequence[Column]
    # The fields that make two rows the same one. The first has an index.
    key: Sequence[str] = ()
    order: Sequence[str] = ("pk",)
    only: Q = field(default_factory=Q)
    # The model's other fields, each with the reason.
    left_out: Mapping[str, str] = field(default_factory=dict)
    # What every imported row gets.
    fixed: Mapping[str, Any] = field(default_factory=dict)
    # Saves an imported row, given the one that is here already or None. It may raise Clash.
    settle: Callable[[Any, Any], Model] | None = None

    @property
    def columns(self) -> Sequence[Column]:
        return self.own


@dataclass(frozen=True, eq=False, kw_only=True)
class SiteTable(Table):
    """Rows that games share. An export holds those that its other rows point at."""

    # Each row's id, by its `handle`, if other tables link to it. The first column shows it.
    ids: Callable[[], dict[Any, str]] | None = None
    # The field by which they point at it.
    handle: str = "pk"
    # Or it holds those whose field points at an exported row of another table: (field, table).
    parent: tuple[str, str] | None = None
    # Or it holds them all.
    whole: bool = False


SESSION_ID = Column("session_id", TEXT, "The game's id.")
CONTEXT = (
    Column("game", TEXT, "Which game was played, such as `interrogation`.", derived=True),
    Column("origin", TEXT, "Who started it; see `sessions`.", derived=True),
    Column("study", TEXT, "The study that it belongs to, if any.", derived=True),
    Column("condition", TEXT, "Its condition in that study.", derived=True),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class GameTable(Table):
    """Rows that belong to one game. Each begins with the game's id and context.

    With no `key`, they are settled once the game ends: an import adds none to a known game.
    """

    # The field that names the game, and the prefixes that it may put before the id.
    game: str = "session_id"
    prefixes: Sequence[str] = ("",)

    @property
    def columns(self) -> Sequence[Column]:
        return (SESSION_ID, *CONTEXT, *self.own)


@dataclass(frozen=True, eq=False, kw_only=True)
class ComputedTable:
    """Rows that are worked out from the other tables, and which an import therefore ignores."""

    name: str
    meaning: str
    columns: Sequence[Column]


def ids_from(model: type[Model], *fields: str, between: str = "") -> Callable[[], dict[Any, str]]:
    def ids() -> dict[Any, str]:
        rows = model._default_manager.values_list("pk", *fields)
        return {pk: between.join(map(str, parts)) for pk, *parts in rows}

    return ids


def agreeing(*fields: str) -> Callable[[Any, Any], Model]:
    """A row of the same name is used as it is, if it is the same in these fields."""

    def settle(row: Any, stored: Any) -> Model:
        if stored is None:
            row.save()
            return row
        for name in fields:
            if getattr(row, name) != getattr(stored, name):
                kind = stored._meta.verbose_name
                raise Clash(f"this site has a {kind} “{stored}” with another {name}")
        return stored

    return settle
