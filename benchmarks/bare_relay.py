"""The least that a site on Daphne, Channels and the SDK can do with a question.

It passes the question to the provider and the reply back in five frames, and stores nothing.
`benchmarks.crowd cost` runs it as a baseline: python -m benchmarks.bare_relay PROVIDER_URL
"""

import sys

import daphne.server
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from openai import AsyncOpenAI, AsyncStream, DefaultAsyncHttpxClient

# The stand-in's replies have 60 tokens.
TOKENS_A_FRAME = 12


class Relay(AsyncJsonWebsocketConsumer):
    async def receive_json(self, frame):
        question = {"role": "user", "content": frame["action"]["text"]}
        body = {"model": "any", "messages": [question], "stream": True}
        stream = await client.post(
            "/chat/completions",
            body=body,
            cast_to=object,
            stream=True,
            stream_cls=AsyncStream[object],
        )
        tokens = []
        async for event in stream:
            if token := event["choices"][0]["delta"].get("content"):
                tokens.append(token)
                if len(tokens) % TOKENS_A_FRAME == 1:
                    await self.send_json({"type": "delta", "text": "".join(tokens)})
        await self.send_json({"type": "turn", "kind": "answer", "text": "".join(tokens)})


def announce_port():
    print(server.listening_addresses[0][1], flush=True)


if __name__ == "__main__":
    settings.configure()
    transport = DefaultAsyncHttpxClient(trust_env=False)
    client = AsyncOpenAI(base_url=sys.argv[1], api_key="none", http_client=transport)
    server = daphne.server.Server(
        Relay.as_asgi(),
        endpoints=["tcp:port=0:interface=127.0.0.1:backlog=1024"],
        ready_callable=lambda: daphne.server.twisted_loop.call_soon(announce_port),
    )
    server.run()
