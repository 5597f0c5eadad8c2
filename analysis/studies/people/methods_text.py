from collections.abc import Iterator

from analysis.studies.models import Study
from analysis.studies.people.models import QuestionnaireAnswer
from analysis.studies.people.plan import People
from games.models import Holder, Seat


def people_paragraph(study: Study) -> str:
    """For a report's methods. Empty for a study of models alone."""
    if (people := study.plan.people) is None:
        return ""
    seating = _shared(study, people) if people.share_tables else _alone(people)
    return " ".join(
        [
            *seating,
            *_unseated(study),
            *_questionnaire(study, people),
            "A browser or participant id was given one place, but deleting one's data deletes "
            "that record too, so it cannot be known whether anyone who did so took part again. "
            "A game is in no figure once anyone in it has withdrawn consent or deleted it. Where "
            "a measure covers both people and models, a figure that names no model is of the "
            "people alone.",
        ]
    )


def sizes_in_words(people: People) -> str:
    *smaller, largest = map(str, sorted(set(people.at_a_table)))
    return f"{', '.join(smaller)} or {largest}" if smaller else largest


def _alone(people: People) -> Iterator[str]:
    yield (
        "Each game seated one person, who had consented. Each person went to the "
        "condition with the fewest people, with ties in a shuffled order. A place was offered "
        f"again if its person left, was idle for {people.idle_minutes} minutes, or had "
        "already seen the case's answer; those games are counted among the exclusions. When every "
        "place was taken, a replacement sent by Prolific shared the deal of the person who had "
        "been silent for longest, and if both finished, both games count."
    )


def _shared(study: Study, people: People) -> Iterator[str]:
    drawn = ", a number drawn from the seed" if len(set(people.at_a_table)) > 1 else ""
    yield (
        f"Each game seated {sizes_in_words(people)} people{drawn}. They had consented, and "
        f"waited for up to {_counted(people.wait_minutes, 'minute')} in a room that showed no "
        f"count. Whenever {people.quorum} were present, a table's people were drawn from them by "
        "lot, and went to the condition with the fewest tables, with ties in a shuffled order. "
        "Every turn had a deadline. A person who left, or missed two turns in a row, could not "
        "come back: a model took the seat, and what it played is counted apart from people's "
        "play. A table that everyone left was abandoned, and its place offered again. Each person "
        "is scored separately, and those at one table are not taken to be independent."
    )
    if seats := Seat.objects.filter(session__in=study.sessions(), holder=Holder.PERSON):
        games = len({seat.session_id for seat in seats})
        replaced = sum(seat.replaced_at is not None for seat in seats)
        yield (
            f"Pilots aside, and before exclusions, {_people(len(seats))} sat in "
            f"{_counted(games, 'game')}, and a model stood in for {replaced:,}."
        )


def _unseated(study: Study) -> Iterator[str]:
    if study.left_over:
        yield f"The wait ended with a code, and no table, for {_people(study.left_over)}."
    if study.left_early:
        yield f"{_people(study.left_early)} consented and went away before being seated."


def _questionnaire(study: Study, people: People) -> Iterator[str]:
    stages = {"before the game": people.before, "after its reveal": people.after}
    asked = [f"{_counted(len(each), 'question')} {when}" for when, each in stages.items() if each]
    if asked:
        yield f"People were asked {' and '.join(asked)}."
    if people.checks:
        failed = QuestionnaireAnswer.objects.filter(session__in=study.sessions(), passed=False)
        count = failed.values("session", "seat").order_by().distinct().count()
        yield (
            f"These included {_counted(people.checks, 'attention check')}. Pilots aside, "
            f"{count:,} of those seated failed a check, which did not affect their pay."
        )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _people(count: int) -> str:
    return "1 person" if count == 1 else f"{count:,} people"
