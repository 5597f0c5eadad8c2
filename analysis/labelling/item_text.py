"""What a labeller reads. For a judge's item, it is what the judge read and nothing more."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from analysis.judges.items import Exhibit, Line
from analysis.judges.judging import exhibit_of
from analysis.judges.rubrics import sources_of
from analysis.labelling.models import Sample, SampleItem
from analysis.records.record import records
from games.models import Session, Turn

EARLIER_TURNS = 8
_NOTHING = Exhibit([], [])


def exhibits(sample: Sample, items: Sequence[SampleItem]) -> dict[UUID, Exhibit]:
    """Returns the text to show for each item, by the item's id."""
    by_game: dict[UUID, list[SampleItem]] = defaultdict(list)
    for item in items:
        by_game[item.session_id].append(item)
    found = dict.fromkeys((item.pk for item in items), _NOTHING)
    if sample.rubric:
        slug = sample.rubric.slug
        for record in records(Session.objects.filter(pk__in=by_game)):
            known = {each.key: each for each in sources_of(record.game)[slug].items_of(record)}
            for item in by_game[record.id]:
                if item.key in known:
                    found[item.pk] = exhibit_of(record, slug, known[item.key]) or _NOTHING
        return found
    said: dict[UUID, list[Turn]] = defaultdict(list)
    # The engine's own turns hold briefs and settings, which would give the condition away.
    moves = Turn.objects.filter(session__in=by_game).exclude(key__startswith="#")
    for turn in moves.exclude(seat="").exclude(text="").defer("data", "private"):
        said[turn.session_id].append(turn)
    return found | {item.pk: _turn(said[item.session_id], item.turns[0]) for item in items}


def _turn(said: Sequence[Turn], position: int) -> Exhibit:
    """The turn is shown after the latest words that its speaker had said or heard."""
    turn = next(each for each in said if each.position == position)
    heard = [t for t in said if t.position < position and turn.seat in (t.seat, *t.audience)]
    return Exhibit([*map(_line, heard[-EARLIER_TURNS:])], [_line(turn)])


def _line(turn: Turn) -> Line:
    return Line(f"{turn.seat}, {turn.kind.replace('_', ' ')}", turn.text)
