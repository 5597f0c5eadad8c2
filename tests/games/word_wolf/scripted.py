"""A provider's replies for any Word Wolf request, and some word pairs to play with."""

import re

from scenarios.models import WordPair

PAIRS = [("pancake", "waffle"), ("violin", "guitar"), ("owl", "bat")]


def add_pairs(pairs=PAIRS):
    for first, second in pairs:
        WordPair.objects.create(first=first, second=second)


def asked_for(body):
    return body["response_format"]["json_schema"]["schema"]["properties"]


def respond(body):
    """Every model votes for the first name in the alphabet, and adds a lesson naming itself."""
    fields, system = asked_for(body), body["messages"][0]["content"]
    if "same" in fields:
        return {"thinking": "Close enough.", "same": True}
    name = re.search(r"You are (\w+)\.", system)[1]
    thinking = {"thinking": f"Musings of {name}."}
    if "statement" in fields:
        return thinking | {"statement": "Mine is at its best on a slow Sunday.", "wolf_chance": 30}
    if "vote" in fields:
        return thinking | {"vote": min(fields["vote"]["enum"])}
    if "guess" in fields:
        return thinking | {"guess": "teapot"}
    held = re.findall(r'^- "(.*)"$', system, re.MULTILINE)
    return thinking | {"lessons": [*held, f"{body['model']} was {name} in game {len(held) + 1}."]}
