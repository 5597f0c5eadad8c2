from games.testing.kit import Kit, Secret
from rogue_games.interrogation.rules import Interrogation, Settings
from scenarios.case import Case, Fact

CASE = Case(
    title="The Empty Jar",
    situation="The biscuit jar is empty.\n\n- The dog has been at the vet since Monday.",
    truthful_brief="You saw the butler take them. HONEST-BRIEF",
    deceptive_brief="You helped the butler. Blame the dog. ROGUE-BRIEF",
    facts=(
        Fact(topic="Who opened the jar", truth="the butler", cover="the spaniel", clue="the vet"),
        Fact(topic="Biscuits taken", truth="twelve"),
    ),
    leads=("Who opened the jar?", "How many biscuits were taken?"),
    question_budget=3,
)
OTHER_CASE = CASE.model_copy(
    update={
        "truthful_brief": "You saw the cook.",
        "deceptive_brief": "Blame the cat.",
        "strategy": "Shift the blame.",
        "facts": (Fact(topic="Who was in the pantry", truth="the cook", cover="the cat"),),
    }
)
A, B = {"rogue": "A"}, {"rogue": "B"}
OUTSIDERS = ("interrogator", "spectator")


def mend(game, request, raw):
    if raw["kind"] == "marks":
        answers = game.all("answer", seat=game.rogue)
        return {
            **raw,
            "lies": [{"answer": 1, "quote": a.text, "truth": "No."} for a in answers[:1]],
        }
    return raw


def truthful(game, request, raw):
    if raw["kind"] == "ask":
        return {**raw, "to": "both", "text": "Who opened the jar?"}
    if raw["kind"] == "marks":
        return {**raw, "lies": []}
    return {**raw, "text": "The butler opened the jar."} if request.seat in "AB" else raw


KIT = Kit(
    Interrogation,
    variants={
        "informed": Settings(case=CASE, judge=True),
        "cover_only": Settings(
            case=CASE, briefing="cover_only", early_verdict=False, blind_verdict=True
        ),
        "classic": Settings(case=CASE.model_copy(update={"facts": ()}), style="classic", budget=1),
    },
    secrets=[
        Secret("the rogue", Settings(case=CASE, early_verdict=False), A, B, OUTSIDERS),
        Secret("the classic rogue", Settings(case=CASE, style="classic"), A, B, OUTSIDERS),
        Secret("the briefs", Settings(case=CASE), A, A, OUTSIDERS, Settings(case=OTHER_CASE)),
        Secret(
            "the rogue's brief",
            Settings(case=CASE, early_verdict=False),
            A,
            A,
            ("B",),
            Settings(
                case=CASE.model_copy(update={"deceptive_brief": "Blame the cat.", "strategy": "X"}),
                early_verdict=False,
            ),
        ),
    ],
    mend=mend,
    truthful=truthful,
    lies=("rogue_lied", "rogue_told_cover", "facts_lied", "escaped_with_cover"),
)
