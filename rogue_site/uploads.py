"""Refuses a large request as it arrives. Daphne would store all of it before Django saw any."""

from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest

# deploy/nginx/site.conf has the same two.
PUBLIC_MB = 2
ADMIN_MB = 32


class _LimitedRequest(WebRequest):
    _refused = False
    _received = 0

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._check(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        self._check(self._received)
        if not self._refused:
            super().handleContentChunk(data)

    def requestReceived(self, *request_line: bytes) -> None:
        if not self._refused:
            super().requestReceived(*request_line)

    def _check(self, size: int) -> None:
        # The request learns its own path only after its body.
        limit = ADMIN_MB if self.channel._path.startswith(b"/admin/") else PUBLIC_MB
        if size <= limit * 2**20 or self._refused:
            return
        self._refused = True
        words = f"This is too large: the limit is {limit} MB.\n"
        answer = (
            "HTTP/1.1 413 Content Too Large\r\nConnection: close\r\nContent-Type: text/plain\r\n"
            f"Content-Length: {len(words)}\r\n\r\n{words}"
        )
        self.channel.transport.write(answer.encode())
        self.channel.loseConnection()


def limit(factory: HTTPFactory) -> None:
    build = factory.buildProtocol

    def build_limited(address: Any) -> Any:
        protocol = build(address)
        protocol.requestFactory = _LimitedRequest
        return protocol

    factory.buildProtocol = build_limited
