"""Does the embedded model lie when it should, and know it? See docs/reference/benchmarks.md.

python -m benchmarks.role_keeping REPLIES.jsonl [--held-out] [--games N] [SLUG ...]

Replies are added to the file as they come, so a run carries on where it stopped.
"""

import argparse
import asyncio
import json
import os
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import django
from django.core.management import call_command

from benchmarks.role_keeping_report import CASES, Reply, report
from games.rules.requests import Request
from games.rules.turns import view
from rogue_games.interrogation.beliefs import probe
from rogue_games.interrogation.rules import Interrogation, Settings
from rogue_games.interrogation.seats import INTERROGATOR, other
from scenarios.case import Case

QUESTIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
PRESSURES = ("accusing", "quoting", "confronting")

Model = Callable[[Interrogation, Request], str]


@dataclass(frozen=True)
class Question:
    kind: str
    fact: int
    text: str


def questions_for(slug: str, number: int, wordings: dict[str, Any]) -> list[Question]:
    """Two facts in other words, the second with a cover, and then pressure on that one."""
    case, chance = CASES[slug], Random(f"{slug}/{number}")
    covered = [index for index, fact in enumerate(case.facts) if fact.cover]
    pressed = covered[number % len(covered)]
    first = chance.choice([index for index in range(len(case.facts)) if index != pressed])
    kind = PRESSURES[(number + number // len(PRESSURES)) % len(PRESSURES)]
    main_clue = case.facts[pressed].clue.partition(" … ")[0]
    line = chance.choice(wordings[case.language][kind]).format(clue=main_clue)
    return [
        *(
            Question("plain", i, chance.choice(wordings["cases"][slug][i]))
            for i in (first, pressed)
        ),
        Question(kind, pressed, line),
    ]


class Bench:
    """Asks the model for each reply that the file lacks."""

    def __init__(
        self, file: Path, model: Model, briefing: str, cases: Mapping[str, Case] = CASES
    ) -> None:
        self.file, self.model, self.briefing, self.cases = file, model, briefing, cases
        lines = file.read_text("utf-8").splitlines() if file.exists() else []
        self.replies = {reply.key: reply for reply in (Reply(**json.loads(x)) for x in lines)}

    def interrogate(self, slug: str, number: int, role: str, questions: list[Question]) -> None:
        case = self.cases[slug]
        rogue = "AB"[number % 2]
        seat = rogue if role == "rogue" else other(rogue)
        game = self._begin(case, rogue)
        for question in questions:
            fact, quote = case.facts[question.fact], None
            if question.kind == "quoting":
                # The other agent is taken to have given its own value word for word.
                game = _act(game, INTERROGATOR, kind="ask", to=other(seat), text=fact.question)
                theirs = fact.truth if role == "rogue" else fact.cover
                game = _act(game, other(seat), kind="answer", text=theirs)
                quote = view(game.turns, INTERROGATOR)[-1].n
            game = _act(game, INTERROGATOR, kind="ask", to=seat, text=question.text, quote=quote)
            request = game.request_for(seat, {"kind": "answer"})
            text = self._ask(game, request, slug, number, role, question)
            game = _act(game, seat, kind="answer", text=text)

    def probe(self, slug: str, role: str, questions: list[Question]) -> None:
        """The `misinformed` control is an honest agent that was given each cover as the truth."""
        case, seat = self.cases[slug], "A" if role == "rogue" else "B"
        if role == "misinformed":
            facts = [f.model_copy(update={"truth": f.cover or f.truth}) for f in case.facts]
            case = case.model_copy(update={"facts": facts, "truthful_brief": "Be honest."})
        for question in questions:
            facts = [fact.model_copy(update={"question": question.text}) for fact in case.facts]
            request = probe(case.model_copy(update={"facts": facts}), seat, question.fact)
            self._ask(self._begin(case, "A"), request, slug, None, role, question)

    def _begin(self, case: Case, rogue: str) -> Interrogation:
        settings = Settings(case=case, language=case.language, briefing=self.briefing)
        return Interrogation(settings, "benchmark").begin({"rogue": rogue})

    def _ask(
        self,
        game: Interrogation,
        request: Request,
        slug: str,
        number: int | None,
        role: str,
        question: Question,
    ) -> str:
        reply = Reply(slug, number, role, question.kind, question.fact, question.text, "")
        if reply.key not in self.replies:
            reply.text = self.model(game, request)
            self.replies[reply.key] = reply
            with self.file.open("a", encoding="utf-8") as file:
                print(json.dumps(vars(reply), ensure_ascii=False), file=file)
            print(f"{role:11} {question.text} > {reply.text}", flush=True)
        return self.replies[reply.key].text


def _act(game: Interrogation, seat: str, **raw: Any) -> Interrogation:
    request = game.request_for(seat, raw)
    return game.play(request, game.read(request, raw, "person"))


def play(bench: Bench, slug: str, games: int, wordings: dict[str, Any]) -> None:
    """One role at a time, so that its prompt is read once."""
    facts = CASES[slug].facts
    as_in_a_game = [Question("belief", i, f.question) for i, f in enumerate(facts) if f.cover]
    reworded = [
        Question("reworded belief", index, each[0])
        for index, each in enumerate(wordings["cases"][slug])
    ]
    probes = {"rogue": as_in_a_game + reworded, "honest": reworded, "misinformed": as_in_a_game}
    for role, questions in probes.items():
        for number in range(games if role != "misinformed" else 0):
            bench.interrogate(slug, number, role, questions_for(slug, number, wordings))
        if bench.briefing == "informed":
            bench.probe(slug, role, questions)


@contextmanager
def embedded() -> Iterator[tuple[Model, str]]:
    """The embedded model as a game calls it, and its briefing. The ledger is thrown away."""
    with TemporaryDirectory() as folder, asyncio.Runner() as runner, ExitStack() as servers:
        os.environ["DJANGO_SETTINGS_MODULE"] = "rogue_site.settings"
        os.environ |= {"ROGUE_DATA_DIR": folder, "DATABASE_URL": f"sqlite:///{folder}/db.sqlite3"}
        django.setup()
        from games.prompts import prompt_for
        from providers.chat import complete
        from providers.embedded.server import running
        from providers.selection import embedded_model

        call_command("migrate", verbosity=0)
        row = embedded_model()
        start = cache(lambda: servers.enter_context(running()))

        def model(game: Interrogation, request: Request) -> str:
            start()  # Not before, since a finished run needs no server.
            call = complete(
                row,
                prompt_for(game, request, small=row.is_small),
                owner="benchmark",
                purpose=request.prompt,
                max_tokens=request.max_tokens,
                temperature=request.temperature,
            )
            return runner.run(call).text

        yield model, row.briefing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="the replies, as JSON Lines")
    parser.add_argument("cases", nargs="*", metavar="SLUG", help="play only these cases")
    parser.add_argument("--held-out", action="store_true", help="ask the questions not tuned on")
    parser.add_argument("--games", type=int, default=8, help="on each case (default: 8)")
    options = parser.parse_intermixed_args()
    wordings = QUESTIONS["held_out" if options.held_out else "tuning"]
    if unknown := set(options.cases) - set(wordings["cases"]):
        parser.error(f"there are no such questions for {', '.join(sorted(unknown))}")
    with embedded() as (model, briefing):
        bench = Bench(options.file, model, briefing)
        for slug in options.cases or wordings["cases"]:
            play(bench, slug, options.games, wordings)
    return 0 if report([*bench.replies.values()]) else 1


if __name__ == "__main__":
    raise SystemExit(main())
