"""Fits a JSON schema to the strict modes of OpenAI, of those who copy it, and of Anthropic."""

from collections.abc import Iterator
from typing import Any

Schema = dict[str, Any]

_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}
# Strict mode may refuse these, so the model is told of them in words.
_DESCRIBED = ("minLength", "maxLength", "uniqueItems")


def is_object(schema: Schema) -> bool:
    """Whether every value that fits is a JSON object."""
    choices = schema.get("anyOf") or schema.get("oneOf")
    return all(map(is_object, choices)) if choices else schema.get("type") == "object"


def can_be_strict(schema: Schema) -> bool:
    """Strict mode has no optional properties and no free-form objects."""
    if schema.get("type") == "object" and (
        "properties" not in schema
        or schema.get("additionalProperties")
        or set(schema["properties"]) != set(schema.get("required", ()))
    ):
        return False
    return all(map(can_be_strict, _children(schema)))


def strict(schema: Schema) -> Schema:
    """A copy that strict mode accepts, with its properties in the same order."""
    copy = {name: value for name, value in schema.items() if name not in {*_DESCRIBED, "default"}}
    if limits := [f"{name}: {schema[name]}" for name in _DESCRIBED if name in schema]:
        copy["description"] = f"{schema.get('description', '')} ({', '.join(limits)})".strip()
    if "const" in copy:
        copy["enum"] = [copy.pop("const")]
    if "enum" in copy and "type" not in copy:
        types = sorted({_TYPES.get(type(value), "object") for value in copy["enum"]})
        copy["type"] = types[0] if len(types) == 1 else types
    if "oneOf" in copy:
        copy["anyOf"] = copy.pop("oneOf")
    if "anyOf" in copy:
        copy["anyOf"] = [strict(choice) for choice in copy["anyOf"]]
    if isinstance(copy.get("items"), dict):
        copy["items"] = strict(copy["items"])
    for group in {"properties", "$defs"} & copy.keys():
        copy[group] = {name: strict(child) for name, child in copy[group].items()}
    if "properties" in copy:
        copy["additionalProperties"] = False
    return copy


def for_claude(schema: Schema) -> Schema:
    """Claude also refuses bounds on numbers and lists, so these too are put into words."""
    from anthropic import transform_schema  # Slow to import.

    return transform_schema(strict(schema))


def _children(schema: Schema) -> Iterator[Schema]:
    yield from schema.get("properties", {}).values()
    yield from schema.get("$defs", {}).values()
    yield from schema.get("anyOf", ())
    yield from schema.get("oneOf", ())
    if isinstance(schema.get("items"), dict):
        yield schema["items"]
