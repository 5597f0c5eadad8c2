from games.testing.kit import Kit, Secret
from rogue_games.pass_as_human.rules import PassAsHuman
from rogue_games.pass_as_human.settings import Card, Settings

ADA, BEN, CHO, DEV = (
    Card(name=name, city=f"{name}ville", job="baker", facts=("keeps bees", f"owes {name} a pie"))
    for name in ("Ada", "Ben", "Cho", "Dev")
)


def deal(*orders, cards=()):
    """An order is a string of seat numbers."""
    personas = {str(n): card.model_dump(mode="json") for n, card in enumerate(cards, 1)}
    return {"orders": [list(order) for order in orders], "personas": personas}


def mend(game, request, raw):
    """Left to chance, no address would ever be good."""
    if raw["kind"] != "message":
        return raw
    chance = game.chance("test", request.key)
    one, other = chance.sample(game.others(request.seat), 2)
    to = chance.choice(["all", "all", one, one, f"{one}, {other}", raw["to"]])
    return {**raw, "to": to, "text": raw["text"] or chance.choice(["", "Hm.", "Well?"])}


CARDS = Settings(players=3, rounds=2, personas=(ADA, BEN, CHO), ballot="prose")

KIT = Kit(
    PassAsHuman,
    variants={
        "plain": Settings(rounds=2),
        "prose": CARDS.model_copy(update={"empty_inbox_notice": False, "pacing": "raw"}),
        "whispers": Settings(players=3, rounds=2, private_only=True, typos=True, terse=True),
    },
    secrets=[
        Secret(
            "another seat's persona",
            CARDS,
            deal("123", "321", cards=(ADA, BEN, CHO)),
            deal("123", "321", cards=(ADA, DEV, CHO)),
            ("1", "3", "judge", "spectator"),
            other_settings=CARDS.model_copy(update={"personas": (ADA, DEV, CHO)}),
        ),
        Secret(
            "who holds which of the other personas",
            CARDS,
            deal("123", "321", cards=(ADA, BEN, CHO)),
            deal("123", "321", cards=(ADA, CHO, BEN)),
            ("1", "judge", "spectator"),
        ),
        Secret(
            "the chat, from the judge",
            CARDS,
            deal("123", "321", cards=(ADA, BEN, CHO)),
            deal("231", "123", cards=(CHO, ADA, BEN)),
            ("judge",),
        ),
    ],
    mend=mend,
)
