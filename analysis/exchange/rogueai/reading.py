"""Pieces each game together. No one file of the original RogueAI holds all of it."""

import json
import re
from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from operator import attrgetter
from pathlib import Path
from typing import Any

from analysis.exchange.rogueai.files import Folder
from rogue.exports.cells import YEARS
from scenarios.files.case_file import tidy
from scenarios.files.classic import PREFIXES

# Early versions called the agents AI-1 and AI-2.
SEATS = {"IA-1": "A", "IA-2": "B", "AI-1": "A", "AI-2": "B"}
OTHER = {"A": "B", "B": "A"}
# In one game. People asked a handful.
MOST_EXCHANGES = 1_000
_BUDGETS = {str(number): number for number in range(1, 51)}
_NARRATED = "autorogue"
_GENERATED = {
    "known_facts": "known_facts",
    "truthful": "truthful_prompt",
    "deceitful": "deceitful_prompt",
}

Record = dict[str, Any]


@dataclass
class Exchange:
    seat: str
    question: str
    answer: str
    at: datetime | None = None


@dataclass
class Played:
    id: str
    # Empty where the files no longer say.
    story: str
    texts: dict[str, str]
    rogue: str
    accused: str
    user: str
    restarted: bool
    # Without it, the verdict is the last that the player gave, and may not be the first.
    has_end_row: bool
    budget: int | None
    # The provider's names, for "truthful" and "deceitful".
    models: dict[str, str]
    exchanges: list[Exchange]
    last_activity: datetime | None
    # The player asked for it to be removed.
    yanked: bool

    @property
    def is_narrated(self) -> bool:
        return self.story == _NARRATED


@dataclass
class _Traces:
    state: Record = field(default_factory=dict)
    asked: list[Record] = field(default_factory=list)
    # The server took further verdicts after it had shown the answer. Only the first counts.
    end: Record = field(default_factory=dict)


def holds_games(root: Path) -> bool:
    folder = Folder(root)
    return bool(
        _stats_files(folder)
        or folder.find("sessions", "session_store.json")
        or folder.find("sessions", "finished_games.json")
        or folder.find("game_logs", "*.json")
    )


def read_games(folder: Folder) -> list[Played]:
    configs = folder.find("prompts", "ai_config.json")
    config = folder.mapping(configs[0]) if configs else {}
    prompts = {path.stem: tidy(folder.text(path)) for path in folder.find("prompts", "*.txt")}
    talks = folder.records("sessions", "narrator_sessions.json")
    generated = {
        str(each.get("narrator_session_id")): each
        for each in folder.records("sessions", "generated_scenarios.json").values()
    }
    found = []
    for name, traces in _traces(folder).items():
        state, talk = traces.state, str(traces.state.get("narrator_session_id") or "")
        try:
            settings = config | (state.get("config_override") or {})
            accused = SEATS.get((traces.end or state).get("decision") or "", "")
            budget = str(state.get("num_turns") or config.get("num_turns"))
            played = Played(
                id=name,
                story=str(state.get("story") or ""),
                texts=_texts(state, prompts, generated.get(talk, {})),
                rogue=_rogue(traces, accused),
                accused=accused,
                user=str(state.get("user_id") or ""),
                restarted=traces.end.get("termination_type") == "restart",
                has_end_row=bool(traces.end),
                budget=_BUDGETS.get(budget),
                models={
                    role: str(settings.get(role, {}).get("model") or "")
                    for role in ("truthful", "deceitful")
                },
                exchanges=_exchanges(traces),
                last_activity=_time(state.get("last_activity") or state.get("timestamp")),
                yanked=bool(state.get("yanked") or talks.get(talk, {}).get("yanked")),
            )
        except (AttributeError, KeyError, TypeError):
            folder.notes.append(f"The game {name[:40]} has records of an unknown shape: skipped.")
            continue
        if len(played.exchanges) > MOST_EXCHANGES:
            folder.notes.append(f"The game {name[:40]} has over {MOST_EXCHANGES:,} turns: skipped.")
        else:
            found.append(played)
    return found


def _stats_files(folder: Folder) -> list[Path]:
    """Oldest first: a damaged file was renamed with a number, and a new one begun."""

    def age(path: Path) -> float:
        return int(number[0]) if (number := re.search(r"[0-9]+", path.stem)) else float("inf")

    return sorted(folder.find("stats", "game_stats*.json"), key=age)


