"""llama.cpp offers to keep a connection, then hangs up after a stream, under the next call."""

import httpx2

_hanging_up: set[bytes] = set()


def distrust(url: httpx2.URL | str) -> None:
    _hanging_up.add(httpx2.URL(url).netloc)


async def learn_from(response: httpx2.Response) -> None:
    if response.headers.get("server") == "llama.cpp":
        distrust(response.url)


async def decline_if_distrusted(request: httpx2.Request) -> None:
    if request.url.netloc in _hanging_up:
        request.headers["Connection"] = "close"
