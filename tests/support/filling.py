import itertools
import json
import re

from tests.support.provider import Answer

_lines = itertools.count(1)


def fill_any_form(body):
    """A `respond` for the scripted provider that gives the plainest reply a request allows."""
    return fill_schema(body.get("response_format", {}).get("json_schema", {}).get("schema"))


def fill_schema(schema):
    return _plainest(schema, "reply") if schema else f"Scripted line {next(_lines)}."


def think_if_told(body):
    """The same, from a model whose “thinking on” is {"think": true}."""
    reply = fill_any_form(body)
    text = reply if isinstance(reply, str) else json.dumps(reply)
    return Answer(text, reasoning="Scripted reasoning." if body.get("think") else "")


def _plainest(schema, name):
    if options := schema.get("anyOf"):
        return None if {"type": "null"} in options else _plainest(options[0], name)
    if "enum" in schema:
        return schema["enum"][0]
    match schema["type"]:
        case "object":
            return {key: _plainest(part, key) for key, part in schema["properties"].items()}
        case "array":
            return [_plainest(schema["items"], name)] * _limit(schema, "minItems", 0)
        case "integer":
            return _limit(schema, "minimum", 1)
        case "boolean":
            return False
    return f"Scripted {name}."


def _limit(schema, keyword, default):
    """A model also heeds a limit that is only described."""
    described = re.search(rf"{keyword}\W+?(-?\d+)", schema.get("description", ""))
    return int(described[1]) if described else schema.get(keyword, default)
