"""Reads a socket's text aloud, sentence by sentence, one speaker at a time."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from itertools import count

from django.conf import settings

from providers.speech import voices
from providers.speech.errors import SpeechUnavailable
from providers.speech.sentences import Sentences

# About 20 seconds of speech. No more is made, or paid for, until some of it has been played.
MOST_UNPLAYED_BYTES = 1_000_000

logger = logging.getLogger(__name__)


def source_of_voice(language: str) -> str:
    if settings.ROGUE_VOICE == "off":
        return "off"
    return "server" if voices.can_speak(language) else "browser"


@dataclass
class _Utterance:
    seat: str
    voice: int
    heard: str = ""
    dropped: bool = False
    splitter: Sentences = field(default_factory=Sentences)
    pieces: asyncio.Queue[str | None] = field(default_factory=asyncio.Queue)


class Speaker:
    """Exists only while the listener has the sound on."""

    def __init__(
        self, language: str, payer: str, send: Callable[[str | bytes], Awaitable[None]]
    ) -> None:
        self._language, self._payer = language, payer
        self._send = send
        self._open: dict[str, _Utterance] = {}
        self._queue: asyncio.Queue[_Utterance] = asyncio.Queue()
        self._unplayed: dict[int, int] = {}
        self._was_played = asyncio.Event()
        self._clips = count(1)
        self._work = asyncio.create_task(self._speak_forever())

    def hear(self, seat: str, voice: int, text: str) -> None:
        """`text` is all that the seat has said so far."""
        if seat not in self._open:
            self._open[seat] = _Utterance(seat, voice)
            self._queue.put_nowait(self._open[seat])
        utterance = self._open[seat]
        if text.startswith(utterance.heard):
            for piece in utterance.splitter.feed(text.removeprefix(utterance.heard)):
                utterance.pieces.put_nowait(piece)
            utterance.heard = text
        elif utterance.heard.startswith(text):
            # The turn was stored without the half sentence that ended the stream.
            utterance.splitter = Sentences()

    def finish(self, seat: str) -> None:
        if utterance := self._open.pop(seat, None):
            for piece in (*utterance.splitter.finish(), None):
                utterance.pieces.put_nowait(piece)

    def drop(self, seat: str) -> None:
        if seat in self._open:
            self._open[seat].dropped = True
            self.finish(seat)

    def played(self, clip: int) -> None:
        self._unplayed.pop(clip, None)
        self._was_played.set()

    def stop(self) -> None:
        self._work.cancel()

    async def _speak_forever(self) -> None:
        while True:
            utterance = await self._queue.get()
            while (piece := await utterance.pieces.get()) is not None:
                while sum(self._unplayed.values()) >= MOST_UNPLAYED_BYTES:
                    self._was_played.clear()
                    await self._was_played.wait()
                if not utterance.dropped:
                    frame = await self._voiced(utterance, piece)
                    if not utterance.dropped:
                        await self._send(frame)

    async def _voiced(self, utterance: _Utterance, text: str) -> str | bytes:
        seat, voice, language = utterance.seat, utterance.voice, self._language
        try:
            wav = await voices.synthesise(text, voice=voice, language=language, payer=self._payer)
        except SpeechUnavailable as error:
            logger.info("The browser will speak: %s", error)
            say = {"type": "say", "seat": seat, "voice": voice, "language": language, "text": text}
            return json.dumps(say)
        clip = next(self._clips)
        self._unplayed[clip] = len(wav)
        header = json.dumps({"clip": clip, "seat": seat}).encode()
        return len(header).to_bytes(4, "big") + header + wav
