"""OpenAI's Responses API: developers.openai.com/api/reference/resources/responses"""

from openai.types.responses.response_create_params import ResponseCreateParamsStreaming
from openai.types.shared_params import Reasoning

from tests.support.providers import schemas
from tests.support.providers.base import (
    AT_LENGTH,
    BRIEFLY,
    Ask,
    Ending,
    Prices,
    StandIn,
    Trouble,
    event,
    parts,
    unknown_keys,
)

_EFFORTS = {"none": 0, "low": BRIEFLY} | dict.fromkeys(
    ("medium", "high", "xhigh", "max"), AT_LENGTH
)
_INCOMPLETE = {Ending.LENGTH: "max_output_tokens", Ending.FILTER: "content_filter"}
_WITHOUT_REASONING = "gpt-4.1"


class OpenAI(StandIn):
    name = "openai"
    route = "/responses"
    models = {
        "gpt-6-luna": Prices("0.10", "0.01", "0.125", "0.50"),
        _WITHOUT_REASONING: Prices("2", "0.5", "2", "8"),
    }
    troubles = {
        Trouble.BUSY: (429, "Rate limit reached on requests per min.", "rate_limit_exceeded"),
        Trouble.NO_CREDIT: (429, "You exceeded your current quota.", "insufficient_quota"),
        Trouble.SPEND_LIMIT: (429, "The limit was reached.", "project_spend_limit_exceeded"),
        Trouble.BAD_KEY: (401, "Incorrect API key provided.", "invalid_api_key"),
        Trouble.NO_MODEL: (404, "The requested model does not exist.", "model_not_found"),
    }

    def error(self, status, message, code=None):
        kind = "requests" if status == 429 else "invalid_request_error"
        return {"error": {"message": message, "type": kind, "param": None, "code": code}}

    def read(self, body):
        reasoning = body.get("reasoning") or {}
        for name in (
            *unknown_keys(body, ResponseCreateParamsStreaming.__annotations__),
            *unknown_keys(reasoning, Reasoning.__annotations__),
            *unknown_keys(body.get("stream_options") or {}, ["include_obfuscation"]),
        ):
            self.reject(f"Unknown parameter: '{name}'.", "unknown_parameter")
        if body.get("max_output_tokens", 16) < 16:
            self.reject("Invalid 'max_output_tokens': expected >= 16.", "integer_below_min_value")
        blocks = self._blocks(body)
        schema = self._schema(body.get("text", {}).get("format", {"type": "text"}), blocks)
        thinking, shown = self._thinking(body, reasoning), bool(reasoning.get("summary"))
        return Ask(body, blocks, body.get("max_output_tokens"), schema, thinking, shown)

    def _blocks(self, body):
        given = body["input"]
        blocks = [body["instructions"]] if body.get("instructions") else []
        for message in [{"role": "user", "content": given}] if isinstance(given, str) else given:
            kind = "output_text" if message["role"] == "assistant" else "input_text"
            content = message["content"]
            if isinstance(content, list) and any(part["type"] != kind for part in content):
                self.reject(f"Invalid value. Supported values are: '{kind}'.", "invalid_value")
            blocks += [part["text"] for part in parts(content)]
        return blocks

    def _thinking(self, body, reasoning):
        if body["model"] == _WITHOUT_REASONING:
            if reasoning.get("effort"):
                self._unsupported("reasoning.effort")
            return 0
        effort = reasoning.get("effort") or "medium"
        if effort not in _EFFORTS:
            self.reject(f"Unsupported value: '{effort}' for this model.", "unsupported_value")
        for name in ("temperature", "top_p"):
            if effort != "none" and body.get(name, 1) != 1:
                self._unsupported(name)
        return _EFFORTS[effort]

    def _unsupported(self, name):
        message = f"Unsupported parameter: '{name}' is not supported with this model."
        self.reject(message, "unsupported_parameter")

    def _schema(self, form, blocks):
        if form["type"] == "json_object" and "json" not in "".join(blocks).lower():
            self.reject("Input messages must contain the word 'json' to use 'json_object'.")
        if form["type"] != "json_schema":
            return None
        for name in {"name", "schema"} - form.keys():
            self.reject(f"Missing required parameter: 'text.format.{name}'.")
        if form.get("strict", True) and (complaint := schemas.strict_complaint(form["schema"])):
            message = f"Invalid schema for response_format '{form['name']}': {complaint}"
            self.reject(message, "invalid_json_schema")
        return form["schema"]

    def events(self, ask, output):
        response = {"id": "resp_1", "object": "response", "created_at": 1, "model": ask.model}
        response |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "output": []}
        reply = [{"type": "response.created", "response": response | {"status": "in_progress"}}]
        if output.thinking_tokens:
            reply += _reasoning(output)
        if output.words:
            reply += _message(output, index=int(output.thinking_tokens > 0))
        items = [each["item"] for each in reply if each["type"] == "response.output_item.done"]
        response |= {"output": items, "status": "completed", "usage": _usage(ask, output)}
        if reason := _INCOMPLETE.get(output.ending):
            response |= {"status": "incomplete", "incomplete_details": {"reason": reason}}
        if output.ending == Ending.ERROR:
            error = {"code": "server_error", "message": "The model failed to generate a response."}
            response |= {"status": "failed", "error": error, "usage": None}
        reply.append({"type": f"response.{response['status']}", "response": response})
        sent = [event(each | {"sequence_number": n}, named=True) for n, each in enumerate(reply)]
        return sent[:-1], sent[-1:]


