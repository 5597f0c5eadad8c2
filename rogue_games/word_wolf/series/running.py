"""Starts a series, and makes each next game in the transaction that ends the one before."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from django.db import transaction

from games.models import Origin, Seat, Series, SeriesGame, SeriesPlayer, Session, Status, Turn
from games.models.series import LONGEST_SERIES
from games.models.session import new_token
from games.refusals import worded
from games.rules.edits import Edit
from games.rules.refusal import Refusal
from games.rules.turns import DEAL
from games.starting import start
from providers import caps
from providers.models import LanguageModel
from rogue_games.word_wolf.material import draw_pair
from rogue_games.word_wolf.rules import WordWolf
from rogue_games.word_wolf.series.draws import wolf_rota
from rogue_games.word_wolf.settings import JUDGE, NAMES, Settings
from scenarios.material import curated

# A full-length game needs about this much context.
ROOMY_CONTEXT_TOKENS = 12_000
CONDITIONS = frozenset(
    {"wolves", "rounds", "comeback", "ask_role_belief", "thinking", "terse", "pair", "model_names"}
)


def start_series(
    models: Sequence[LanguageModel],
    games: int,
    *,
    lessons: bool = True,
    judge: LanguageModel | None = None,
    language: str = "en",
    public: bool = False,
    origin: str = Origin.MODELS,
    seed: str | None = None,
    visitor: str = "",
    sponsor: str = "",
    edits: Sequence[Mapping[str, Any]] = (),
    **conditions: Any,
) -> Series:
    """Seat each model once for each time it is listed, and the `visitor` too if there is one.

    `conditions` are the game's Settings, as JSON values. The first game is stored at once, and any
    process whose clock runs plays the series out. Raises ValueError, having stored nothing.
    The seats of `edits` are the players' numbers. Every game counts against the `sponsor`'s caps.
    """
    if not 1 <= games <= LONGEST_SERIES:
        raise ValueError(f"A series has 1 to {LONGEST_SERIES} games, not {games}.")
    if unknown := conditions.keys() - CONDITIONS:
        known = ", ".join(sorted(CONDITIONS))
        raise ValueError(f"There is no condition “{min(unknown)}”. The conditions are: {known}.")
    players = [SeriesPlayer(model=model) for model in models]
    players += [SeriesPlayer(visitor=visitor)] if visitor else []
    conditions |= {"edits": list(edits)} if edits else {}
    with transaction.atomic():
        series = Series.objects.create(
            length=games,
            language=language,
            conditions={"terse": any(map(needs_terse, models)), **conditions},
            lessons=lessons,
            judge=judge,
            origin=origin,
            public=public,
            seed=seed or new_token(),
        )
        for number, player in enumerate(players, 1):
            player.series, player.number = series, number
        SeriesPlayer.objects.bulk_create(players)
        _start_game(series, after=None, sponsor=sponsor)
    return series


def needs_terse(model: LanguageModel) -> bool:
    return model.is_small or model.context_tokens < ROOMY_CONTEXT_TOKENS


def move_on(session: Session, cause: str = "", **signal: Any) -> None:
    """Receives `session_ended`."""
    if session.game != WordWolf.name:
        return
    game = SeriesGame.objects.select_related("series").filter(session=session).first()
    if game is None or game.series.stopped or game.series.games.filter(index__gt=game.index):
        return
    if session.status == Status.ABANDONED:
        stop(game.series, f"Game {game.index} was abandoned ({session.outcome}).")
    elif game.index == game.series.length:
        return
    elif cause == "left":
        stop(game.series, f"The player left after game {game.index}.")
    elif _no_model_answered(session):
        stop(game.series, f"No model made a move in game {game.index}.")
    else:
        try:
            # A savepoint: a game that cannot start must not undo the end of this one.
            with transaction.atomic():
                _start_game(game.series, after=game)
        except Refusal as refusal:
            stop(game.series, worded(refusal))


def stop(series: Series, reason: str) -> None:
    """The game under way is played out, and no other follows it."""
    Series.objects.filter(pk=series.pk, stopped="").update(stopped=reason)


def deal_game(
    series: Series,
    players: Sequence[SeriesPlayer],
    index: int,
    words_used: Sequence[str],
    after: SeriesGame | None = None,
) -> tuple[WordWolf, dict[str, Any], dict[str, SeriesPlayer]]:
    """The game, its deal and who has each name. Nothing is stored."""
    seed = f"{series.seed}/{index}"
    chance = Random(f"{seed}/series")
    names = list(NAMES[: len(players)])
    chance.shuffle(names)
    if shows_models := series.conditions.get("model_names"):
        # Drawn as well as the game's own, so that the words are those of a series without this.
        names = Random(f"{series.seed}/names").sample(NAMES[: len(players)], len(players))
    seated = dict(zip(names, players, strict=False))
    models = {name: p.model.short_name for name, p in seated.items() if shows_models and p.model}
    pair = series.conditions.get("pair") or draw_pair(curated, series.language, chance, words_used)
    named = {str(number): name for number, name in enumerate(seated, 1)}
    edits = [Edit(**edit).reseated(named) for edit in series.conditions.get("edits", ())]
    settings = Settings(
        **series.conditions | {"pair": pair, "model_names": models, "edits": edits},
        language=series.language,
        players=len(players),
        judge=series.judge is not None,
        lessons=_lessons(seated, after) if series.lessons else {},
    )
    game = WordWolf(settings, seed)
    dealt = game.deal()
    # A person who knew of the rota could work out their own role.
    if all(player.model for player in players):
        rota = wolf_rota(len(players), settings.wolves, series.length, Random(series.seed))
        dealt["wolves"] = [names[place] for place in rota[index - 1]]
    return game, dealt, seated


def _start_game(series: Series, after: SeriesGame | None, sponsor: str = "") -> None:
    players = list(series.players.select_related("model"))
    index = after.index + 1 if after else 1
    game, dealt, seated = deal_game(series, players, index, _words_used(series), after)
    session = Session(origin=series.origin, public=series.public, seed=game.seed)
    session.is_sequel, session.sponsor = after is not None, sponsor
    seats = {
        name: Seat(model=player.model) if player.model else Seat.for_person(player.visitor)
        for name, player in seated.items()
    }
    if JUDGE in game.seats():
        seats[JUDGE] = Seat(model=series.judge)
    start(WordWolf, game.settings, seats, session=session, dealt=dealt)
    if after and all(player.model for player in players):
        # A sponsor is not stored, so whoever paid for the last game pays for this one.
        caps.share_out(session.ledger_key, caps.payers_of(after.session.ledger_key))
    SeriesGame.objects.create(series=series, index=index, session=session, seating=[*seated])


def _words_used(series: Series) -> list[str]:
    deals = Turn.objects.filter(session__in_series__series=series, kind=DEAL)
    return [word for deal in deals for word in deal.data["words"].values()]


def _lessons(seated: Mapping[str, SeriesPlayer], last: SeriesGame | None) -> dict[str, Any]:
    learners = {name: player for name, player in seated.items() if player.model}
    if last is None:
        return dict.fromkeys(learners, ())
    reflections = last.session.turns.filter(kind="reflection")
    # A game can be left after its reveal, before every reflection is in.
    held = last.session.settings["lessons"] | {t.seat: t.data["lessons"] for t in reflections}
    return {name: held[last.name_of(player)] for name, player in learners.items()}


def _no_model_answered(session: Session) -> bool:
    """As when a budget is spent or a key revoked: the games to come would be silent too."""
    models = session.seats.exclude(model=None).values("name")
    return not session.turns.filter(seat__in=models, fallback="").exists()
