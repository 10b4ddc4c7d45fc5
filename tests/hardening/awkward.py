"""Values that programs forget, and requests made of them by following the OpenAPI description."""

import math

INTEGERS = [0, -1, 2**31, 2**63 - 1, 2**63, -(2**63) - 1, 10**400]
NUMBERS = [0, -1, 1e-320, 1e18, 1e308, -1e308, math.inf, math.nan]
TEXTS = ["", " ", "\0", "a\ud800", "²", "#²", "9" * 5000, "#" + "9" * 20, "a\nb", "%_\\'\"*{}/.."]


class Variations:
    """Each changes one place of a value. A named schema is gone through only where first met."""

    def __init__(self, description, id):
        self._schemas = description["components"]["schemas"]
        self._id = id
        self._seen = set()

    def of(self, schema, given=None, *, is_top=False):
        if name := schema.get("$ref"):
            if is_top or name not in self._seen:
                self._seen.add(name)
                yield from self.of(self._named(name), given)
        elif branches := schema.get("anyOf") or schema.get("oneOf"):
            for branch in branches:
                yield from self.of(branch)
        elif "enum" in schema:
            yield from schema["enum"]
        elif schema.get("type") == "object":
            yield from self._of_object(schema, given or self._plain(schema))
        elif schema.get("type") == "array":
            plain = self._plain(schema)
            yield from ([], plain * 2)
            for at, part in enumerate(schema.get("prefixItems") or [schema.get("items", {})]):
                yield from ([*plain[:at], value, *plain[at + 1 :]] for value in self.of(part))
        elif "const" not in schema:
            kinds = {"integer": INTEGERS, "number": NUMBERS, "string": TEXTS, "null": [None]}
            yield from kinds.get(schema.get("type"), [True, False])

    def _of_object(self, schema, given):
        for name, part in schema.get("properties", {}).items():
            yield from (given | {name: value} for value in self.of(part))
        if isinstance(part := schema.get("additionalProperties"), dict):
            yield from ({key: self._plain(part)} for key in [*TEXTS, str(2**63)])
            for key in ("rating", "palette", str(self._id)):
                yield from ({key: value} for value in self.of(part))

    def _plain(self, schema):
        if name := schema.get("$ref"):
            return self._plain(self._named(name))
        if branches := schema.get("anyOf") or schema.get("oneOf"):
            return self._plain(branches[0])
        match schema.get("type"):
            case "object":
                return {n: self._plain(schema["properties"][n]) for n in schema.get("required", [])}
            case "array":
                return list(map(self._plain, schema.get("prefixItems") or [schema["items"]]))
            case "string":
                return schema.get("const") or schema.get("enum", ["navy"])[0]
        return {"integer": self._id, "number": 1, "boolean": True}.get(schema.get("type"))

    def _named(self, reference):
        return self._schemas[reference.rpartition("/")[2]]
