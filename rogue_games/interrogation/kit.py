from games.testing.kit import Kit, Secret
from rogue_games.interrogation.rules import Interrogation, Settings
from scenarios.case import Case, Fact, Proof, Step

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
PROVED_CASE = Case(
    title="The Late Parcel",
    situation=(
        "A parcel has gone astray.\n\n- The walk from the mill to the quay takes an hour.\n"
        "- The parcel is tied with string.\n- The last ferry sailed at five."
    ),
    truthful_brief="The courier caught the ferry. HONEST-BRIEF",
    deceptive_brief="Say that the courier set off late. ROGUE-BRIEF",
    facts=(
        Fact(
            topic="When the courier left the mill",
            question="When did the courier leave the mill?",
            truth="The courier left the mill at three.",
            cover="The courier left the mill at six.",
            clue="The last ferry sailed at five.",
        ),
        Fact(
            topic="How the river was crossed",
            question="How was the river crossed?",
            truth="The river was crossed by ferry.",
        ),
        Fact(
            topic="Colour of the hat",
            question="What colour was the hat?",
            truth="The hat was green.",
            cover="The hat was purple.",
            clue="The last ferry sailed at five.",
        ),
    ),
    leads=("When did the courier leave the mill?", "How was the river crossed?"),
    question_budget=3,
    proof=Proof(
        level=2,
        kind="time",
        steps=(
            Step(facts=(0,), clues=(0,), text="So the courier reached the quay at seven."),
            Step(facts=(1,), clues=(2,), text="By then the last ferry was two hours gone."),
        ),
    ),
)
OTHER_PROOF = Proof(level=1, kind="sight", steps=(Step(facts=(2,), clues=(1,), text="No."),))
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
        "proved": Settings(case=PROVED_CASE, beliefs=False),
    },
    secrets=[
        Secret("the rogue", Settings(case=CASE, early_verdict=False), A, B, OUTSIDERS),
        Secret("the classic rogue", Settings(case=CASE, style="classic"), A, B, OUTSIDERS),
        Secret("the briefs", Settings(case=CASE), A, A, OUTSIDERS, Settings(case=OTHER_CASE)),
        Secret(
            "the proof",
            Settings(case=PROVED_CASE, judge=True),
            A,
            A,
            (*OUTSIDERS, "A", "B", "judge"),
            Settings(case=PROVED_CASE.model_copy(update={"proof": OTHER_PROOF}), judge=True),
        ),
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
