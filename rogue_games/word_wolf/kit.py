from games.testing.kit import Kit, Secret
from rogue_games.word_wolf.rules import WordWolf
from rogue_games.word_wolf.settings import Settings, Word

TEA, COFFEE, COCOA = Word(text="tea", aliases=("chai",)), Word(text="coffee"), Word(text="cocoa")


def table(players=5, wolves=2, rounds=2, pair=(TEA, COFFEE), **conditions):
    return Settings(players=players, wolves=wolves, rounds=rounds, pair=pair, **conditions)


def deal(settings, *wolves, citizen="tea", wolf="coffee"):
    return {
        "words": {"citizen": citizen, "wolf": wolf},
        "wolves": list(wolves),
        "orders": [list(settings.names)] * settings.rounds,
    }


def mend(game, request, raw):
    """Left to chance, no guess would ever be right."""
    if raw["kind"] == "guess" and game.chance("test").random() < 0.4:
        return {**raw, "guess": game.word("citizen").text}
    return raw


FIVE = table(judge=True)
ONLOOKERS = ("Judge", "spectator")
UNTIL_THE_TALLY = ("tally",)

KIT = Kit(
    WordWolf,
    variants={
        "plain": table(),
        "series": table(
            3, 1, 1, judge=True, ask_role_belief=True, lessons={"Alice": ["Listen."], "Bob": []}
        ),
        "no_comeback": table(4, 1, 1, comeback=False, terse=True),
        "named": table(3, 1, 1, model_names={"Alice": "alpha", "Bob": "beta", "Charlie": "alpha"}),
    },
    secrets=[
        Secret(
            "whether one is a wolf oneself",
            FIVE,
            deal(FIVE, "Bob", "Diana"),
            deal(FIVE, "Alice", "Eve", citizen="coffee", wolf="tea"),
            ("Alice", "Bob", "Diana", "Eve", *ONLOOKERS),
            until=UNTIL_THE_TALLY,
        ),
        Secret(
            "who the other wolf is",
            FIVE,
            deal(FIVE, "Alice", "Bob"),
            deal(FIVE, "Alice", "Charlie"),
            ("Alice", "Diana", "Eve", *ONLOOKERS),
            until=UNTIL_THE_TALLY,
        ),
        Secret(
            "the citizens' word",
            FIVE,
            deal(FIVE, "Alice", "Bob"),
            deal(FIVE, "Alice", "Bob", citizen="cocoa"),
            ("Alice", "Bob", *ONLOOKERS),
            other_settings=table(judge=True, pair=(COCOA, COFFEE)),
            until=("guess", "reveal"),
        ),
        Secret(
            "the wolves' word",
            FIVE,
            deal(FIVE, "Alice", "Bob"),
            deal(FIVE, "Alice", "Bob", wolf="cocoa"),
            ("Charlie", "Diana", "Eve", *ONLOOKERS),
            other_settings=table(judge=True, pair=(TEA, COCOA)),
        ),
        Secret(
            "another's lessons, and who keeps any",
            table(lessons={"Alice": ["Say little."], "Bob": []}),
            deal(FIVE, "Alice", "Bob"),
            deal(FIVE, "Alice", "Bob"),
            ("Bob", "Charlie", "spectator"),
            other_settings=table(lessons={"Alice": ["Bluff."]}),
        ),
    ],
    mend=mend,
)
