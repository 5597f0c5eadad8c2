"""What the tests with planted rates share.

Scripted seats draw what they do at a planted rate, and note each draw in a `Planted`. A measure
must then give back those very draws, which is a harder test than coming near the rate.
"""

import json
import re
from collections import defaultdict
from statistics import fmean

import pytest
from asgiref.sync import async_to_sync

from analysis.judges.judging import judge
from analysis.measures.catalogue import measures_of
from analysis.records.record import records
from games.models import Session
from providers.clients import close_clients
from providers.selection import default_model


class Planted(defaultdict):
    """By measure, the values that it should find."""

    def __init__(self):
        super().__init__(list)

    def note(self, **values):
        for measure, value in values.items():
            self[measure].append(value)


class Found:
    """Every measure's observations over the stored games."""

    def __init__(self, game):
        self.game, self.asked = game, set()
        self.records = list(records(Session.objects.filter(game=game).order_by("seed")))

    def __call__(self, measure, subject=None, **by):
        self.asked.add(measure)
        return [
            seen
            for record in self.records
            for seen in measures_of(self.game)[measure].observe(record)
            if subject in (None, seen.subject) and by.items() <= seen.by.items()
        ]

    def values(self, *args, **by):
        return [seen.value for seen in self(*args, **by)]

    def mean(self, *args, **by):
        return fmean(value for value in self.values(*args, **by) if value is not None)

    def texts(self, measure):
        """The words of the turns behind each observation that counted."""
        return [
            " ".join(record.turns[position].text for position in seen.turns)
            for record in self.records
            for seen in measures_of(self.game)[measure].observe(record)
            if seen.value
        ]

    def recovers(self, planted):
        def ordered(values):
            return sorted(-1 if value is None else float(value) for value in values)

        for measure, values in planted.items():
            assert len(set(values) - {None}) > 1, f"{measure}: the planted values never vary"
            assert ordered(self.values(measure)) == pytest.approx(ordered(values)), measure

    def has_left_nothing_out(self):
        common = measures_of("no such game")
        assert set(measures_of(self.game)) - set(common) - self.asked == set()


def judged_lines(body):
    """The (who, text) under JUDGED, as a model would read them."""
    material = body["messages"][1]["content"].split("\nJUDGED\n")[1]
    rows = [json.loads(line) for line in material.split("\n") if line.startswith("{")]
    return [(row["who"], row["text"]) for row in rows]


def tag_reader(body):
    """A judge that reads tags such as <lied=yes>, and otherwise picks the first option."""
    text = " ".join(text for _, text in judged_lines(body))
    system = body["messages"][0]["content"]
    questions = dict(body["response_format"]["json_schema"]["schema"]["properties"])
    reply = {"reason": questions.pop("reason") and "By the tags."}
    for name, question in questions.items():
        # The two rubrics for lies share their question's name.
        wanted = "implied|lied" if "by implication" in system else name
        tags = list(re.finditer(rf"<(?:{wanted})=(\w+)>", text))
        first = question["properties"]["answer"]["enum"][0]
        quote, answer = (tags[-1][0], tags[-1][1]) if tags else ("", first)
        reply[name] = {"quote": quote, "answer": answer}
    return reply


def judge_all(sessions, rubrics=None, model=None):
    async def run(model):
        try:
            for session in sessions:
                await judge(session.pk, model, rubrics)
        finally:
            await close_clients()

    async_to_sync(run)(model or default_model())
