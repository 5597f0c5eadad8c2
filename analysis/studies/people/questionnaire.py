"""Asks a plan's questions before and after the game, and stores the answers."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy

from analysis.studies.models import Enrolment, Stage, Standing
from analysis.studies.people.models import QuestionnaireAnswer
from analysis.studies.people.questions import LONGEST_ANSWER, Question
from games.models import Seat
from rogue_common import database_time

# A longer scale, such as one for age, is typed in.
MOST_POINTS = 11
_UNANSWERED = {"required": gettext_lazy("Please answer this one.")}


class Questionnaire(forms.Form):
    """Its fields know nothing of `expect`, so no page can tell a check from a question."""

    def __init__(self, questions: Sequence[Question], data: Mapping[str, Any] | None) -> None:
        super().__init__(data, prefix="q")
        self.questions = questions
        self.fields = {question.name: _field(question) for question in questions}

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "field": self[each.name],
                "is_scale": bool(each.scale),
                "ends": list(zip(each.scale or (), each.ends or (), strict=False)),
            }
            for each in self.questions
        ]

    def answers(self) -> dict[Question, str]:
        given = ((each, self.cleaned_data[each.name]) for each in self.questions)
        return {question: "" if value is None else str(value) for question, value in given}


def due(enrolment: Enrolment) -> Stage | None:
    people, session = enrolment.study.people, enrolment.session
    if enrolment.standing == Standing.WAITING and not enrolment.is_ready:
        return Stage.BEFORE
    # Answers about a game that has left the research would be of no use.
    has_played = enrolment.standing == Standing.FINISHED and session and session.consented
    return Stage.AFTER if has_played and people.after and enrolment.answered != "after" else None


def questions_of(enrolment: Enrolment, stage: Stage) -> Sequence[Question]:
    people = enrolment.study.people
    return people.before if stage == Stage.BEFORE else people.after


@transaction.atomic
def store(enrolment: Enrolment, stage: Stage, answers: Mapping[Question, str]) -> None:
    """The first answers stand, so a check cannot be tried twice."""
    first = Enrolment.objects.filter(pk=enrolment.pk).exclude(answered__in=(stage, Stage.AFTER))
    if not first.update(answered=stage, seen_at=database_time.now()):
        return
    seat = Seat.objects.filter(session=enrolment.session_id, visitor=enrolment.visitor).first()
    QuestionnaireAnswer.objects.bulk_create(
        QuestionnaireAnswer(
            enrolment=enrolment,
            session_id=enrolment.session_id,
            seat=seat.name if seat else "",
            stage=stage,
            question=question.name,
            wording=question.text,
            answer=answer,
            passed=question.passes(answer),
        )
        for question, answer in answers.items()
    )


def _field(question: Question) -> forms.Field:
    common: dict[str, Any] = {
        "label": question.text,
        "required": not question.optional,
        "error_messages": _UNANSWERED,
    }
    options = question.options
    if question.scale:
        low, high = question.scale
        if high - low >= MOST_POINTS:
            number = forms.NumberInput({"class": "field"})
            return forms.IntegerField(min_value=low, max_value=high, widget=number, **common)
        options = tuple(map(str, range(low, high + 1)))
    if options:
        choices = [(option, option) for option in options]
        return forms.ChoiceField(choices=choices, widget=forms.RadioSelect, **common)
    box = forms.Textarea({"class": "field", "rows": 3})
    return forms.CharField(max_length=LONGEST_ANSWER, widget=box, **common)