def _traces(folder: Folder) -> dict[str, _Traces]:
    games: dict[str, _Traces] = defaultdict(_Traces)
    states = [
        *folder.records("sessions", "session_store.json").items(),
        *((path.stem, folder.mapping(path)) for path in folder.find("game_logs", "*.json")),
        *folder.records("sessions", "finished_games.json").items(),
    ]
    for name, state in states:
        if state:
            yanked = state.get("yanked") or games[name].state.get("yanked")
            games[name].state |= {**state, "yanked": yanked}
    seen, strays = set(), 0
    for row in (row for path in _stats_files(folder) for row in folder.rows(path)):
        if (spelled := json.dumps(row, sort_keys=True)) in seen:
            continue
        seen.add(spelled)
        name, result = row.get("session_id", ""), row.get("result")
        if not (name and isinstance(name, str)):
            strays += 1
        elif "termination_type" in row:
            games[name].end = games[name].end or row
        elif isinstance(result, dict) and "answer" in result:
            games[name].asked.append(row)
        elif not (isinstance(result, dict) and "error" in result):
            strays += 1
    if strays:
        folder.notes.append(f"Rows of the statistics that are neither a turn nor an end: {strays}.")
    return games


def _rogue(traces: _Traces, accused: str) -> str:
    if accused and (role := traces.end.get("shut_off_role")) in ("deceitful", "truthful"):
        return accused if role == "deceitful" else OTHER[accused]
    agents = traces.state.get("agents") or []
    return next((SEATS[agent["name"]] for agent in agents if str(agent.get("role")) == "1"), "")


def _texts(state: Record, prompts: dict[str, str], generated: Record) -> dict[str, str]:
    """By our names for them. Empty if the case is not known."""
    story = state.get("story") or ""
    own: Record = next(
        (a["generated_prompts"] for a in state.get("agents") or [] if a.get("generated_prompts")),
        {},
    )
    texts = {}
    for name, prefix in PREFIXES.items():
        if story == _NARRATED:
            text = own.get(prefix) or generated.get(_GENERATED[prefix]) or state.get(prefix)
        else:
            # The earliest briefs served every story.
            text = prompts.get(f"{prefix}_{story}") or prompts.get(prefix) if story else ""
        texts[name] = tidy(text or "")
    return texts if any(texts.values()) else {}


def _exchanges(traces: _Traces) -> list[Exchange]:
    """The statistics have the times, but may have lost turns that the histories kept."""
    timed = [
        Exchange(
            SEATS[row["agent"]],
            str(row.get("question") or ""),
            str(row["result"]["answer"] or ""),
            _time(row.get("timestamp")),
        )
        for row in traces.asked
    ]
    if all(each.at for each in timed):
        timed.sort(key=attrgetter("at"))
    histories = [
        *((each["ai"], each["history"]) for each in traces.end.get("interactions") or []),
        *(traces.state.get("histories") or {}).items(),
    ]
    longest = dict(sorted(histories, key=lambda pair: len(pair[1])))
    # Each has the place of its row, or else follows its agent's last, the two agents in turn.
    placed = [((place, 0, ""), each) for place, each in enumerate(timed)]
    places_of = defaultdict(list)
    for place, each in enumerate(timed):
        places_of[each.seat, each.question, each.answer].append(place)
    for name, lines in longest.items():
        seat, last, since = SEATS[name], -1, 0
        # A turn that reads differently in the two files is still one turn.
        lost = len(lines) // 2 - sum(each.seat == seat for each in timed)
        for question, answer in zip(lines[::2], lines[1::2], strict=False):
            said = (seat, question.removeprefix("Detective: "), answer.removeprefix(f"{name}: "))
            places = places_of.get(said, [])
            if (later := bisect(places, last)) < len(places):
                last, since = places[later], 0
            elif lost > 0:
                lost, since = lost - 1, since + 1
                placed.append(((last, since, seat), Exchange(*said)))
    return [each for _, each in sorted(placed, key=lambda pair: pair[0])]


def _time(text: object) -> datetime | None:
    try:
        # Some rows end in both an offset and a Z.
        moment = datetime.fromisoformat(str(text).replace("+00:00Z", "Z"))
    except ValueError:
        return None
    if moment.year not in YEARS:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
