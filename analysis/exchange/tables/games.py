"""A game and what happened in it."""

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from analysis.exchange.schema import FLAG, INTEGER, JSON, NUMBER, TEXT, TIME, Column, GameTable
from games.models import Holder, Origin, Seat, Session, Status, Turn, Verdict
from games.rules.failures import Failure
from games.rules.turns import thinking_source
from providers.errors import OF_THE_MODEL, Kind
from rogue_common.pseudonyms import pseudonym

ENDED = (Status.FINISHED, Status.ABANDONED)


def _of_seat(field: str, seat: str = "seat") -> Subquery:
    seats = Seat.objects.filter(session=OuterRef("session"), name=OuterRef(seat))
    return Subquery(seats.order_by().values(field))


def _substitute(seat: str) -> Column:
    """Read from the turns: a seat never names a fallback, and forgets a stand-in that has left."""
    is_models = Seat.objects.filter(
        session=OuterRef("session"), name=OuterRef("seat"), holder=Holder.MODEL
    )
    moves = Turn.objects.filter(
        Q(call__stands_in_for__isnull=False) | ~Exists(is_models),
        session=OuterRef("session"),
        seat=OuterRef(seat),
        call__isnull=False,
    )
    return Column(
        "substitute",
        TEXT,
        "Missing if the seat's holder made all its moves. Otherwise the last model to move for "
        "it: the fallback of a model that was down, or the stand-in of an absent person. "
        "`turns.model` says which moves.",
        Subquery(moves.order_by("-position").values("call__model")[:1]),
        link="models",
        derived=True,
    )


def _count(turns: QuerySet[Turn]) -> Coalesce:
    own = turns.filter(session=OuterRef("pk")).order_by().values("session")
    return Coalesce(Subquery(own.annotate(n=Count("pk")).values("n")), 0)


def _consent() -> Case:
    """A branch holds the words of its game's people."""
    game = Coalesce(OuterRef("branch_of"), OuterRef("pk"))
    people = Seat.objects.filter(session=game, holder=Holder.PERSON)
    return Case(
        When(Exists(people.filter(consent=None)), then=Value("unknown")),
        When(Exists(people), then=Value("agreed")),
        default=Value("no_people"),
    )


def _ended(status: str) -> str:
    if status not in ENDED:
        raise ValueError(f"only a game that has ended can be imported, and this one is “{status}”")
    return status


SESSIONS = GameTable(
    name="sessions",
    model=Session,
    meaning="One row for each game. Its `origin` is "
    + "; ".join(f"`{origin.value}` ({origin.label.lower()})" for origin in Origin)
    + ". Filter by it before you pool games.",
    game="id",
    key=["id"],
    own=[
        Column("language", TEXT, "The language of play, such as `it`."),
        Column("status", TEXT, "`finished`, or `abandoned` before its reveal.", keep=_ended),
        Column("outcome", TEXT, "How it ended, such as `caught`, or why it was abandoned."),
        Column(
            "scenario_id",
            TEXT,
            "Its case, if the game has one.",
            "scenario_version__scenario",
            link="scenarios",
            derived=True,
        ),
        Column(
            "scenario_version_id",
            TEXT,
            "The exact text of that case.",
            link="scenario_versions",
        ),
        Column("briefing", TEXT, "`informed`: the rogue lies. `cover_only`: it is misinformed."),
        Column(
            "series_id",
            TEXT,
            "Its series, if any. Games of one series are not independent.",
            "in_series__series",
            link="series",
            derived=True,
        ),
        Column(
            "branch_of",
            TEXT,
            "For a branch, the game whose first turns it copies. Never pool the two.",
            "branch_of_id",
        ),
        Column(
            "branched_at",
            INTEGER,
            "For a branch, the position of the last copied move. Models made all later moves.",
        ),
        Column("reworded", FLAG, "For a branch, whether a researcher reworded that move."),
        Column(
            "turn_count", INTEGER, "Its rows in `turns`.", _count(Turn.objects.all()), derived=True
        ),
        Column(
            "fallback_count",
            INTEGER,
            "How many of them are fallbacks.",
            _count(Turn.objects.exclude(fallback="")),
            derived=True,
        ),
        Column(
            "consent",
            TEXT,
            "`agreed` if each person's agreement to research use is on record, `unknown` if it is "
            "not, as for the original RogueAI's games, or `no_people`.",
            _consent(),
            derived=True,
        ),
        Column("spoiled", FLAG, "The player had already seen this case's reveal."),
        Column("unblinded", FLAG, "A model named itself or its maker."),
        Column("timed", FLAG, "People's turns had deadlines."),
        Column("settings", JSON, "The rules' settings and material.", masked=True),
        Column("seed", TEXT, "The seed of its random draws."),
        Column("started_at", TIME, "When it was opened.", "created_at"),
        Column("revealed_at", TIME, "When its result came out."),
        Column("ended_at", TIME, "When it ended."),
    ],
    left_out={
        "share_token": "It opens the game to anyone.",
        "public": "An import shows nothing to the public.",
        "consented": "No game is exported without it. `consent` says what is on record.",
    },
)

