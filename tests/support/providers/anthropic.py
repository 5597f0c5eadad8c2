"""Anthropic's Messages API: platform.claude.com/docs/en/api/messages"""

import re
from decimal import Decimal
from typing import NamedTuple

from anthropic import types
from anthropic.types.message_create_params import MessageCreateParamsStreaming

from tests.support.providers import schemas
from tests.support.providers.base import (
    AT_LENGTH,
    BRIEFLY,
    Ask,
    Ending,
    Prices,
    Say,
    StandIn,
    Trouble,
    event,
    parts,
    unknown_keys,
)


class Claude(NamedTuple):
    prices: Prices
    thinking_types: tuple
    # It thinks unasked, hides its thoughts unasked, and takes no sampling parameters.
    is_claude_5: bool = True
    has_classifier: bool = True


CLAUDES = {
    "claude-sonnet-5-5": Claude(Prices("2", "0.2", "2.5", "10"), ("adaptive", "between_tools")),
    "claude-haiku-5-5": Claude(Prices("0.1", "0.01", "0.125", "0.5"), ("adaptive", "disabled")),
    "claude-sonnet-5-6": Claude(Prices("2", "0.2", "2.5", "10"), ("adaptive",)),
    "claude-opus-5-5": Claude(Prices("4", "0.2", "5", "20"), ("adaptive",)),
    "claude-opus-5": Claude(Prices("5", "0.5", "6.25", "25"), ("adaptive", "disabled")),
    "claude-sonnet-5": Claude(
        Prices("2", "0.2", "2.5", "10"), ("adaptive", "disabled"), has_classifier=False
    ),
    "claude-haiku-4-5": Claude(
        Prices("1", "0.1", "1.25", "5"), ("enabled", "disabled"), False, has_classifier=False
    ),
}
_SAMPLING = ("temperature", "top_p", "top_k")
_THINKING = {
    "adaptive": types.ThinkingConfigAdaptiveParam,
    "between_tools": types.ThinkingConfigBetweenToolsParam,
    "disabled": types.ThinkingConfigDisabledParam,
    "enabled": types.ThinkingConfigEnabledParam,
}
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}
_STOP_REASONS = {Ending.LENGTH: "max_tokens", Ending.REFUSAL: "refusal"}
# The real classifier is a model. This one knows the usual names of such a field.
_REASONING_FIELD = re.compile(r'"(thinking|thoughts?|reasoning|scratchpad|chain_of_thought)"')


def extracts_reasoning(ask):
    """Whether the prompt, an example in it or the schema has a field for the model's reasoning."""
    fields = [
        name for node in schemas.nodes(ask.schema or {}) for name in node.get("properties", ())
    ]
    return bool(_REASONING_FIELD.search(ask.prompt + "".join(f'"{name}"' for name in fields)))


EXTRACTION = Say('{"thinking": "I should', Ending.REFUSAL)


