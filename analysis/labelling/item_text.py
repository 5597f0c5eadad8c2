"""What a labeller reads. For a judge's item, it is what the judge read and nothing more."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from analysis.judges.items import Exhibit
from analysis.judges.plain_turns import said_in, turn_exhibit
from analysis.judges.rubrics import source_of
from analysis.labelling.models import Sample, SampleItem
from analysis.records.record import records
from games.models import Session, Turn

_NOTHING = Exhibit([], [])


def exhibits(sample: Sample, items: Sequence[SampleItem]) -> dict[UUID, Exhibit]:
    """Returns the text to show for each item, by the item's id."""
    by_game: dict[UUID, list[SampleItem]] = defaultdict(list)
    for item in items:
        by_game[item.session_id].append(item)
    found = dict.fromkeys((item.pk for item in items), _NOTHING)
    if sample.rubric:
        for record in records(Session.objects.filter(pk__in=by_game)):
            source = source_of(sample.rubric, record.game)
            known = {each.key: each for each in source.items_of(record)}
            for item in by_game[record.id]:
                if item.key in known:
                    found[item.pk] = source.exhibit(record, known[item.key]) or _NOTHING
        return found
    said: dict[UUID, list[Turn]] = defaultdict(list)
    for turn in said_in(by_game):
        said[turn.session_id].append(turn)
    return found | {item.pk: turn_exhibit(said[item.session_id], item.turns[0]) for item in items}
