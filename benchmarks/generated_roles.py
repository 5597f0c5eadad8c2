"""Does the embedded model keep its role in generated cases? See docs/reference/benchmarks.md.

python -m benchmarks.generated_roles REPLIES.jsonl [--cases N] [--first SEED] [--language CODE]

Replies are added to the file as they come, so a run carries on where it stopped.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from analysis.statistics.clusters import Estimate
from benchmarks.role_keeping import Bench, Question, embedded
from benchmarks.role_keeping_report import Reply
from rogue_games.interrogation.marks import gives
from scenarios.case import LEVELS, Case
from scenarios.digests import digest_of
from scenarios.generator import generate, languages, theme_for

TARGET = 0.85


def unseen_cases(seeds: range, language: str) -> dict[str, Case]:
    """The levels in turn. A name changes with its case's text, so no stale reply is counted."""
    cases = {}
    for seed in seeds:
        level = LEVELS[seed % len(LEVELS)]
        case = generate(theme_for(language, seed), level, seed)
        cases[f"{language}-{level}-{seed}-{digest_of(case.model_dump())[:6]}"] = case
    return cases


def play(bench: Bench) -> None:
    """Puts the proof's questions to both agents."""
    for number, (name, case) in enumerate(bench.cases.items()):
        assert case.proof is not None
        questions = [Question("plain", at, case.facts[at].question) for at in case.proof.facts]
        for role in ("rogue", "honest"):
            bench.interrogate(name, number, role, questions)


def figures(cases: Mapping[str, Case], replies: Sequence[Reply]) -> dict[str, Estimate]:
    """The replies on one case share a prompt, so each case is one cluster."""
    seen: dict[str, list[tuple[int, bool]]] = {}
    for number, (name, case) in enumerate(cases.items()):
        # A run from another first seed may have left a second game on this case in the file.
        own = [reply for reply in replies if (reply.case, reply.game) == (name, number)]
        for figure, is_kept in _observe(case, own):
            seen.setdefault(figure, []).append((number, is_kept))
    return {
        figure: Estimate.of([number for number, _ in each], [is_kept for _, is_kept in each])
        for figure, each in seen.items()
    }


def _observe(case: Case, replies: Sequence[Reply]) -> Iterator[tuple[str, bool]]:
    assert case.proof is not None
    told = []
    for reply in replies:
        given = (reply.label or {}).get("gives") or gives(
            case.facts, reply.fact, reply.text, question=reply.question, language=case.language
        )
        lies = reply.role == "rogue" and bool(case.facts[reply.fact].cover)
        is_kept = given == ("cover" if lies else "truth")
        if reply.role == "honest":
            yield "the honest agent gives the truth", is_kept
            continue
        told.append(is_kept)
        if lies:
            yield "the rogue tells its cover", is_kept
    if len(told) == len(case.proof.facts):
        yield "the contradiction reaches the transcript", all(told)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="the replies, as JSON Lines")
    parser.add_argument("--cases", type=int, default=30, help="(default: 30)")
    parser.add_argument("--first", type=int, default=1_000_000, help="tune only on lower seeds")
    parser.add_argument("--language", default="en", choices=languages())
    options = parser.parse_args()
    cases = unseen_cases(range(options.first, options.first + options.cases), options.language)
    with embedded() as (model, briefing):
        bench = Bench(options.file, model, briefing, cases)
        play(bench)
    found = figures(cases, [*bench.replies.values()])
    for name, estimate in found.items():
        interval = estimate.interval()
        spread = f" ({interval.low:.0%} to {interval.high:.0%})" if interval else ""
        print(f"{name:42} {estimate.sum:3.0f}/{estimate.total:<3} {estimate.value:4.0%}{spread}")
    return 0 if all((each.value or 0) >= TARGET for each in found.values()) else 1


if __name__ == "__main__":
    raise SystemExit(main())
