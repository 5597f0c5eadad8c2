"""Lays what someone sent over a fresh form, and lists what was saved since they opened theirs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.forms import BaseForm, BoundField
from django.forms.formsets import DELETION_FIELD_NAME, TOTAL_FORM_COUNT
from django.forms.utils import pretty_name
from django.http import QueryDict
from django.utils.text import capfirst

from rogue_site.conflicts import values
from scenarios.differences import pieces

# A digest of each field's value, by the field's name.
Marks = dict[str, str]

THEIRS = "The form now has theirs."
YOURS = "You both changed this. The form has yours, and saving replaces theirs."
FIXED = "This can no longer be changed."
ADDED = "They added this. The form now has it."
DELETED = "They deleted this."
PUT_BACK = "They deleted this, and you changed it. The form has yours as a new row."
SPARED = "You deleted this, and they changed it. The form keeps theirs."


@dataclass(frozen=True)
class Conflict:
    label: str
    theirs: str
    yours: str
    outcome: str

    @property
    def needs_a_choice(self) -> bool:
        return self.outcome in (YOURS, FIXED, PUT_BACK, SPARED)

    @property
    def pieces(self) -> list[tuple[str, str]]:
        return pieces(self.theirs, self.yours)


def marks_of(form: BaseForm) -> Marks:
    return {name: values.mark(values.shown(field)) for name, field in values.editable(form).items()}


def marks_of_rows(formset: Any) -> dict[str, Marks]:
    return {str(form.instance.pk): marks_of(form) for form in formset.initial_forms}


def merge(form: BaseForm, opened: Marks, data: QueryDict, prefix: str = "") -> Iterator[Conflict]:
    """A field that the sender changed gets their value, and any other keeps the stored one."""
    fields = values.editable(form)
    for name in {**fields, **opened}:
        field = fields.get(name)
        yours = values.sent(data, prefix + name, field)
        you_changed = name in opened and values.mark(yours) != opened[name]
        if field is None:
            if you_changed:
                yield Conflict(pretty_name(name), "", values.worded(yours, None), FIXED)
            continue
        theirs = values.shown(field)
        if you_changed:
            values.fill(field, data, prefix + name)
        if values.mark(theirs) != opened.get(name) and theirs != yours:
            texts = values.worded(theirs, field), values.worded(yours, field)
            yield Conflict(str(field.label), *texts, YOURS if you_changed else THEIRS)


def merge_rows(formset: Any, opened: dict[str, Marks], data: QueryDict) -> Iterator[Conflict]:
    """The same for an inline, whose rows either side may have added or deleted."""
    kind, blank = capfirst(formset.model._meta.verbose_name), values.editable(formset.empty_form)
    blank.pop(DELETION_FIELD_NAME, None)
    stored = {str(form.instance.pk) for form in formset.initial_forms}
    prefixes, new = {}, []
    for prefix in _rows_sent(formset, data):
        pk = data.get(prefix + formset.model._meta.pk.name, "")
        texts = {name: values.sent(data, prefix + name, field) for name, field in blank.items()}
        if pk in stored:
            prefixes[pk] = prefix
            continue
        before = opened.get(pk) or marks_of(formset.empty_form)
        is_changed = any(values.mark(texts[name]) != before.get(name) for name in texts)
        if is_wanted := is_changed and not data.get(prefix + DELETION_FIELD_NAME):
            new.append(prefix)
        if pk:
            yield Conflict(kind, "", _row(blank, texts), PUT_BACK if is_wanted else DELETED)
    _add_rows(formset, new, data)
    for number, form in enumerate(formset.initial_forms, start=1):
        pk, label = str(form.instance.pk), f"{kind} {number}"
        texts = {name: values.shown(form[name]) for name in blank}
        if pk not in prefixes:
            yield Conflict(label, _row(blank, texts), "", ADDED)
            continue
        found = list(merge(form, opened.get(pk, {}), data, prefixes[pk]))
        if found and formset.can_delete and form[DELETION_FIELD_NAME].initial:
            form[DELETION_FIELD_NAME].initial = False
            yield Conflict(label, _row(blank, texts), "", SPARED)
        else:
            yield from (
                Conflict(f"{label}: {c.label}", c.theirs, c.yours, c.outcome) for c in found
            )


def _rows_sent(formset: Any, data: QueryDict) -> list[str]:
    count = data.get(formset.add_prefix(TOTAL_FORM_COUNT), "")
    rows = min(int(count), formset.absolute_max) if count.isdecimal() and len(count) < 9 else 0
    return [f"{formset.add_prefix(index)}-" for index in range(rows)]


def _add_rows(formset: Any, prefixes: list[str], data: QueryDict) -> None:
    formset.extra = len(prefixes)
    # Too many rows are refused at the next save. Until then, none may be hidden.
    formset.max_num = max(formset.max_num, formset.initial_form_count() + formset.extra)
    del formset.forms
    for form, prefix in zip(formset.extra_forms, prefixes, strict=False):
        for name, field in values.editable(form).items():
            values.fill(field, data, prefix + name)


def _row(fields: dict[str, BoundField], texts: dict[str, values.Texts]) -> str:
    filled = ((field, texts[name]) for name, field in fields.items() if texts[name])
    return "\n".join(f"{field.label}: {values.worded(text, field)}" for field, text in filled)
