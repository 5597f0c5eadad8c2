"""OpenAI's Chat Completions, which the other providers each copy with differences."""

from tests.support.providers.base import Ask, Ending, StandIn, event, parts

DONE = b"data: [DONE]\n\n"


class Compatible(StandIn):
    thoughts_field = "reasoning_content"
    # The names of the token limit that it heeds. It ignores any other.
    limit_fields = ("max_completion_tokens", "max_tokens")
    finish_reasons = {Ending.LENGTH: "length", Ending.FILTER: "content_filter"}

    def error(self, status, message, code=None):
        return {"error": {"message": message, "type": "invalid_request_error", "code": code}}

    def read(self, body):
        blocks = [part["text"] for each in body["messages"] for part in parts(each["content"])]
        limit = next((body[name] for name in self.limit_fields if name in body), None)
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        ask = Ask(body, blocks, limit, schema)
        self.check(ask)
        return ask

    def check(self, ask):
        """Reject the request, or note on it how the model will think."""
        raise NotImplementedError

    def events(self, ask, output):
        reply = [self.chunk(ask, delta) for delta in self.deltas(output)]
        return list(map(event, reply)), [*map(event, self.ending(ask, output)), DONE]

    def deltas(self, output):
        thoughts = [{self.thoughts_field: word} for word in output.thoughts]
        speech = [{"content": word} for word in output.words]
        return [{"role": "assistant", "content": ""}, *thoughts, *speech]

    def ending(self, ask, output):
        if output.ending == Ending.ERROR:
            return [{"error": {"code": 500, "message": "Internal error.", "type": "server_error"}}]
        chunks = [self.last_chunk(ask, output)]
        if ask.body.get("stream_options", {}).get("include_usage"):
            chunks.append(chunks[0] | {"choices": [], "usage": self.usage(output)})
        return chunks

    def last_chunk(self, ask, output):
        return self.chunk(ask, {}, self.finish_reasons.get(output.ending, "stop"))

    def chunk(self, ask, delta, finish_reason=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        head = {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": ask.model}
        return head | {"choices": [choice]}

    def usage(self, output):
        return {
            "prompt_tokens": output.prompt_tokens,
            "completion_tokens": output.tokens,
            "total_tokens": output.prompt_tokens + output.tokens,
        }
