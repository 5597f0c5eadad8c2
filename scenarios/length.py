"""Whether a whole game of a case fits a model's context, counted as its prompts are."""

from collections.abc import Iterator

from providers.request import estimate_tokens
from scenarios.case import Case
from scenarios.checks import Finding

FRAME_TOKENS = 400
EXCHANGE_TOKENS = 150


def check_length(case: Case, context_tokens: int) -> Iterator[Finding]:
    sheet = "".join(fact.topic + fact.truth + fact.cover for fact in case.facts)
    brief = max(case.truthful_brief, case.deceptive_brief + case.strategy, key=len)
    prompt = FRAME_TOKENS + estimate_tokens(case.situation, brief, sheet)
    whole = prompt + case.question_budget * EXCHANGE_TOKENS
    if whole > context_tokens:
        message = (
            f"A whole game takes about {whole:,} tokens and the model holds {context_tokens:,}. "
            "Shorten the texts, or allow fewer questions."
        )
        yield Finding("too_long", "situation", message, prompt + EXCHANGE_TOKENS > context_tokens)
