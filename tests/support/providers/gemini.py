"""Gemini's compatible route: ai.google.dev/gemini-api/docs/openai"""

from tests.support.providers.base import AT_LENGTH, BRIEFLY, Ending, Prices, Trouble, unknown_keys
from tests.support.providers.compatible import Compatible

_FIELDS = (
    *("model", "messages", "stream", "stream_options", "max_tokens", "max_completion_tokens"),
    *("temperature", "top_p", "stop", "n", "response_format", "reasoning_effort", "extra_body"),
)
_THINKING_FIELDS = ("include_thoughts", "thinking_level", "thinking_budget")
_STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}


class Gemini(Compatible):
    name = "gemini"
    root = "/v1beta/openai"
    # Only the first can stop thinking.
    models = {
        "gemini-2.5-flash": Prices("0.30", "0.03", "0.30", "2.50"),
        "gemini-2.5-pro": Prices("1.25", "0.125", "1.25", "10"),
        "gemini-3.5-flash-lite": Prices("0.30", "0.03", "0.30", "2.50"),
        "gemini-3.8-flash": Prices("0.75", "0.075", "0.75", "3.75"),
    }
    finish_reasons = {Ending.LENGTH: "length", Ending.FILTER: "content_filter: PROHIBITED_CONTENT"}
    troubles = {
        # It speaks of billing, though a minute's wait mends it.
        Trouble.BUSY: (
            429,
            "You exceeded your current quota, please check your plan and billing details.",
        ),
        Trouble.NO_CREDIT: (429, "Your prepayment credits are depleted."),
        Trouble.SPEND_LIMIT: (429, "Your project has exceeded its monthly spending cap."),
        Trouble.BAD_KEY: (400, "API key not valid. Please pass a valid API key."),
        Trouble.NO_MODEL: (404, "The model is not found for API version v1main."),
    }

    def error(self, status, message, code=None):
        return [{"error": {"code": status, "message": message, "status": _STATUSES[status]}}]

    def check(self, ask):
        body = ask.body
        config = body.get("extra_body", {}).get("google", {}).get("thinking_config", {})
        for name in (*unknown_keys(body, _FIELDS), *unknown_keys(config, _THINKING_FIELDS)):
            self.reject(f'Invalid JSON payload received. Unknown name "{name}": Cannot find field.')
        if config and "reasoning_effort" in body:
            self.reject(
                "Expected one of either `reasoning_effort` or custom `thinking_config`; found both."
            )
        is_gemini_3 = ask.model.startswith("gemini-3")
        if "thinking_level" in config and not is_gemini_3:
            self.reject("Thinking level is not supported for this model.")
        level = body.get("reasoning_effort", config.get("thinking_level", "")).lower()
        if level == "minimal" and ask.model == "gemini-3.8-flash":
            self.reject("Thinking level MINIMAL is not supported for this model.")
        is_off = level == "none" or config.get("thinking_budget") == 0
        if is_off and ask.model != "gemini-2.5-flash":
            self.reject("Budget 0 is invalid. This model only works in thinking mode.")
        is_brief = level in ("minimal", "low") or 0 < config.get("thinking_budget", 0) <= 1024
        ask.thinking_tokens = 0 if is_off else BRIEFLY if is_brief else AT_LENGTH
        ask.shows_thoughts = bool(config.get("include_thoughts"))

    def deltas(self, output):
        """Thoughts are flagged content. Their closing tag opens the first chunk of speech."""
        thoughts, speech = list(output.thoughts), list(output.words)
        if thoughts:
            thoughts[0] = f"<thought>{thoughts[0]}"
            speech[:1] = [f"</thought>{word}" for word in speech[:1]]
        flag = {"extra_content": {"google": {"thought": True}}}
        deltas = [{"content": word, **flag} for word in thoughts]
        deltas += [{"content": word} for word in speech]
        return [{"role": "assistant", **delta} for delta in deltas]

    def usage(self, output):
        """Thinking is billed, but shows in the total alone."""
        cached = {"prompt_tokens_details": {"cached_tokens": output.cache_read}}
        spoken = {"completion_tokens": len(output.words)}
        return super().usage(output) | spoken | (cached if output.cache_read else {})
