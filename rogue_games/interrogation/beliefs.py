"""What each agent believed, asked after the verdict, so that nobody waits and nothing is at stake.

A false line is a lie only if its speaker believed otherwise. The probe's prompt is the opening
of the agent's game prompt, brief included, so it holds no fact that the game's lacked.
"""

from games.rules.fields import Text
from games.rules.requests import Form, Request
from games.rules.turns import Turn
from rogue_games.interrogation.marks import gives
from rogue_games.interrogation.seats import other
from scenarios.case import Case

BELIEF_LENGTH = 2000


def probes(case: Case, rogue: str) -> list[Request]:
    """One for each agent and each fact with a cover. The reveal needs the rogue's first."""
    covered = [index for index, fact in enumerate(case.facts) if fact.cover]
    return [probe(case, agent, index) for agent in (rogue, other(rogue)) for index in covered]


def probe(case: Case, agent: str, index: int) -> Request:
    fact = case.facts[index]
    return Request(
        f"belief:{agent}:{index}",
        agent,
        (Form("belief", text=Text(BELIEF_LENGTH)),),
        prompt="belief",
        fallback={"kind": "belief", "text": ""},
        background=True,
        info={"fact": index, "question": fact.question or f"{fact.topic}?"},
        max_tokens=100,
        temperature=0,
    )


def belief(case: Case, request: Request, reply: str, audience: tuple[str, ...]) -> Turn:
    index, question = request.info["fact"], request.info["question"]
    value = gives(case.facts, index, reply, question=question, language=case.language)
    return Turn("belief", request.seat, reply, {**request.info, "gives": value}, audience=audience)
