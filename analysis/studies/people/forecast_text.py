"""What `study check` says of a plan's people."""

from collections import Counter
from collections.abc import Iterator

from analysis.studies.people.methods_text import sizes_in_words
from analysis.studies.plan import Plan


def sizes(plan: Plan, games: int, pilot: bool) -> list[int]:
    """How many people each of a condition's games seats."""
    if not (people := plan.people):
        return [0] * games
    return [people.drawn(plan.seed, game, pilot) for game in range(games)]


def rehearsals(plan: Plan, games: int, pilot: bool) -> dict[int, float]:
    """One game of each size, by its number, with the share of the games that are like it."""
    drawn = sizes(plan, games, pilot)
    return {drawn.index(size): count / games for size, count in Counter(drawn).items()}


def people_lines(plan: Plan, games: int, pilot: bool) -> Iterator[str]:
    if not (people := plan.people):
        return
    if people.share_tables:
        seated = sum(sizes(plan, games, pilot)) * len(plan.conditions)
        yield f"{sizes_in_words(people)} in each game, by the entry link: {seated:,} in all"
        yield f"a table starts when {people.quorum} are in the waiting room"
        yield (
            f"pay for up to {people.quorum - 1} more at the end, and for anyone who waits "
            f"{people.wait_minutes} min in vain"
        )
    else:
        yield "one in each game, by the entry link"
    if people.before or people.after:
        yield (
            f"questions: {len(people.before)} before and {len(people.after)} after; "
            f"attention checks among them: {people.checks}"
        )
