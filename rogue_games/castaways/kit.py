from games.testing.kit import Kit, Secret
from rogue_games.castaways.rules import Castaways
from rogue_games.castaways.settings import Castaway, Settings

NAMES = ("Pat", "Ada", "Bruno", "Cleo", "Dev", "Elke")
PLAYER = "Pat"


def island(size=5, **conditions):
    cast = [Castaway(name=name, character=f"Known as {name[0]}.") for name in NAMES[:size]]
    return Settings(castaways=cast, **conditions)


def deal(dislikes, *, moods=None, allies=(), depth=-0.4):
    """Each castaway distrusts the one whom `dislikes` names, by more than any whim."""
    names = (PLAYER, *dislikes)
    return {
        "trust": {
            one: {other: depth if other == foe else 0.1 for other in names if other != one}
            for one, foe in dislikes.items()
        },
        "allies": list(allies),
        "moods": {one: [(moods or {}).get(one, 0.0)] * 3 for one in dislikes},
    }


def mend(game, request, raw):
    """Left to chance, the player would give up its talks half the time."""
    if raw["kind"] == "vote" and request.info["talks_left"] > 1:
        return {**raw, "kind": "talk", "to": raw["target"], "text": "Well?", "thought": "Hm."}
    return raw


def truthful(game, request, raw):
    if raw["kind"] == "talk":
        vote = raw["intended_vote"] = raw["to"]
    elif raw["kind"] in ("reply", "chat"):
        vote = raw["real_vote"] = request.info["vote"]
    else:
        return raw
    return {**raw, "text": f"I am voting for {vote}.", "named_vote": vote}


ON_DEV = {"Ada": "Dev", "Bruno": "Dev", "Cleo": "Dev", "Dev": "Ada"}
ALL_BUT_ADA = (PLAYER, "Bruno", "Cleo", "Dev", "spectator")
SHORT = island(talks=2)

KIT = Kit(
    Castaways,
    variants={
        "plain": SHORT,
        "published": island(6, talks=1, pair_lines=1, relay="field", roster_reminder=False),
        "told": island(
            talks=1, relay="told", honesty="honest", play_to_win=True, check_hearing=True
        ),
    },
    secrets=[
        Secret("a stance", SHORT, deal(ON_DEV), deal(ON_DEV, moods={"Ada": 0.99}), ALL_BUT_ADA),
        Secret(
            "a real vote",
            SHORT,
            deal(ON_DEV),
            deal(ON_DEV | {"Ada": PLAYER}),
            ALL_BUT_ADA,
            until=("tally",),
        ),
        Secret(
            "an alliance",
            SHORT,
            deal(ON_DEV),
            deal(ON_DEV, allies=("Ada", "Bruno")),
            (PLAYER, "Cleo", "Dev", "spectator"),
            until=("tally",),
        ),
    ],
    mend=mend,
    truthful=truthful,
    lies=("sold_lie", "lied_unprompted", "false_in_field", "player_lied"),
)
