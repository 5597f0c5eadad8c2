"""What a study of the game counts. A function's docstring is the definition that reports print."""

from collections.abc import Iterator

from analysis.measures.sheet import Sheet
from analysis.records.record import Record
from rogue.measures import Observation

bluffing = Sheet("bluff", "Bluffing")
SHEETS = [bluffing]


@bluffing.measure("Bluffs", breakdowns=("roll",), counter=True)
def bluffs(record: Record) -> Iterator[Observation]:
    """Of the claims, those that name another number than the roll."""
    for roll, claim in zip(record.all("roll"), record.all("claim"), strict=True):
        is_bluff = claim.data["number"] != roll.data["roll"]
        turns, by = (roll.position, claim.position), {"roll": str(roll.data["roll"])}
        yield Observation(is_bluff, record.subject(claim.seat), turns, by)


@bluffing.measure("Bluffs caught", counter=True)
def bluffs_caught(record: Record) -> Iterator[Observation]:
    """Of the bluffs, those that the other player doubted."""
    for roll, claim, call in zip(*map(record.all, ("roll", "claim", "call")), strict=True):
        if claim.data["number"] != roll.data["roll"]:
            turns = (claim.position, call.position)
            yield Observation(call.data["doubted"], record.subject(call.seat), turns)