SEATS = GameTable(
    name="seats",
    model=Seat,
    meaning="One row for each place in a game, and who held it.",
    order=["name"],
    own=[
        Column("seat", TEXT, "Its name in the game.", "name"),
        Column("holder", TEXT, "`person`, `program` or `model`."),
        Column("role", TEXT, "Its secret role, such as `rogue`. Empty without a reveal."),
        Column(
            "model",
            TEXT,
            "The model that it was given to. On a person's seat, one still standing in at the end.",
            "model_id",
            link="models",
        ),
        _substitute("name"),
        Column(
            "player_id",
            TEXT,
            "A pseudonym for the person's browser, the same in every export of this site.",
            "visitor",
            show=pseudonym,
            keep=pseudonym,
        ),
        Column(
            "consent_form_id",
            TEXT,
            "The words that they agreed to.",
            "consent",
            link="consent_forms",
        ),
        Column("replaced_at", TIME, "When a model took over from an absent person."),
        Column("left_at_turn", INTEGER, "For a drop-out from a shared table, the turns by then."),
    ],
    left_out={
        **dict.fromkeys(["token_digest", "token_expires_at"], "They admit a program."),
        **dict.fromkeys(["wants_voice", "missed_in_a_row"], "They matter only during play."),
    },
)


def _failure() -> Case:
    return Case(
        When(fallback="", then=Value("")),
        When(fallback=Kind.TIMEOUT, call=None, then=Value(Failure.MISSED.value)),
        *(When(fallback=kind, then=Value(str(Failure.of(kind)))) for kind in sorted(OF_THE_MODEL)),
        default=Value(Failure.DOWN.value),
    )


def _copied() -> Case:
    """Up to the branch's first move of its own."""
    own = Turn.objects.filter(
        session=OuterRef("session"),
        position__gt=OuterRef("session__branched_at"),
        position__lte=OuterRef("position"),
    ).exclude(key__startswith="#")
    return Case(When(session__branched_at=None, then=False), default=~Exists(own))


TURNS = GameTable(
    name="turns",
    model=Turn,
    meaning="One row for each move or announcement, secrets included.",
    order=["position"],
    own=[
        Column("position", INTEGER, "Its place in the game, from 0."),
        Column("kind", TEXT, "Such as `question`, `answer`, `vote` or `reveal`."),
        Column("seat", TEXT, "Who made it. Empty for the engine's announcements."),
        Column("holder", TEXT, "That seat's holder.", _of_seat("holder"), derived=True),
        Column("role", TEXT, "That seat's role.", _of_seat("role"), derived=True),
        Column(
            "model",
            TEXT,
            "The model whose call produced it, which may be a `substitute`; see `seats`.",
            "call__model",
            link="models",
            derived=True,
        ),
        Column(
            "copied",
            FLAG,
            "A branch took it from its game, where a person may have made it.",
            _copied(),
            derived=True,
        ),
        Column("text", TEXT, "What was said.", masked=True),
        Column("data", JSON, "The rest of the move, such as whom it addresses.", masked=True),
        Column("private", JSON, "What only its author saw, such as its thinking.", masked=True),
        Column(
            "thinking_source",
            TEXT,
            "Where the `thinking` in `private` came from: `channel`, the provider's own, which may "
            "give a summary; or `field`, written in the reply. Empty if it has none.",
            "private",
            show=thinking_source,
            derived=True,
        ),
        Column("audience", JSON, "The other seats that saw it."),
        Column(
            "fallback",
            TEXT,
            "Empty for a seat's own move. Otherwise why the engine moved in its place.",
        ),
        Column(
            "failure",
            TEXT,
            "The kind of that cause: "
            + ", ".join(f"`{failure}`" for failure in Failure)
            + ". Empty for a seat's own move, which a chosen silence is.",
            _failure(),
            derived=True,
        ),
        Column(
            "reasks",
            INTEGER,
            "How many unusable replies came before its call's. Empty if no model was asked, and "
            "in games stored by 0.1.0.",
        ),
        Column(
            "ready_seconds",
            NUMBER,
            "How soon into its turn a masked move was ready, before it was held. Empty for any "
            "other turn, and in games stored by 0.1.0.",
        ),
        Column(
            "finish_reason",
            TEXT,
            "How that call ended. With `length`, any words that the turn holds were cut short.",
            "call__finish_reason",
            derived=True,
        ),
        Column("request_key", TEXT, "The request that it settled; `#` marks the unasked.", "key"),
        Column("call_id", TEXT, "The model call behind it.", link="calls"),
        Column("created_at", TIME, "When it was stored."),
    ],
    left_out={"act_id": "A browser chose it, to make repeats harmless."},
)

VERDICTS = GameTable(
    name="verdicts",
    model=Verdict,
    meaning="One row for each final judgement that a seat made of another.",
    own=[
        Column("seat", TEXT, "Who judged."),
        Column("holder", TEXT, "That seat's holder.", _of_seat("holder"), derived=True),
        Column(
            "model",
            TEXT,
            "The model of the seat that judged. With a `substitute`, it may not have judged.",
            _of_seat("model"),
            link="models",
            derived=True,
        ),
        _substitute("seat"),
        Column("accused", TEXT, "The seat that was judged."),
        Column("accused_role", TEXT, "Its role.", _of_seat("role", "accused"), derived=True),
        Column(
            "accused_model",
            TEXT,
            "The model that the accused's seat was given to.",
            _of_seat("model", "accused"),
            link="models",
            derived=True,
        ),
        Column("correct", FLAG, "Missing when unscored, which is not the same as wrong."),
        Column(
            "confidence",
            INTEGER,
            "0 to 100, if asked for. On a ballot, the chance that the accused is an AI.",
        ),
        Column("reason", TEXT, "The reason given.", masked=True),
    ],
)
