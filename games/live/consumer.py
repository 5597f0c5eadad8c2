"""One viewer's socket. All that it sends comes from its picture, or is vouched for by it."""

import json
import logging
from contextlib import ExitStack
from typing import Any

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async as in_database
from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import DatabaseError
from django.utils import translation

from games import absence, access, rate_limits, record, stalls, viewing
from games.live import (
    admission,
    announce,
    clock,
    crowding,
    incoming,
    onlookers,
    warming,
)
from games.live.layer import LOCAL
from games.live.roll_call import RollCall
from games.live.speaker import Speaker, source_of_voice
from games.models import Seat, Session
from games.refusals import worded
from games.rules.frames import Frame
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.signals import seat_acting
from providers import outage

NOT_YOURS = 4404
TOO_MANY = 4429

logger = logging.getLogger(__name__)


class GameConsumer(AsyncWebsocketConsumer):
    admitted: admission.Admitted
    group = ""
    speaker: Speaker | None = None
    roll: RollCall | None = None

    async def __call__(self, *args: Any) -> None:
        # Channels calls `disconnect` only for a socket that ends well.
        with ExitStack() as self.places:
            try:
                await super().__call__(*args)
            finally:
                await self.let_go()

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first queue every delta behind the one database thread.
        if self.group or message["type"].startswith("websocket."):
            try:
                await getattr(self, get_handler_name(message))(message)
            except Session.DoesNotExist:
                await self.turn_away(_not_found(), NOT_YOURS)

    async def connect(self) -> None:
        await self.accept()
        scope: dict[str, Any] = dict(self.scope)
        self.language = admission.language_of(scope)
        try:
            self.places.enter_context(crowding.in_process())
            self.places.enter_context(crowding.from_address(admission.address_of(scope)))
            admitted = await in_database(admission.admit)(scope)
            if admitted and admitted.seat:
                self.places.enter_context(crowding.on_seat(admitted.seat))
        except Refusal as refusal:
            await self.turn_away(refusal, TOO_MANY)
            return
        await (self.join(admitted) if admitted else self.turn_away(_not_found(), NOT_YOURS))

    async def join(self, admitted: admission.Admitted) -> None:
        self.admitted, session = admitted, admitted.session
        self.sent = self.turns_known = 0
        self.state: Frame = {}
        self.streams: dict[str, str] = {}
        self.written: dict[str, str] = {}
        self.group = announce.group_of(session.id)
        self.roll = RollCall.of(admitted)
        onlookers.arrive(session)
        await self.channel_layer.group_add(self.group, self.channel_name)
        voice = source_of_voice(session.language)
        await self.tell(
            {"type": "hello", "seat": admitted.viewer, "game": session.game, "voice": voice}
        )
        await self.catch_up()
        self.set_voice(admitted.seat is not None and admitted.seat.wants_voice)
        if self.roll:
            await self.roll.call()
        if admitted.game and admitted.seat:
            clock.spawn(warming.warm(session, admitted.game))

    async def turn_away(self, refusal: Refusal, code: int) -> None:
        await self.let_go()
        await self.refuse(refusal)
        await self.close(code)

    async def let_go(self) -> None:
        self.places.close()
        if group := self.group:
            self.group = ""
            self.set_voice(False)
            onlookers.leave(self.admitted.session)
            await self.channel_layer.group_discard(group, self.channel_name)
            if self.roll:
                self.roll.stop()
                await self.roll.call()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.group:
            return
        frame = None
        try:
            frame = incoming.read(text_data)
            rate_limits.count_frame(self.channel_name)
            await self.obey(frame)
        except Refusal as refusal:
            await self.refuse(refusal, frame)
        except DatabaseError:
            outage.note()
            logger.exception("An action in %s was not stored", self.admitted.session)
            await self.refuse(Refusal("unavailable", _("That was not saved. Try again.")), frame)

    async def obey(self, frame: incoming.Incoming) -> None:
        session_id = self.admitted.session.id
        match frame:
            case incoming.Act(id=act_id, raw=action, key=key):
                seat, session = self.seat(), self.admitted.session
                await seat_acting.asend(Seat, session=session, seat=seat, action=action)
                change = await in_database(record.act)(seat, action, act_id, key)
                await clock.carry_on(session_id, change)
                await self.tell({"type": "ack", "id": act_id})
            case incoming.Leave():
                await in_database(absence.leave)(self.seat())
                await announce.changed(session_id)
            case incoming.Retry():
                await in_database(stalls.try_again)(self.seat().session_id)
            case incoming.Voice(on=on):
                self.set_voice(on)
            case incoming.Played(clip=clip) if self.speaker:
                self.speaker.played(clip)

    async def game_changed(self, message: dict[str, Any]) -> None:
        await self.catch_up(message.get(LOCAL))

    async def game_writing(self, message: dict[str, Any]) -> None:
        key, text = message["key"], message["text"]
        if key not in self.streams:
            return
        seat = self.streams[key]
        if not text.startswith(self.written.get(key, "")):
            await self.discard(key)
        if new := text.removeprefix(self.written.get(key, "")):
            self.written[key] = text
            await self.tell({"type": "delta", "seat": seat, "text": new})
            self.voice(seat, text)

    async def game_queued(self, message: dict[str, Any]) -> None:
        if seat := self.streams.get(message["key"]):
            await self.tell({"type": "queue", "seat": seat, "place": message["place"]})

    async def game_reading(self, message: dict[str, Any]) -> None:
        await self.tell({"type": "reading", "percent": message["percent"]})

    async def game_roll_called(self, message: dict[str, Any]) -> None:
        if self.roll:
            await self.roll.answer()

    async def game_present(self, message: dict[str, Any]) -> None:
        if self.roll and self.roll.hear(message["seat"]):
            await self.catch_up()

    async def catch_up(self, change: record.Change | None = None) -> None:
        """From the change if it follows on from what the socket knows, else from the database."""
        # A game may be hidden while it is being watched.
        if not (self.admitted.seat or await in_database(access.may_watch)(self.admitted.session)):
            raise Session.DoesNotExist
        session_id, viewer = self.admitted.session.id, self.admitted.viewer
        with translation.override(self.language):
            if change and change.snapshot and change.turns_before == self.turns_known:
                picture = viewing.picture_of(change.snapshot, viewer, self.sent)
            else:
                picture = await in_database(viewing.picture)(session_id, viewer, self.sent)
        self.turns_known = picture.turns
        if self.roll and self.roll.absent:
            away = await in_database(self.roll.awaited_among)(picture.state["busy"])
            picture.state.update({"away": away} if away else {})
        fresh = picture.frames
        self.sent += len(fresh)
        for key in self.written.keys() - picture.streams.keys():
            seat = self.streams[key]
            if any(frame.get("seat") == seat and frame.get("text") for frame in fresh):
                del self.written[key]
            else:
                await self.discard(key)
        self.streams = picture.streams
        for frame in fresh:
            await self.tell(frame)
            self.voice_turn(frame)
        # A frame for a change that the viewer cannot see would betray it.
        settled = _without_countdown(picture.state)
        if fresh or settled != self.state:
            self.state = settled
            await self.tell(picture.state)

    async def discard(self, key: str) -> None:
        del self.written[key]
        await self.tell({"type": "discard", "seat": self.streams[key]})
        if self.speaker:
            self.speaker.drop(self.streams[key])

    def set_voice(self, on: bool) -> None:
        session = self.admitted.session
        if self.speaker and not on:
            self.speaker.stop()
            self.speaker = None
        elif on and not self.speaker and source_of_voice(session.language) != "off":
            self.speaker = Speaker(session.language, self.admitted.payer, self.send_either)

    def voice(self, seat: str, text: str) -> None:
        game = self.admitted.game
        if self.speaker and game and game.spoken:
            self.speaker.hear(seat, game.voice_of(seat), text)

    def voice_turn(self, frame: Frame) -> None:
        game, seat = self.admitted.game, frame.get("seat")
        if self.speaker and game and seat and seat != self.admitted.viewer:
            if frame["kind"] in game.spoken:
                self.voice(seat, frame["text"])
            self.speaker.finish(seat)

    def seat(self) -> Seat:
        if self.admitted.seat is None:
            raise Refusal("watching", _("You are only watching this game."))
        return self.admitted.seat

    async def refuse(self, refusal: Refusal, cause: incoming.Incoming | None = None) -> None:
        with translation.override(self.language):
            frame = {"type": "error", "code": refusal.code, "message": worded(refusal)}
        await self.tell(frame | ({"id": cause.id} if isinstance(cause, incoming.Act) else {}))

    async def tell(self, frame: Frame) -> None:
        await self.send(json.dumps(frame))

    async def send_either(self, frame: str | bytes) -> None:
        await (self.send(frame) if isinstance(frame, str) else self.send(bytes_data=frame))


def _not_found() -> Refusal:
    return Refusal("not_found", _("There is no such game, or it is not yours."))


def _without_countdown(state: Frame) -> Frame:
    return {**state, "requests": [r | {"seconds_left": None} for r in state["requests"]]}