def _usage(ask, output):
    # Before GPT-5.6, writing to the cache is neither reported nor charged.
    written = 0 if ask.model == _WITHOUT_REASONING else output.cache_write
    return {
        "input_tokens": output.prompt_tokens,
        "input_tokens_details": {"cached_tokens": output.cache_read, "cache_write_tokens": written},
        "output_tokens": output.tokens,
        "output_tokens_details": {"reasoning_tokens": output.thinking_tokens},
        "total_tokens": output.prompt_tokens + output.tokens,
    }


def _reasoning(output):
    item = {"id": "rs_1", "type": "reasoning", "summary": []}
    if not output.thoughts:
        return _item(0, item, [], item)
    part = {"type": "summary_text", "text": "".join(output.thoughts)}
    steps = [
        ("reasoning_summary_part.added", {"part": part | {"text": ""}}),
        *(("reasoning_summary_text.delta", {"delta": word}) for word in output.thoughts),
        ("reasoning_summary_text.done", {"text": part["text"]}),
        ("reasoning_summary_part.done", {"part": part}),
    ]
    return _item(0, item, steps, item | {"summary": [part]}, summary_index=0)


def _message(output, index):
    item = {"id": "msg_1", "type": "message", "role": "assistant", "status": "in_progress"}
    is_refusal = output.ending == Ending.REFUSAL
    kind, field = ("refusal", "refusal") if is_refusal else ("output_text", "text")
    extra = {} if is_refusal else {"logprobs": []}
    part = {"type": kind, field: "".join(output.words)} | (
        {} if is_refusal else {"annotations": []}
    )
    steps = [
        ("content_part.added", {"part": part | {field: ""}}),
        *((f"{kind}.delta", {"delta": word, **extra}) for word in output.words),
        (f"{kind}.done", {field: part[field], **extra}),
        ("content_part.done", {"part": part}),
    ]
    status = "incomplete" if output.ending in _INCOMPLETE else "completed"
    done = item | {"content": [part], "status": status}
    return _item(index, item | {"content": []}, steps, done, content_index=0)


def _item(index, item, steps, done, **place):
    place |= {"output_index": index, "item_id": item["id"]}
    return [
        {"type": "response.output_item.added", "output_index": index, "item": item},
        *({"type": f"response.{name}", **place, **fields} for name, fields in steps),
        {"type": "response.output_item.done", "output_index": index, "item": done},
    ]
