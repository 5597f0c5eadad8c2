"""What a form shows and what a browser sent back, in one shape so that they can be compared."""

import re
from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.choices import flatten_choices

from scenarios.digests import digest_of
from scenarios.files.case_file import tidy

Texts = list[str]
_IDLE_ZEROS = re.compile(r"(\.\d*[1-9])0+$|\.0+$")


def editable(form: forms.BaseForm) -> dict[str, forms.BoundField]:
    return {
        field.name: field
        for field in form.visible_fields()
        if not field.field.disabled and not isinstance(field.field.widget, forms.PasswordInput)
    }


def shown(field: forms.BoundField) -> Texts:
    return list(_texts(field.field.widget, field.value()))


def sent(data: QueryDict, name: str, field: forms.BoundField | None) -> Texts:
    """`field` is None if the form no longer has it."""
    if field is None:
        return [text for text in map(tidy, data.getlist(name)) if text]
    return list(_texts(field.field.widget, _value(data, name, field)))


def fill(field: Any, data: QueryDict, name: str) -> None:
    field.initial = field.field.bound_data(_value(data, name, field), field.initial)


def mark(texts: Texts) -> str:
    return digest_of(texts)[:16]


def worded(texts: Texts, field: forms.BoundField | None) -> str:
    widget = field.field.widget if field is not None else None
    if isinstance(widget, forms.CheckboxInput):
        return "On" if texts else "Off"
    choices: Iterator[tuple[Any, Any]] = flatten_choices(getattr(widget, "choices", []))
    names = {str(key): str(name) for key, name in choices}
    return "\n".join(names.get(text, text) for text in texts)


def _value(data: QueryDict, name: str, field: forms.BoundField) -> Any:
    return field.field.widget.value_from_datadict(data, {}, name)


def _texts(widget: Any, value: Any) -> Iterator[str]:
    # The admin wraps the widget of a relation.
    widget = getattr(widget, "widget", widget)
    if isinstance(widget, forms.MultiWidget):
        parts: Any = value if isinstance(value, list | tuple) else widget.decompress(value)
        for part, its_value in zip(widget.widgets, parts, strict=True):
            yield from _texts(part, its_value)
    elif isinstance(widget, forms.CheckboxInput):
        yield from ["on"] if widget.check_test(value) else []
    elif isinstance(widget, forms.NumberInput):
        # A default of 5 comes back from the database as 5.00.
        number = _IDLE_ZEROS.sub(r"\1", widget.format_value(value) or "")
        yield from [number] if number else []
    else:
        text = widget.format_value(value) or ""
        yield from filter(None, map(tidy, sorted(text) if isinstance(text, list) else [text]))
