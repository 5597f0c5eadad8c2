"""DeepSeek: api-docs.deepseek.com/api/create-chat-completion"""

from tests.support.providers.base import AT_LENGTH, Ending, Prices, Trouble
from tests.support.providers.compatible import Compatible


class DeepSeek(Compatible):
    name = "deepseek"
    # These prices are made up.
    models = {"deepseek-flash": Prices("0.20", "0.02", "0.20", "0.80")}
    limit_fields = ("max_tokens",)
    shortest_cached = 64
    finish_reasons = Compatible.finish_reasons | {Ending.ERROR: "insufficient_system_resource"}
    troubles = {
        Trouble.BUSY: (429, "Rate limit reached."),
        Trouble.NO_CREDIT: (402, "Insufficient Balance"),
        Trouble.BAD_KEY: (401, "Authentication Fails, Your api key is invalid"),
        Trouble.NO_MODEL: (400, "Model Not Exist"),
    }

    def check(self, ask):
        form = ask.body.get("response_format", {}).get("type")
        if form == "json_schema":
            self.reject("This response_format type is unavailable now")
        if form == "json_object" and "json" not in ask.prompt.lower():
            self.reject("Prompt must contain the word 'json' to use 'response_format'.")
        is_off = ask.body.get("thinking", {}).get("type") == "disabled"
        ask.thinking_tokens = 0 if is_off else AT_LENGTH

    def events(self, ask, output):
        reply, ending = super().events(ask, output)
        return [b": keep-alive\n\n", *reply], ending

    def ending(self, ask, output):
        usage = self.usage(output) | {
            "prompt_cache_hit_tokens": output.cache_read,
            "prompt_cache_miss_tokens": output.prompt_tokens - output.cache_read,
            "prompt_tokens_details": {"cached_tokens": output.cache_read},
            "completion_tokens_details": {"reasoning_tokens": output.thinking_tokens},
        }
        return [self.last_chunk(ask, output) | {"usage": usage}]
