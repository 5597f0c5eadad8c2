"""Series: games that the same players play in a row."""

from analysis.exchange.schema import (
    FLAG,
    INTEGER,
    JSON,
    TEXT,
    TIME,
    Column,
    GameTable,
    SiteTable,
    ids_from,
)
from games.models import Series, SeriesGame, SeriesPlayer
from rogue_common.pseudonyms import pseudonym

SERIES = SiteTable(
    name="series",
    model=Series,
    meaning="One row for each run of games that the same players played in order.",
    ids=ids_from(Series, "id"),
    own=[
        Column("series_id", TEXT, "Its id.", "id"),
        Column("origin", TEXT, "Who started it."),
        Column("language", TEXT, "The language of play."),
        Column("games_planned", INTEGER, "How long it was meant to be.", "length"),
        Column("settings", JSON, "The settings of its games.", "conditions", masked=True),
        Column("lessons", FLAG, "Models reflected after each game, and kept their lessons."),
        Column("judge", TEXT, "The model given the judge's seat.", "judge_id", link="models"),
        Column("seed", TEXT, "The seed of its random draws."),
        Column("stopped", TEXT, "Why it ended early."),
        Column("started_at", TIME, "When it began.", "created_at"),
    ],
    left_out={"public": "An import shows nothing to the public."},
)

PLAYERS = SiteTable(
    name="series_players",
    model=SeriesPlayer,
    meaning="One row for each player of a series, whatever name it drew in each game. "
    "`seats.substitute` says where another model moved for it.",
    parent=("series_id", "series"),
    key=["series_id", "number"],
    order=["series_id", "number"],
    own=[
        Column("series_id", TEXT, "Its series.", link="series"),
        Column("number", INTEGER, "From 1."),
        Column("model", TEXT, "The model, if it is one.", "model_id", link="models"),
        Column(
            "player_id",
            TEXT,
            "The person, if it is one.",
            "visitor",
            show=pseudonym,
            keep=pseudonym,
        ),
    ],
)

GAMES = GameTable(
    name="series_games",
    model=SeriesGame,
    meaning="One row for each game of a series.",
    own=[
        Column("series_id", TEXT, "Its series.", link="series"),
        Column("number", INTEGER, "Its place in the series, from 1.", "index"),
        Column("seating", JSON, "The seat of each player, in order of their numbers."),
    ],
)
