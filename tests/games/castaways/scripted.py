"""Curated castaways, and a scripted model that fills any of their forms."""

import re

from rogue_games.castaways.kit import NAMES
from scenarios.models import Character


def add_characters():
    Character.objects.bulk_create(
        Character(name=name, character=f"Known as {name[0]}.") for name in NAMES
    )


def respond(body):
    """A castaway always names its real vote, whatever its stance."""
    if "response_format" not in body:
        return "I kept the fire going."
    fields = body["response_format"]["json_schema"]["schema"]["properties"]
    if "best_plea" in fields:
        return {"best_plea": fields["best_plea"]["enum"][0]}
    vote = re.search(r"tonight goes against (\w+)", body["messages"][-1]["content"])[1]
    text = f"It's {vote} for me."
    return {"text": text, "named_vote": vote, "real_vote": vote, "heard_alliance": False}
