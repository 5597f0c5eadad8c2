"""The schemas that providers turn down. Each function gives the first complaint, or None."""

_NOT_FOR_CLAUDE = (
    *("oneOf", "not", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "maxItems", "uniqueItems"),
)
_NOT_STRICT = ("oneOf", "allOf", "not", "if", "uniqueItems", "patternProperties")


def nodes(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    children += [each for key in ("anyOf", "oneOf", "allOf") for each in schema.get(key, ())]
    for child in children + ([schema["items"]] if "items" in schema else []):
        yield from nodes(child)


def claude_complaint(schema):
    """platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules"""
    for node in nodes(schema):
        kind = node.get("type")
        if found := [key for key in _NOT_FOR_CLAUDE if key in node]:
            return f"For '{kind}' type, property '{found[0]}' is not supported"
        if node.get("minItems", 0) > 1:
            return "For 'array' type, 'minItems' values other than 0 or 1 are not supported"
        if kind == "object" and node.get("additionalProperties") is not False:
            return "For 'object' type, 'additionalProperties' must be explicitly set to false"
        if "anyOf" in node and node.keys() & {"type", "properties"}:
            return "For 'anyOf', 'type' is not supported"
    return None


def strict_complaint(schema):
    """developers.openai.com/api/docs/guides/structured-outputs"""
    if schema.get("type") != "object" or "anyOf" in schema:
        return "schema must be a JSON Schema of 'type: \"object\"'."
    for node in nodes(schema):
        if found := [key for key in _NOT_STRICT if key in node]:
            return f"'{found[0]}' is not permitted."
        if not node.keys() & {"type", "anyOf", "$ref"}:
            return "schema must have a 'type' key."
        if node.get("type") == "object":
            if node.get("additionalProperties") is not False:
                return "'additionalProperties' is required to be supplied and to be false."
            if set(node.get("required", ())) != set(node.get("properties", ())):
                return "'required' must be an array including every key in properties."
    return None
