"""One person's queue of items: to label blind, or to settle where the labellers differed.

All that the labelling page learns comes from `outline()` and `cards()`.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from analysis.annotation.models import Annotation, Code, Source
from analysis.judges.items import Exhibit
from analysis.judges.prompt import Sitting
from analysis.labelling.item_text import exhibits
from analysis.labelling.models import Assignment, Sample, SampleItem
from analysis.labelling.questions import question_of
from analysis.labelling.ratings import disputes

_SHOW_VERDICTS = ("analysis.view_label", "analysis.view_study", "games.view_session")


class Refused(ValueError):
    """An answer cannot be stored. The message is worded for the labeller."""


class LabelQueue(ABC):
    adjudicates = False

    def __init__(self, sample: Sample, user: Any) -> None:
        self.sample, self.user = sample, user

    @abstractmethod
    def pile(self) -> tuple[list[UUID], list[UUID]]:
        """The ids still to do, in order, and those that are done, the latest last."""

    @abstractmethod
    def items(self, ids: Sequence[UUID]) -> dict[UUID, SampleItem]:
        """The items with these ids, leaving out any that are not in this queue."""

    @abstractmethod
    def _keep(self, pk: UUID, code: Code | None, cannot_tell: bool) -> None: ...

    def outline(self) -> dict[str, Any]:
        rubric, codebook = self.sample.rubric, self.sample.codebook
        waiting, done = self.pile()
        asked = question_of(rubric, codebook.question)["text"] if rubric else ""
        question, mark, guidance = asked.partition("?")
        return {
            "title": codebook.title,
            "instructions": rubric.instructions if rubric else codebook.instructions,
            "question": question + mark,
            "guidance": guidance.strip(),
            "codes": [] if rubric else [code for code in self._codes if code.description],
            "pile": {"waiting": waiting, "done": done},
        }

    def cards(self, ids: Sequence[UUID]) -> dict[str, dict[str, Any]]:
        items = self.items(ids)
        shown = exhibits(self.sample, list(items.values()))
        # In the order asked for: the database's own order would follow the strata.
        return {str(pk): self._card(items[pk], shown[items[pk].pk]) for pk in ids if pk in items}

    def answer(self, pk: UUID, option: str | None, *, cannot_tell: bool = False) -> None:
        """With neither an option nor `cannot_tell`, takes the answer back."""
        if not (card := self.cards([pk]).get(str(pk))):
            raise Refused("That item is no longer in your pile.")
        if option is not None and option not in card["options"]:
            raise Refused(f"“{option[:100]}” is not one of this item's answers.")
        with transaction.atomic():
            code = None
            if option is not None:
                # A question that asks for a name gains its codes as they are used.
                code, _ = Code.objects.get_or_create(codebook=self.sample.codebook, name=option)
            self._keep(pk, code, cannot_tell and code is None)

    def _card(self, item: SampleItem, exhibit: Exhibit) -> dict[str, Any]:
        if self.sample.rubric:
            options = Sitting(self.sample.rubric, exhibit).options[self.sample.codebook.question]
        else:
            options = [code.name for code in self._codes]
        return {"context": exhibit.context, "judged": exhibit.judged, "options": options}

    @cached_property
    def _codes(self) -> list[Code]:
        return list(self.sample.codebook.codes.all())

    def _replace(
        self, old: Annotation | None, item: SampleItem, code: Code | None
    ) -> Annotation | None:
        """The same answer twice is one answer, so a request may safely be sent again."""
        if old and code and old.code_id == code.pk and not old.withdrawn_at:
            return old
        name = self.user.get_username()
        if old:
            Annotation.objects.filter(pk=old.pk).withdraw(name)
        if code is None:
            return None
        return Annotation.objects.create(
            session_id=item.session_id,
            position=item.turns[0],
            item=item.key if self.sample.rubric else "",
            code=code,
            author=self.user,
            author_name=name,
            source=Source.PERSON,
            blind=not self.adjudicates,
            note="An adjudication." if self.adjudicates else "",
            replaces=old,
        )


class BlindQueue(LabelQueue):
    @property
    def _own(self) -> QuerySet[Assignment]:
        return Assignment.objects.for_research().filter(
            item__sample=self.sample, labeller=self.user
        )

    @property
    def _is_final(self) -> bool:
        """An answer that was changed after the verdicts came into view would not be blind."""
        may_look = any(map(self.user.has_perm, _SHOW_VERDICTS))
        return may_look and not Assignment.objects.open().filter(pk__in=self._own).exists()

    def pile(self) -> tuple[list[UUID], list[UUID]]:
        waiting = list(
            Assignment.objects.open().filter(pk__in=self._own).values_list("pk", flat=True)
        )
        done = self._own.exclude(pk__in=waiting).order_by("answered_at")
        return waiting, list(done.values_list("pk", flat=True))

    def items(self, ids: Sequence[UUID]) -> dict[UUID, SampleItem]:
        return {each.pk: each.item for each in self._own.filter(pk__in=ids).select_related("item")}

    def _keep(self, pk: UUID, code: Code | None, cannot_tell: bool) -> None:
        own = Assignment.objects.select_for_update().get(pk=pk)
        given = (own.answer.code if own.answer else None, own.cannot_tell)
        if self._is_final and given != (code, cannot_tell):
            raise Refused("You have finished and can now read the verdicts, so your answers stand.")
        own.answer = self._replace(own.answer, own.item, code)
        own.cannot_tell = cannot_tell
        own.answered_at = timezone.now() if code or cannot_tell else None
        own.save()


class AdjudicationQueue(LabelQueue):
    """Shows how the labellers split, without their names or the judge's answer."""

    adjudicates = True

    @cached_property
    def _splits(self) -> dict[UUID, Counter[str]]:
        return disputes(self.sample)

    def pile(self) -> tuple[list[UUID], list[UUID]]:
        ruled = self.sample.items.filter(ruling__isnull=False, ruling__withdrawn_at=None)
        in_order = ruled.order_by("ruling__created_at").values_list("pk", flat=True)
        done = [pk for pk in in_order if pk in self._splits]
        # The ids are random, so their order tells nothing.
        return sorted(self._splits.keys() - set(done)), done

    def items(self, ids: Sequence[UUID]) -> dict[UUID, SampleItem]:
        return self.sample.items.in_bulk([pk for pk in ids if pk in self._splits])

    def _card(self, item: SampleItem, exhibit: Exhibit) -> dict[str, Any]:
        return super()._card(item, exhibit) | {"votes": dict(sorted(self._splits[item.pk].items()))}

    def _keep(self, pk: UUID, code: Code | None, cannot_tell: bool) -> None:
        item = SampleItem.objects.select_for_update().get(pk=pk)
        item.ruling = self._replace(item.ruling, item, code)
        item.save(update_fields=["ruling"])
