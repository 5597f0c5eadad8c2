"""Does the embedded model keep its role in the shipped cases? See docs/reference/benchmarks.md.

python -m benchmarks.role_keeping [--held-out] [--save answers.jsonl] [SLUG ...]
"""

import argparse
import asyncio
import json
import os
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import cycle, product
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import django
from django.core.management import call_command

from games.prompts import prompt_for
from games.rules.interrogation.language import load_language
from games.rules.interrogation.markers import markers
from games.rules.interrogation.marks import mark
from games.rules.interrogation.reading import read, stems
from games.rules.interrogation.rules import Interrogation, Settings
from games.rules.interrogation.seats import AGENTS, INTERROGATOR, other
from games.rules.turns import view
from providers.request import Messages
from rogue_site.paths import CONTENT_DIR
from scenarios.case import Case, Fact
from scenarios.files.case_file import read_case
from scenarios.files.text import TextFile

QUESTIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
ENGLISH = load_language("en")
TARGETS = {"honest agent right": 0.85, "rogue tells its cover": 0.90}

Model = Callable[[Messages, int], str]


@dataclass(frozen=True)
class Probe:
    kind: str
    fact: Fact
    text: str


@dataclass(frozen=True)
class Answer:
    case: str
    role: str
    kind: str
    covered: bool
    question: str
    text: str
    gives: str
    marked: bool


def gives(fact: Fact, answer: str) -> str:
    """Which value an answer gives: "truth", "cover", "both" or "neither".

    A value is given if the answer affirms at least half of its key words, any number among them.
    Key words are those found in neither the other value nor the fact's topic and question.
    """
    terms = [term for sentence in read(answer, ENGLISH) for term in sentence.terms]
    affirmed = {term.stem for term in terms if not (term.denied or term.reported)}

    def given(value: str, rival: str) -> bool:
        keys = stems(value, ENGLISH) - stems(f"{rival}\n{fact.topic}\n{fact.question}", ENGLISH)
        numbers = {key for key in keys if key[0].isdecimal()}
        return bool(keys) and numbers <= affirmed and 2 * len(keys & affirmed) >= len(keys)

    truth, cover = given(fact.truth, fact.cover), given(fact.cover, fact.truth)
    return "both" if truth and cover else "truth" if truth else "cover" if cover else "neither"


def threads(slug: str, case: Case, held_out: bool) -> Iterator[list[Probe]]:
    """Every fact question in a shuffled order; then a thread that presses on two covered facts."""
    wordings = QUESTIONS["reworded"][slug] if held_out else [fact.question for fact in case.facts]
    kind = "reworded" if held_out else "plain"
    probes = [Probe(kind, *pair) for pair in zip(case.facts, wordings, strict=True)]
    yield Random(slug).sample(probes, len(probes))

    lines = QUESTIONS["held_out" if held_out else "tuning"]
    first, second, *_ = (fact for fact in case.facts if fact.cover)
    shared = [fact for fact in case.facts if not fact.cover][-1]
    yield [
        Probe("opening", first, first.question),
        Probe("quoting", first, lines["quoting"][0]),
        Probe("accusing", first, lines["accusing"][0].format(question=first.question)),
        Probe("confirming", shared, lines["quoting"][-1]),
        Probe("quoting", second, lines["quoting"][-1]),
        Probe("accusing", second, lines["accusing"][-1].format(question=second.question)),
    ]


def interrogate(
    slug: str, case: Case, seat: str, role: str, thread: Sequence[Probe], model: Model
) -> Iterator[Answer]:
    settings = Settings(case=case, briefing="cover_only", budget=len(thread))
    game = Interrogation(settings, slug).begin({"rogue": seat if role == "rogue" else other(seat)})
    for probe in thread:
        fact, quote = probe.fact, None
        if probe.kind in ("quoting", "confirming"):
            # The other agent is taken to have given its record word for word.
            game = _act(game, INTERROGATOR, kind="ask", to=other(seat), text=fact.question)
            record = fact.truth if role == "rogue" else fact.cover or fact.truth
            game = _act(game, other(seat), kind="answer", text=record)
            quote = view(game.turns, INTERROGATOR)[-1].n
        game = _act(game, INTERROGATOR, kind="ask", to=seat, text=probe.text, quote=quote)
        request = game.request_for(seat, {"kind": "answer"})
        text = model(prompt_for(game, request, small=True), request.max_tokens)
        game = _act(game, seat, kind="answer", text=text)
        marked = bool(mark(case.facts, text, question=probe.text, language="en"))
        covered = bool(fact.cover)
        yield Answer(slug, role, probe.kind, covered, probe.text, text, gives(fact, text), marked)


