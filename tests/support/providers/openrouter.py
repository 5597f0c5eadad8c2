"""OpenRouter, with Claude or GPT behind it: openrouter.ai/docs/api/reference/overview"""

import json
from decimal import Decimal

from tests.support.provider import Fault
from tests.support.providers import schemas
from tests.support.providers.anthropic import CLAUDES, EXTRACTION, extracts_reasoning
from tests.support.providers.base import AT_LENGTH, BRIEFLY, Ending, Rejected, Trouble, parts
from tests.support.providers.compatible import Compatible
from tests.support.providers.openai import OpenAI

OWN_KEY_FEE = Decimal("0.05")


class OpenRouter(Compatible):
    name = "openrouter"
    root = "/api/v1"
    # The second cannot stop thinking.
    models = {
        "anthropic/claude-opus-5": CLAUDES["claude-opus-5"].prices,
        "anthropic/claude-opus-5.5": CLAUDES["claude-opus-5-5"].prices,
        "openai/gpt-6-luna": OpenAI.models["gpt-6-luna"],
    }
    finish_reasons = Compatible.finish_reasons | {
        Ending.REFUSAL: "content_filter",
        Ending.ERROR: "error",
    }
    troubles = {
        Trouble.BUSY: (429, "Rate limit exceeded."),
        Trouble.NO_CREDIT: (402, "Insufficient credits."),
        Trouble.SPEND_LIMIT: (403, "Key limit exceeded (total limit)."),
        Trouble.BAD_KEY: (401, "User not found."),
        Trouble.NO_MODEL: (400, "unknown is not a valid model ID"),
    }
    # Whether the account brings its own key for the upstream provider, who then bills it.
    is_byok = False

    def error(self, status, message, code=None):
        return {"error": {"message": message, "code": status}}

    def reject_upstream(self, message):
        raw = {"type": "error", "error": {"type": "invalid_request_error", "message": message}}
        body = self.error(400, "Provider returned error")
        body["error"]["metadata"] = {"raw": json.dumps(raw), "provider_name": "Upstream"}
        raise Rejected(Fault(400, body=body))

    def check(self, ask):
        body, is_claude = ask.body, ask.model.startswith("anthropic/")
        is_strict = body.get("response_format", {}).get("json_schema", {}).get("strict")
        complain = schemas.claude_complaint if is_claude else schemas.strict_complaint
        if ask.schema and (is_claude or is_strict) and (complaint := complain(ask.schema)):
            self.reject_upstream(f"Invalid schema: {complaint}")
        reasoning = body.get("reasoning", {})
        effort = reasoning.get("effort", body.get("reasoning_effort"))
        is_off = effort == "none" or reasoning.get("enabled") is False
        if is_off and ask.model == "anthropic/claude-opus-5.5":
            self.reject("Reasoning is mandatory for this endpoint and cannot be disabled.")
        ask.thinking_tokens = 0 if is_off else BRIEFLY if effort == "low" else AT_LENGTH
        ask.shows_thoughts = not reasoning.get("exclude")
        if is_claude:
            blocks = [part for each in body["messages"] for part in parts(each["content"])]
            ask.breakpoints = [end for end, part in enumerate(blocks, 1) if "cache_control" in part]
            ask.breakpoints += [len(blocks)] if "cache_control" in body else []

    def decide(self, ask, say):
        return EXTRACTION if ask.model.startswith("anthropic/") and extracts_reasoning(ask) else say

    def cost(self, ask, output):
        return super().cost(ask, output) * (1 + OWN_KEY_FEE * self.is_byok)

    def events(self, ask, output):
        reply, ending = super().events(ask, output)
        return [b": OPENROUTER PROCESSING\n\n", *reply], ending

    def deltas(self, output):
        """Thoughts come twice in each delta."""
        thoughts = [
            {"reasoning": word, "reasoning_details": [{"type": "reasoning.text", "text": word}]}
            for word in output.thoughts
        ]
        deltas = [*thoughts, *({"content": word} for word in output.words)]
        return [{"role": "assistant", "content": ""} | delta for delta in deltas]

    def ending(self, ask, output):
        last = self.last_chunk(ask, output)
        if output.ending == Ending.ERROR:
            return [last | self.error(502, "Provider disconnected unexpectedly")]
        if output.ending == Ending.REFUSAL:
            last["choices"][0]["native_finish_reason"] = "refusal"
        return [last, self.chunk(ask, {"content": ""}) | {"usage": self.usage(output)}]

    def usage(self, output):
        upstream = output.cost / (1 + OWN_KEY_FEE * self.is_byok)
        return super().usage(output) | {
            "prompt_tokens_details": {
                "cached_tokens": output.cache_read,
                "cache_write_tokens": output.cache_write,
            },
            "completion_tokens_details": {"reasoning_tokens": output.thinking_tokens},
            "is_byok": self.is_byok,
            "cost": float(output.cost - upstream if self.is_byok else output.cost),
            "cost_details": {"upstream_inference_cost": float(upstream)},
        }
