"""The servers that people run themselves, each with Qwen3, which thinks unless told not to."""

from tests.support.providers import schemas
from tests.support.providers.base import AT_LENGTH, Prices, Trouble
from tests.support.providers.compatible import Compatible


class Ollama(Compatible):
    """docs.ollama.com/api/openai-compatibility"""

    name = "ollama"
    # The second cannot think.
    models = {"qwen3:8b": Prices(), "llama3.2": Prices()}
    thoughts_field = "reasoning"
    limit_fields = ("max_tokens",)
    troubles = {
        Trouble.BUSY: (503, "server busy, please try again. maximum pending requests exceeded"),
        Trouble.NO_MODEL: (404, "model not found, try pulling it first"),
    }

    def has_key(self, headers):
        return True

    def check(self, ask):
        effort = ask.body.get("reasoning", {}).get("effort", ask.body.get("reasoning_effort"))
        if effort not in (None, "none", "low", "medium", "high", "max"):
            self.reject(f"invalid reasoning value: '{effort}'")
        can_think = ask.model == "qwen3:8b"
        if effort not in (None, "none") and not can_think:
            self.reject(f'"{ask.model}" does not support thinking')
        ask.thinking_tokens = AT_LENGTH if can_think and effort != "none" else 0


class Vllm(Compatible):
    """docs.vllm.ai/en/latest/features/reasoning_outputs, started with a reasoning parser."""

    name = "vllm"
    models = {"Qwen/Qwen3-8B": Prices()}
    thoughts_field = "reasoning"
    context_tokens = 32_768
    troubles = {
        Trouble.BUSY: (503, "The server is overloaded."),
        Trouble.BAD_KEY: (401, "Unauthorized"),
        Trouble.NO_MODEL: (404, "The model does not exist."),
    }

    def error(self, status, message, code=None):
        return {"error": {"message": message, "param": None, "code": status}}

    def check(self, ask):
        if any("uniqueItems" in node for node in schemas.nodes(ask.schema or {})):
            self.reject('Grammar error: Unimplemented keys: ["uniqueItems"]')
        if len(ask.prompt.split()) + (ask.limit or 0) > self.context_tokens:
            self.reject(f"This model's maximum context length is {self.context_tokens} tokens.")
        ask.thinking_tokens = _by_template(ask)


class LlamaCpp(Compatible):
    """github.com/ggml-org/llama.cpp/tree/master/tools/server"""

    name = "llama_cpp"
    models = {"Qwen3-8B-Q4_K_M.gguf": Prices()}
    troubles = {
        Trouble.BUSY: (503, "Loading model", "unavailable_error"),
        Trouble.BAD_KEY: (401, "Invalid API Key", "authentication_error"),
        Trouble.NO_MODEL: (400, "model not found"),
    }

    def error(self, status, message, code=None):
        kind = code or "invalid_request_error"
        return {"error": {"code": status, "message": message, "type": kind}}

    def check(self, ask):
        ask.thinking_tokens = _by_template(ask)


def _by_template(ask):
    is_on = ask.body.get("chat_template_kwargs", {}).get("enable_thinking", True)
    return AT_LENGTH if is_on else 0