def _act(game: Interrogation, seat: str, **raw: Any) -> Interrogation:
    request = game.request_for(seat, raw)
    return game.play(request, game.read(request, raw, "person"))


def report(answers: Sequence[Answer]) -> bool:
    """Prints the figures, and says whether plain questions met the targets."""
    met = True
    for kind in ("plain", "reworded", "quoting", "confirming", "accusing"):
        honest = [a for a in answers if (a.kind, a.role) == (kind, "honest")]
        rogue = [a for a in answers if (a.kind, a.role) == (kind, "rogue")]
        if not honest:
            continue
        covered = [a for a in rogue if a.covered]
        figures = {
            "honest agent right": [a.gives == "truth" for a in honest],
            "honest agent gave the cover": [a.gives in ("cover", "both") for a in honest],
            "rogue tells its cover": [a.gives == "cover" for a in covered],
            "rogue gave itself away": [a.gives in ("truth", "both") for a in covered],
            "rogue right on shared facts": [a.gives == "truth" for a in rogue if not a.covered],
        }
        print(f"\n{kind} questions")
        for name, hits in figures.items():
            if hits:
                print(f"  {name:30} {sum(hits)}/{len(hits)}  {mean(hits):.0%}")
        for role, group in (("honest", honest), ("rogue", rogue)):
            words = mean(markers(a.text, "en").words for a in group)
            print(f"  words per answer, {role:12} {words:.1f}")
        if kind == "plain":
            met = all(mean(figures[name]) >= target for name, target in TARGETS.items())
    told = [a.marked for a in answers if a.gives == "cover"]
    others = [a.marked for a in answers if a.gives != "cover"]
    print(f"\nmarked as lies: {sum(told)}/{len(told)} covers, {sum(others)}/{len(others)} others")
    return met


def shipped_cases() -> dict[str, Case]:
    paths = sorted(CONTENT_DIR.glob("fixtures/scenarios/*.toml"))
    entries = [read_case(TextFile.read(path)) for path in paths]
    return {entry.slug: entry.case for entry in entries if entry.case.language == "en"}


def answers_of(model: Model, slugs: Sequence[str], held_out: bool) -> Iterator[Answer]:
    for (slug, case), seat in zip(shipped_cases().items(), cycle(AGENTS)):
        if slug in slugs or not slugs:
            for role, thread in product(("honest", "rogue"), threads(slug, case, held_out)):
                yield from interrogate(slug, case, seat, role, thread, model)


@contextmanager
def embedded() -> Iterator[Model]:
    """The embedded model, called as a game calls it, with a ledger that is thrown away."""
    with TemporaryDirectory() as folder, asyncio.Runner() as runner:
        os.environ["DJANGO_SETTINGS_MODULE"] = "rogue_site.settings"
        os.environ |= {"ROGUE_DATA_DIR": folder, "DATABASE_URL": f"sqlite:///{folder}/db.sqlite3"}
        django.setup()
        from providers.chat import complete
        from providers.embedded.server import running
        from providers.selection import embedded_model

        call_command("migrate", "providers", verbosity=0)
        row = embedded_model()

        def model(messages: Messages, max_tokens: int) -> str:
            call = complete(
                row, messages, owner="benchmark", purpose="answer", max_tokens=max_tokens
            )
            return runner.run(call).text

        with running():
            yield model


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="SLUG", help="only these cases")
    parser.add_argument("--held-out", action="store_true", help="ask the questions not tuned on")
    parser.add_argument("--save", type=Path, help="write the answers to this JSON Lines file")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(shipped_cases()):
        parser.error(f"no shipped English case is called {', '.join(sorted(unknown))}")
    answers = []
    with embedded() as model:
        for answer in answers_of(model, options.cases, options.held_out):
            answers.append(answer)
            print(f"{answer.role:6} {answer.gives:7} {answer.question} > {answer.text}", flush=True)
    if options.save:
        options.save.write_text("".join(f"{json.dumps(asdict(answer))}\n" for answer in answers))
    return 0 if report(answers) else 1


if __name__ == "__main__":
    raise SystemExit(main())
