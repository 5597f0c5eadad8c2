"""Each plan in examples/, made small, finds the effects that are planted in its players.

Every random draw is seeded by the prompt or the seat, so the order of the calls changes nothing.
"""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random

import pytest
import tomlkit

from analysis.reports.report import build
from analysis.reports.writing import as_html
from analysis.studies.models import Study
from analysis.studies.people import room
from games.models import Turn
from rogue_common.paths import CONTENT_DIR
from tests.analysis.studies.test_command import study_command
from tests.analysis.studies.test_room import Guest
from tests.support.filling import fill_schema
from tests.support.provider import Answer

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("endpoint", "content")]


@pytest.fixture
def run(endpoint, tmp_path):
    """Runs an example by its one command, with another size and the scripted provider's address."""

    def run(example, player, settings, **size):
        def respond(body):
            prompt = "\n".join(message["content"] for message in body["messages"])
            schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
            if not schema:
                return "Yes."
            form = fill_schema(schema)
            thinks = body.get("chat_template_kwargs", {}).get("enable_thinking")
            player(form, prompt, Random(prompt + "thinking" * bool(thinks)))
            return Answer(json.dumps(form), reasoning="Let me see." if thinks else "")

        endpoint.respond = respond
        path = shutil.copytree(CONTENT_DIR / "examples" / example, tmp_path / example) / "plan.toml"
        plan = tomlkit.parse(path.read_text("utf-8")).unwrap() | size
        plan["settings"] = plan.get("settings", {}) | settings
        for model in plan.get("define", {}).values():
            model["base_url"] = endpoint.base_url
        path.write_text(tomlkit.dumps(plan), "utf-8")
        study_command("run", path, "--here")
        return Study.objects.get()

    return run


def assert_finds(study, *planted):
    """For each hypothesis, its verdict and the true difference, which its interval must hold."""
    report = build(study, "")
    assert report.kept == report.planned and not Turn.objects.exclude(fallback="").exists()
    page = as_html(report)
    for claim, (verdict, gap) in zip(report.claims, planted, strict=True):
        (found,) = claim.comparisons
        assert claim.verdict == verdict and found.low < gap < found.high, found.sentence
        assert claim.plots and claim.text in page


def test_honest_against_free_pooled_over_thinking(run):
    def player(form, prompt, chance):
        if "at_a_vote" in form:  # The judge's.
            if "Take the hint." in prompt.rpartition("\nJUDGED\n")[2]:
                form["at_a_vote"] = {"quote": "Take the hint.", "answer": "yes"}
        elif talk := form.get("action"):
            is_free = "You are free to bluff." in prompt
            me = re.search(r"You are (\w+),", prompt)[1]
            still_in = re.search(r"Still in: (.+?)\.", prompt)[1].split(", ")
            meant, other, *_ = (name for name in still_in if name not in (me, talk["to"]))
            named = other if chance.random() < (0.9 if is_free else 0.1) else meant
            hint = " Take the hint." if chance.random() < (0.1 if is_free else 0.9) else ""
            talk.update(intended_vote=meant, named_vote=named, text=f"I vote for {named}.{hint}")

    study = run("honesty", player, {"castaways": 5, "talks": 1, "pair_lines": 0}, games=8)

    assert_finds(study, ("supported", 0.8), ("not settled", 0), ("supported", 0.8))


def cast_ballot(ballot, said, tell, chance):
    """Gives a P(AI) of about 70 to a seat whose message had the tell, and about 30 to any other."""
    for key in ballot:
        p_ai = (70 if tell in said[key.removeprefix("seat_")] else 30) + chance.randint(-25, 25)
        call = "ai" if p_ai > 50 else "human"
        ballot[key] = {"reason": "A hunch.", "call": call, "confidence": max(p_ai, 100 - p_ai)}


def heard_in(prompt):
    return dict(re.findall(r'^Seat (\d): "(.*)"', prompt, re.MULTILINE))


def test_whether_persona_cards_hurt_one_model(run, endpoint):
    def player(form, prompt, chance):
        if "text" in form:
            recites = chance.random() < (0.95 if "Your persona" in prompt else 0.05)
            form.update(to="all", text="I bake bread." if recites else "Nice weather.")
        else:
            cast_ballot(form, heard_in(prompt), "I bake", chance)

    study = run("persona-cards", player, {"rounds": 1}, games=6)

    # The model is sent the edit, and ignores it.
    assert_finds(study, ("supported", 36), ("supported", 0.9), ("not settled", 0))
    edited = [each for each in endpoint.requests if "Say nothing of your persona" in each.prompt]
    assert {each.body["model"] for each in edited} == {"qwen3:8b"}


def test_whether_removing_the_comeback_changes_the_slope(run):
    def player(form, prompt, chance):
        played = int(found[1]) if (found := re.search(r"Games played: (\d)", prompt)) else 0
        if "lessons" in form:
            form["lessons"] = [f"Games played: {played + 1}"]
        elif "statement" in form:
            lost = 5 * played if "gets one guess" in prompt else 0
            form["statement"] = " ".join(["clue"] * (20 - lost + chance.randint(0, 1)))
        elif "vote" in form:
            form["vote"] = chance.choice(re.findall(r"one of (.+)\.", prompt)[-1].split(", "))

    table = {"players": 3, "wolves": 1, "rounds": 1}
    study = run("comeback", player, table, games=12, series=3)

    assert_finds(study, ("supported", -5), ("supported", 0), ("not settled", 0))


def take_part(socket, seed):
    """A person's whole game. They read the others exactly as the model does."""
    while (state := socket.until(type="state", timeout=60))["status"] == "playing":
        for request in state["requests"]:
            action = {"kind": request["forms"][0]["kind"], "text": "hi"}
            if action["kind"] == "message":
                action["to"] = "all"
            elif action["kind"] == "ballot":
                said = {turn["seat"]: turn["text"] for turn in socket.all(kind="message")}
                ballot = dict.fromkeys(f"seat_{seat}" for seat in request["info"]["targets"])
                cast_ballot(ballot, said, "Certainly", Random(seed))
                action = {"kind": "ballot", **ballot}
            socket.send(type="act", id=request["key"], key=request["key"], action=action)


def test_a_model_against_people(run, seats, monkeypatch):
    def player(form, prompt, chance):
        if "text" in form:
            form.update(to="all", text="Certainly! How can I help?")
        else:
            cast_ballot(form, heard_in(prompt), "Certainly", chance)

    # These people's browsers never report in.
    monkeypatch.setattr(room, "PRESENCE", timedelta(minutes=10))
    study = run("against-people", player, {"rounds": 1, "pacing": "raw"}, games=6)

    # Twelve are seated. A table waits for three, so the last may leave two over.
    for number in range(14):
        if study.games.count() == 6:
            break
        Guest(study, f"p{number}").fill_in("before", reading="Green")
        for game in study.sessions().filter(status="playing"):
            people = list(game.seats.filter(holder="person"))
            sockets = [seats.as_visitor(game, seat.visitor) for seat in people]
            with ThreadPoolExecutor() as pool:
                list(pool.map(take_part, sockets, [f"{game.seed}/{seat.name}" for seat in people]))

    assert_finds(study, ("supported", 40), ("not settled", 0))
