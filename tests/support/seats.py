"""Takes a seat as a program or a browser does: over HTTP and a real websocket."""

import contextlib
import itertools
import json
from importlib import import_module
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from django.conf import settings
from websockets.sync.client import connect

from games.visitors import VISITOR

_act_ids = itertools.count()


class Client:
    """`frames` keeps all that has been read; `clips` the binary ones."""

    def __init__(self, socket):
        self.socket = socket
        self.frames = []
        self.clips = []

    def send(self, **frame):
        self.socket.send(json.dumps(frame))

    def act(self, kind, *, id=None, **fields):
        """Act, and return the ack or the error."""
        id = id or f"act-{next(_act_ids)}"
        self.send(type="act", id=id, action={"kind": kind, **fields})
        return self.until(id=id)

    def until(self, timeout=15, **wanted):
        """Read up to the next frame that has these values."""
        while True:
            frame = self.read(timeout)
            if wanted.items() <= frame.items():
                return frame

    def seen(self, **wanted):
        """The first such frame, whether it has been read or is still to come."""
        return next(iter(self.all(**wanted)), None) or self.until(**wanted)

    def all(self, **wanted):
        return [frame for frame in self.frames if wanted.items() <= frame.items()]

    def read(self, timeout=15):
        message = self.socket.recv(timeout)
        if isinstance(message, str):
            self.frames.append(json.loads(message))
            return self.frames[-1]
        end = 4 + int.from_bytes(message[:4], "big")
        self.clips.append({"type": "audio", **json.loads(message[4:end]), "wav": message[end:]})
        return self.clips[-1]


class Seats:
    def __init__(self, site, stack):
        self.site = site
        self._stack = stack

    def post(self, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        try:
            response = urlopen(Request(f"{self.site.url}/api/sessions", data, headers or {}))
        except HTTPError as error:
            response = error
        with response:
            return response.status, json.load(response)

    def open(self, path, **options):
        socket = connect(
            self.site.ws_url + path, proxy=None, max_size=None, max_queue=None, **options
        )
        return Client(self._stack.enter_context(socket))

    def as_program(self, **body):
        status, created = self.post(body)
        assert status == 201, created
        client = self.open(created["socket"])
        client.id, client.path = created["id"], created["socket"]
        client.until(type="state")
        return client

    def as_visitor(self, session, visitor, origin=None, *, watching=False):
        store = import_module(settings.SESSION_ENGINE).SessionStore()
        store[VISITOR] = visitor
        store.create()
        cookie = {"Cookie": f"{settings.SESSION_COOKIE_NAME}={store.session_key}"}
        path = f"/ws/games/{session.id}/" + ("watch/" if watching else "")
        return self.open(path, origin=origin or self.site.url, additional_headers=cookie)


@pytest.fixture
def seats(site):
    with contextlib.ExitStack() as stack:
        yield Seats(site, stack)
