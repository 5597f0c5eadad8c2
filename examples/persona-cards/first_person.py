"""One way in which a card might hurt: it gives a model a life to recite."""

import re

from rogue.measures import Observation, measure

FIRST_PERSON = re.compile(r"\b(i|im|me|my|mine|myself)\b", re.IGNORECASE)


@measure("Talks about itself")
def first_person(record):
    """Of the messages, those with a first-person singular pronoun, in English."""
    for turn in record.all("message"):
        found = bool(FIRST_PERSON.search(turn.text))
        yield Observation(found, record.subject(turn.seat), (turn.position,))
