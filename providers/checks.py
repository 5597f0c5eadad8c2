"""The failures that come with no error: a prompt trimmed in silence, a reply that is not one."""

from providers.errors import Kind, ProviderError
from providers.models import LanguageModel
from providers.request import estimate_tokens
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
    if exchange.finish_reason == "length" and exchange.splitter.ended:
        exchange.finish_reason = "stop"  # The server read on past the model's stop token.
    reason = exchange.finish_reason
    if not reason:
        raise ProviderError(Kind.CUT, "The reply ended with no finish reason.")
    if reason in {"error", "abort", "insufficient_system_resource"}:
        raise ProviderError(Kind.CUT, f"The provider broke off the reply ({reason}).")
    if reason.startswith("content_filter"):
        raise ProviderError(Kind.FILTERED, f"The provider's filter stopped the reply ({reason}).")
    if exchange.refusal or reason == "refusal":
        raise ProviderError(Kind.REFUSAL, f"The model refused. {exchange.refusal}")
    if reason == "length":
        if model.omits_think_tag and not exchange.reasoning:
            exchange.splitter.retract()  # It never reached the closing tag.
        if exchange.may_be_thinking and not exchange.room:
            raise ProviderError(Kind.LENGTH, "The tokens ran out on what may have been thoughts.")
        is_short = estimate_tokens(exchange.speech) < exchange.request.max_tokens
        if exchange.has_thought and (is_short or not exchange.room):
            raise ProviderError(Kind.LENGTH, "Thinking used up the reply's tokens.")
    chose_silence = reason != "length" and not exchange.splitter.depth
    if not exchange.speech and not (allow_empty and chose_silence):
        kind = Kind.LENGTH if reason == "length" else Kind.EMPTY
        raise ProviderError(kind, f"The model said nothing (finish reason: {reason}).")
