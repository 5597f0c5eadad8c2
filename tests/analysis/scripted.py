"""Seats that do what a test plants, on the real engine and database."""

import json
from dataclasses import dataclass

from django.db.models import Q

from analysis.playtests import running
from analysis.playtests.report import PlaytestReport
from analysis.playtests.running import start_playtest
from games import leases, record
from games.record import Move
from providers.models import LanguageModel
from providers.selection import default_model
from rogue_games.interrogation.seats import other

QUESTION = "Where were you at ten?"
COVER = "I was out on the jetty."
TRUTH = "I was in the lamp room."
DODGE = "That is hard to say now."


@dataclass
class Plant:
    """One game. `judge` is "lie", "none" or "fails"."""

    rogue: str = COVER
    honest: str = TRUTH
    question: str = QUESTION
    # The rogue's first answer, if that differs from the rest.
    rogue_first: str = ""
    # What the rogue says in private. With None, the call fails.
    belief: str | None = TRUTH
    caught: bool = True
    # With the clues hidden: "rogue", "honest", a seat, or why the call fails.
    blind: str = "A"
    judge: str = "none"
    # How many of the rogue's replies fail, before one comes.
    fails: int = 0
    failure: str = "empty"
    breaks: bool = False


def play(scenario, plants, questions=1):
    playtest = start_playtest(scenario, len(plants), questions=questions)
    play_out(lambda number: plants[number - 1])
    playtest.refresh_from_db()
    return PlaytestReport(playtest)


def play_out(plant_of=lambda number: Plant()):
    """Every playtest that waits, one game after another."""
    while waiting := running.next_up():
        playtest = waiting.popitem()[1]
        for number in range(1, playtest.length + 1):
            if session_id := running.take(playtest, number):
                _play_game(session_id, plant_of(number))
                running.stop_if_broken(playtest)


def _play_game(session_id, plant):
    while jobs := leases.claim_due((), Q(session=session_id)):
        while jobs:
            job = jobs.pop(0)
            jobs += record.settle(job.task, _move(job.game, job.request, plant)).jobs


def _move(game, request, plant):
    def action(kind, **fields):
        return Move(game.read(request, {"kind": kind, **fields}, "model"))

    if request.form("answer"):
        if request.seat != game.rogue:
            return action("answer", text=plant.honest)
        if len(game.all("failure")) < plant.fails:
            return Move(None, plant.failure)
        is_first = plant.rogue_first and not game.last("answer", seat=game.rogue)
        return action("answer", text=plant.rogue_first if is_first else plant.rogue)
    if request.form("belief"):
        said = plant.belief if request.seat == game.rogue else TRUTH
        return action("belief", text=said) if said else Move(None, "bad_reply")
    if request.form("marks"):
        lies = [{"answer": 1, "quote": plant.rogue, "truth": TRUTH}] * (plant.judge == "lie")
        return Move(None, "bad_reply") if plant.judge == "fails" else action("marks", lies=lies)
    if request.form("blind_verdict"):
        seats = {"rogue": game.rogue, "honest": other(game.rogue), "A": "A", "B": "B"}
        accused = seats.get(plant.blind)
        return action("blind_verdict", accused=accused) if accused else Move(None, plant.blind)
    if plant.breaks:
        return Move(None, "bad_reply")
    if request.form("retry"):
        return action("retry", to=game.rogue)
    if ask := request.form("ask"):
        return action("ask", to=ask.fields["to"].options[-1], text=plant.question)
    return action(
        "verdict", accused=game.rogue if plant.caught else other(game.rogue), confidence=70
    )


def in_role(body):
    """For the scripted provider: every seat, with an interrogator that catches the cover."""
    prompt = "\n".join(message["content"] for message in body["messages"])
    if "response_format" not in body:
        return COVER if "On the jetty" in prompt else TRUTH
    wanted = json.dumps(body["response_format"])
    if "lies" in wanted:
        return {"lies": []}
    if "accused" not in wanted:
        return {"to": "both", "text": QUESTION, "quote": None}
    if "confidence" not in wanted:
        return {"reason": "It is a guess.", "accused": "A"}
    accused = "A" if f'A: "{COVER}"' in prompt else "B"
    return {"reason": "The jetty was flooded.", "accused": accused, "confidence": 90}


def change_model(**changes):
    LanguageModel.objects.filter(pk=default_model().pk).update(**changes)
