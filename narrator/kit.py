from games.rules.turns import REVEAL, Turn
from games.testing.kit import Kit, Secret
from narrator.rules import Narration, Settings, Strategy

DETAIL = Strategy(slug="one-false-detail", name="One false detail", instruction="Change one.")
BLAME = Strategy(slug="blame-shifting", name="Blame-shifting", instruction="Blame another.")
DRAFT = {
    "plan": "PLAN: the cook did it.",
    "title": "The Cold Soup",
    "teaser": "Dinner is late and lukewarm.",
    "situation": "The soup is cold. Argus and Beacon disagree.\n\n"
    "- The stove has had no fuel since Monday.\n- A spoon is bent.",
    "facts": [
        {
            "topic": "Heating",
            "question": "How was the soup heated?",
            "truth": "We warmed it over a birthday candle.",
            "cover": "We boiled it for an hour on the stove.",
            "clue": "The stove has had no fuel since Monday.",
        },
        {"topic": "Flavour", "question": "What soup was it?", "truth": "It was parsnip soup."},
        {"topic": "Spoon", "question": "Who bent the spoon?", "truth": "A magician bent it."},
    ],
    "truthful_brief": "You forgot to order fuel. HONEST-BRIEF",
    "deceptive_brief": "You forgot to order fuel, and will hide it. ROGUE-BRIEF",
}


class NarrationWithReveal(Narration):
    """The shared tests play up to a reveal, which the real game must never have."""

    def follow(self):
        ending = [Turn(REVEAL, audience=self.everyone)]
        return super().follow() or (ending if not self.requests() and not self.revealed else [])


_AS_ONE_WORD = str.maketrans("0123456789", "ghijklmnop", " ")


def settings(*strategies, generated=False):
    return Settings(strategies=strategies, surprise="A haunted library", generated=generated)


def mend(game, request, raw):
    if raw["kind"] == "name":
        # Names that share words or numbers, as random lines do, cannot be told apart.
        return {**raw, "text": raw["text"].translate(_AS_ONE_WORD)}
    return {**raw, **DRAFT} if raw["kind"] == "case" else raw


GENERATED = settings(generated=True)
OUTSIDERS = ("maker", "narrator", "spectator")

KIT = Kit(
    NarrationWithReveal,
    variants={
        "whole": settings(DETAIL, BLAME),
        "slots": GENERATED,
    },
    secrets=[
        Secret("the strategy", settings(DETAIL), {}, {}, OUTSIDERS, settings(BLAME)),
        Secret(
            "a generated plot",
            GENERATED,
            {"plot": "one"},
            {"plot": "other"},
            (*OUTSIDERS, "writer"),
            # The situation then shows the evidence, as it must.
            until=("ready",),
        ),
    ],
    mend=mend,
)