class Anthropic(StandIn):
    name = "anthropic"
    route = "/messages"
    models = {model: claude.prices for model, claude in CLAUDES.items()}
    shortest_cached = 512
    troubles = {
        Trouble.BUSY: (429, "This request would exceed your organization's rate limit."),
        Trouble.NO_CREDIT: (400, "Your credit balance is too low to access the Anthropic API."),
        Trouble.SPEND_LIMIT: (400, "You have reached your specified API usage limits."),
        Trouble.BAD_KEY: (401, "invalid x-api-key"),
        Trouble.NO_MODEL: (404, "model: unknown"),
    }

    def has_key(self, headers):
        if "anthropic-version" not in headers:
            self.reject("anthropic-version: header is required")
        return (
            headers["x-api-key"] == self.key if "x-api-key" in headers else super().has_key(headers)
        )

    def error(self, status, message, code=None):
        return {"type": "error", "error": {"type": _ERROR_TYPES[status], "message": message}}

    def read(self, body):
        claude, config = CLAUDES[body["model"]], body.get("output_config", {})
        self._only(body, MessageCreateParamsStreaming, *_SAMPLING)
        self._only(config, types.OutputConfigParam)
        if not 1 <= body.get("max_tokens", 0) <= (128_000 if claude.is_claude_5 else 64_000):
            self.reject("max_tokens: Field required, within the model's maximum")
        if "effort" in config and not claude.is_claude_5:
            self.reject("This model does not support the effort parameter.")
        for name in _SAMPLING:
            if claude.is_claude_5 and body.get(name, 1) != 1:
                self.reject(f"`{name}` is deprecated for this model.")
        if not 0 <= body.get("temperature", 1) <= 1:
            self.reject("temperature: range: 0..1")
        schema = config.get("format", {}).get("schema")
        self._only(config.get("format", {}), types.JSONOutputFormatParam)
        if schema and (complaint := schemas.claude_complaint(schema)):
            self.reject(f"output_config.format.schema: {complaint}")
        blocks = self._blocks(body, claude)
        marked = [end for end, block in enumerate(blocks, 1) if block.get("cache_control")]
        marked += [len(blocks)] if body.get("cache_control") else []
        if len(marked) > 4:
            self.reject("A maximum of 4 blocks with cache_control may be provided.")
        texts = [block["text"] for block in blocks]
        return Ask(body, texts, body["max_tokens"], schema, *self._thinking(body, claude), marked)

    def _only(self, value, params, *others):
        for name in unknown_keys(value, params.__annotations__, others):
            self.reject(f"{name}: Extra inputs are not permitted")

    def _blocks(self, body, claude):
        roles = [message["role"] for message in body["messages"]]
        if roles[:1] in ([], ["system"]):
            self.reject("messages.0: use the top-level `system` parameter for the system prompt")
        if roles[-1] != "user" and claude.is_claude_5:
            self.reject("This model does not support assistant message prefill.")
        contents = [body.get("system") or [], *(message["content"] for message in body["messages"])]
        blocks = [block for content in contents for block in parts(content)]
        if not all(block["text"].strip() for block in blocks):
            self.reject("messages: text content blocks must contain non-whitespace text")
        return blocks

    def _thinking(self, body, claude):
        """How long it thinks, and whether the thoughts are shown."""
        thinking = body.get("thinking", {"type": "adaptive" if claude.is_claude_5 else "disabled"})
        kind = thinking["type"]
        if kind == "disabled" and "between_tools" in claude.thinking_types:
            self.reject(
                'To turn thinking off on this model, send "thinking": {"type": "between_tools"} '
                'instead of {"type": "disabled"}.'
            )
        if kind == "adaptive" and kind not in claude.thinking_types:
            self.reject("adaptive thinking is not supported on this model")
        if kind not in claude.thinking_types:
            self.reject(
                f'"thinking.type.{kind}" is not supported for this model. Use '
                '"thinking.type.adaptive" and "output_config.effort" to control thinking behavior.'
            )
        self._only(thinking, _THINKING[kind])
        if kind in ("disabled", "between_tools"):
            return 0, False
        if kind == "enabled" and not 1024 <= thinking.get("budget_tokens", 0) < body["max_tokens"]:
            self.reject("`max_tokens` must be greater than `thinking.budget_tokens`, itself 1024+.")
        if body.get("temperature", 1) != 1:
            self.reject("`temperature` may only be set to 1 when thinking is enabled.")
        display = thinking.get("display") or ("omitted" if claude.is_claude_5 else "summarized")
        is_brief = body.get("output_config", {}).get("effort") == "low"
        return BRIEFLY if is_brief else AT_LENGTH, display == "summarized"

    def decide(self, ask, say):
        return EXTRACTION if _is_extraction(ask) else say

    def cost(self, ask, output):
        """A refusal for general harms is free if nothing was written, though it reports tokens."""
        is_free = output.ending == Ending.REFUSAL and not output.tokens and not _is_extraction(ask)
        return Decimal(0) if is_free else super().cost(ask, output)

    def events(self, ask, output):
        usage = {
            "input_tokens": output.uncached,
            "cache_read_input_tokens": output.cache_read,
            "cache_creation_input_tokens": output.cache_write,
        }
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": ask.model}
        message |= {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
        reply = [{"type": "message_start", "message": message}, {"type": "ping"}]
        if output.thinking_tokens:
            deltas = [{"type": "thinking_delta", "thinking": word} for word in output.thoughts]
            deltas.append({"type": "signature_delta", "signature": "c2lnbmVk"})
            reply += _block(0, {"type": "thinking", "thinking": "", "signature": ""}, deltas)
        if output.words:
            deltas = [{"type": "text_delta", "text": word} for word in output.words]
            reply += _block(int(output.thinking_tokens > 0), {"type": "text", "text": ""}, deltas)
        ending = self._ending(ask, output)
        return [[event(each, named=True) for each in part] for part in (reply, ending)]

    def _ending(self, ask, output):
        if output.ending == Ending.ERROR:
            return [self.error(529, "Overloaded")]
        if output.ending == Ending.FILTER:
            return [self.error(400, "Output blocked by content filtering policy")]
        delta = {"stop_reason": _STOP_REASONS.get(output.ending, "end_turn"), "stop_details": None}
        if output.ending == Ending.REFUSAL:
            category = "reasoning_extraction" if _is_extraction(ask) else "general_harms"
            details = {"category": category, "explanation": "This request was declined."}
            delta["stop_details"] = {"type": "refusal", **details}
        # The prompt's counts are optional here, as `message_start` has given them.
        usage = {
            "output_tokens": output.tokens,
            "output_tokens_details": {"thinking_tokens": output.thinking_tokens},
        }
        return [{"type": "message_delta", "delta": delta, "usage": usage}, {"type": "message_stop"}]


def _is_extraction(ask):
    return CLAUDES[ask.model].has_classifier and extracts_reasoning(ask)


def _block(index, block, deltas):
    return [
        {"type": "content_block_start", "index": index, "content_block": block},
        *({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": index},
    ]
