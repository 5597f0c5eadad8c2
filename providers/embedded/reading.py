"""Has the embedded model read the openings of prompts before they are needed, and keeps them.

An opening is a prompt's messages before its last. Openings that are given together are read as one
job, in an order that only their text decides, so its progress says nothing about any one of them.
"""

import asyncio
import contextlib
import logging
import secrets
import time
from array import array
from collections.abc import Awaitable, Callable, Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakValueDictionary

import openai
from django.conf import settings

from providers.embedded import kept
from providers.embedded.slots import KeptFile, Slot, Slots, shared_length
from providers.request import Messages

# A step cannot be interrupted. On two cores, the default model takes under a second over this many.
STEP_TOKENS = 16
LOOK_SECONDS = 0.25
# It makes the reading go through the start of the next turn. Being a little wrong, it also makes
# llama.cpp prefer a longer conversation in its cache to the restored opening.
_STAND_IN = {"role": "user", "content": "?"}
_FAILED = "The embedded model could not read ahead: %s"

OnProgress = Callable[[int], Awaitable[None]]

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Waiter:
    """A game that wants openings read."""

    owner: str
    on_progress: OnProgress | None = None
    # Whether a reply is held up. Until one is, the reading pauses while replies are written.
    is_held_up: bool = False


@dataclass
class _Job:
    """Shared by all who want the same openings. One does the work, and the rest wait for it."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiters: list[Waiter] = field(default_factory=list)
    began_at: float = field(default_factory=time.monotonic)
    on_progress: OnProgress | None = None


class _GaveWay(Exception):
    pass


_jobs: WeakValueDictionary[Hashable, _Job] = WeakValueDictionary()


async def for_game(
    slots: Slots,
    openings: Iterable[Messages],
    waiter: Waiter,
    may_keep: Callable[[], Awaitable[bool]],
) -> None:
    """Return when a call that begins with any of the openings need not read it. Never raises."""
    by_key = _by_key(slots, openings)
    mark = waiter.owner, *by_key
    slots.wanted_at = time.monotonic()
    if mark in slots.prepared:
        return
    job = _job_for(by_key)
    job.waiters.append(waiter)
    try:
        async with job.turn:
            if mark not in slots.prepared:
                await _read(slots, job, by_key, keep=await may_keep())
                slots.prepared.append(mark)
    except (openai.APIError, OSError) as error:
        logger.warning(_FAILED, error)
    finally:
        job.waiters.remove(waiter)


async def in_idle_time(
    slots: Slots, openings: Iterable[Messages], on_progress: OnProgress | None = None
) -> bool:
    """Put the openings on disk if there is room. False if it stopped for somebody else."""
    by_key = _by_key(slots, openings)
    job = _job_for(by_key)
    job.on_progress = on_progress
    try:
        async with job.turn:
            if kept.has_room(len(by_key), beside=[file.path for file in slots.files.values()]):
                await _read(slots, job, by_key, keep=True)
    except _GaveWay:
        return False
    except (openai.APIError, OSError) as error:
        logger.warning(_FAILED, error)
    return True


async def until_quiet(slots: Slots, seconds: float) -> None:
    """Wait until nobody in any process has used the model for so long."""
    since = time.monotonic()
    while time.monotonic() < max(since, slots.wanted_at) + seconds:
        await asyncio.sleep(min(seconds, 1))
        if await slots.is_at_work():
            since = time.monotonic()


def _by_key(slots: Slots, openings: Iterable[Messages]) -> dict[str, Messages]:
    by_key = {slots.key_of(opening): opening for opening in openings}
    return {key: by_key[key] for key in sorted(by_key)}


def _job_for(keys: Iterable[str]) -> _Job:
    return _jobs.setdefault((asyncio.get_running_loop(), *keys), _Job())


async def _read(slots: Slots, job: _Job, openings: dict[str, Messages], *, keep: bool) -> None:
    keep = keep and settings.ROGUE_MODEL_DISK_MB > 0
    if not (keep or settings.ROGUE_MODEL_CACHE_MB):
        return  # What is read would have nowhere to wait.
    found = await _on_disk(slots, openings, for_use=bool(job.waiters)) if keep else []
    missing = [key for key in openings if key not in found]
    if not missing:
        return
    tokens = {key: await _tokens(slots, opening) for key, opening in openings.items()}
    if max(map(len, tokens.values())) >= slots.address.context_tokens:
        return  # The call itself will say so.

    with slots.taken(user := object()) as slot:
        await _give_way(slots, job)
        held = tokens[found[0]] if found and await slots.restore(slot, found[0]) else []
        slot.holds = user
        # Each opening is read from where it parts from the one before.
        ends: dict[str, list[int]] = {}
        for key in missing:
            shared, held = shared_length(held, tokens[key]), tokens[key]
            ends[key] = [*range(shared + STEP_TOKENS, len(held), STEP_TOKENS), len(held)]
        done, total = 0, sum(map(len, ends.values()))
        try:
            for key in missing:
                for end in ends[key]:
                    await _tell(job, 100 * done // total)
                    await slots.read(slot, tokens[key][:end])
                    done += 1
                    if end < len(tokens[key]):
                        await _give_way(slots, job)
                if keep:
                    await _save(slots, slot, key, tokens[key])
            on_disk = await _on_disk(slots, openings, for_use=False) if keep else []
            if len(on_disk) < len(openings):
                # The last one read would be found only by a call that happened to get its slot.
                await slots.vacate(slot)
        finally:
            await _tell(job, 100)


async def _give_way(slots: Slots, job: _Job) -> None:
    if not job.waiters:
        is_needed = slots.calls or slots.wanted_at > job.began_at or await slots.is_at_work()
        if is_needed and not job.waiters:
            raise _GaveWay
    while slots.calls and not any(waiter.is_held_up for waiter in job.waiters):  # noqa: ASYNC110
        await asyncio.sleep(LOOK_SECONDS)


async def _tell(job: _Job, percent: int) -> None:
    # A game is told once, however many of its sockets and replies wait.
    listeners = {waiter.owner: waiter.on_progress for waiter in job.waiters if waiter.on_progress}
    for on_progress in filter(None, [job.on_progress, *listeners.values()]):
        await on_progress(percent)


async def _tokens(slots: Slots, opening: Messages) -> list[int]:
    text = await slots.post("/apply-template", messages=[*opening, _STAND_IN])
    return (await slots.post("/tokenize", content=text["prompt"], add_special=True))["tokens"]


async def _on_disk(slots: Slots, openings: dict[str, Messages], *, for_use: bool) -> list[str]:
    """The keys of those that have a whole file, from which calls may now start."""
    for key, opening in openings.items():
        if path := await asyncio.to_thread(kept.find, _folder(), key, for_use=for_use):
            slots.files[key] = KeptFile(path, opening)
        else:
            slots.files.pop(key, None)
    return [key for key in openings if key in slots.files]


async def _save(slots: Slots, slot: Slot, key: str, tokens: list[int]) -> None:
    if slot.users > 1:
        return  # A call is next in the slot, and its conversation would be saved instead.
    draft = _folder() / f"{secrets.token_hex(16)}.draft"
    try:
        draft.parent.mkdir(mode=0o700, exist_ok=True)
        saved = await slots.act(slot, "save", draft)
        # A call from another process may have taken the slot since the last step.
        if saved["n_saved"] == len(tokens) and _lists(draft, tokens):
            await asyncio.to_thread(kept.admit, draft, key)
    except (openai.APIStatusError, OSError) as error:
        logger.warning("A prompt could not be kept on disk: %s", error)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _lists(file: Path, tokens: list[int]) -> bool:
    """A saved slot lists its tokens after a short header."""
    listed = array("i", tokens).tobytes()
    with file.open("rb") as content:
        return listed in content.read(len(listed) + 1024)


def _folder() -> Path:
    return kept.folder_in(settings.ROGUE_DATA_DIR)
