"""The failures that come with no error: a prompt trimmed in silence, a reply that is not one."""

from providers import quirks
from providers.errors import Kind, ProviderError
from providers.models import LanguageModel
from providers.stream import Exchange


def check_length(model: LanguageModel, exchange: Exchange) -> None:
    """Ollama would drop the oldest messages. The embedded server counts and refuses by itself."""
    tokens = exchange.estimated_prompt_tokens
    if tokens > model.context_tokens and not model.is_embedded:
        raise ProviderError(
            Kind.CONTEXT,
            f"The prompt has about {tokens} tokens; {model} is set to hold {model.context_tokens}.",
        )


def check_reply(model: LanguageModel, exchange: Exchange, *, allow_empty: bool) -> None:
    reason = exchange.finish_reason
    if not reason:
        raise ProviderError(Kind.CUT, "The reply ended with no finish reason.")
    if reason in {"error", "abort", "insufficient_system_resource"}:
        raise ProviderError(Kind.CUT, f"The provider broke off the reply ({reason}).")
    if reason == "content_filter":
        raise ProviderError(Kind.FILTERED, "The provider's filter stopped the reply.")
    if exchange.refusal or reason == "refusal":
        raise ProviderError(Kind.REFUSAL, f"The model refused. {exchange.refusal}")
    if reason == "length":
        if model.omits_think_tag and not exchange.reasoning:
            exchange.splitter.retract()  # It never reached the closing tag.
        if "reasoning_tokens" in quirks.observed(model, exchange):
            raise ProviderError(Kind.LENGTH, "Thinking used up the reply's tokens.")
    chose_silence = reason != "length" and not exchange.splitter.depth
    if not exchange.speech and not (allow_empty and chose_silence):
        kind = Kind.LENGTH if reason == "length" else Kind.EMPTY
        raise ProviderError(kind, f"The model said nothing (finish reason: {reason}).")
