"""JSON Schemas, from the same dataclasses as the certificate's decoder.

An instance file has the keys of a stored instance, in more spellings. Its schema knows shapes;
the reader also checks sizes, sums, and which keys go together.
"""

import json
from pkgutil import resolve_name
from typing import Any

import msgspec

from certify.followers.table import KINDS, parameters_of
from certify.formats.decoder.box import MATRICES, StoredUncertainty
from certify.formats.decoder.certificate import FORMAT
from certify.formats.decoder.coverage import StoredCoverage
from certify.formats.decoder.instance import StoredInstance
from certify.formats.decoder.shapes import wire_type
from certify.jobs.verify import OF_LOGS
from certify.kernel.box.values import BoxCertificate
from certify.kernel.followers import FOLLOWERS, checks_of
from certify.kernel.security.values import CoverageBoxCertificate, CoverageCertificate
from certify.kernel.values import Certificate
from certify.model.coverage import STATES
from certify.model.security import Security

Schema = dict[str, Any]
SCHEMAS = ("instance", "certificate")
_DIALECT = "https://json-schema.org/draft/2020-12/schema"

_DIGITS = r"[0-9]+(_[0-9]+)*"
_DECIMAL = rf"[+−-]?({_DIGITS}(\.({_DIGITS})?)?|\.{_DIGITS})([eE][+-]?[0-9]+)?"
_SPELT = rf"\s*{_DECIMAL}\s*(/\s*{_DECIMAL}\s*)?"
_ROOT = rf"({_SPELT}\*)?\s*[sS][qQ][rR][tT]\s*\({_SPELT}\)\s*([*/]{_SPELT})?"
_NUMBER = {"type": ["number", "string"], "pattern": f"^{_SPELT}$"}
_ACTION = {"type": ["integer", "string"], "minimum": 1}
_CELL = _NUMBER | {"pattern": rf"^{_SPELT}(\.\.{_SPELT})?$"}
_WIDTH = _NUMBER | {"pattern": rf"^{_SPELT}%?\s*$", "minimum": 0}
_ROW = {"type": "array", "items": _CELL, "minItems": 1}
# How a file may spell each of spelling.py's plain values, by its title.
_TYPED: dict[str, Schema] = {
    "number": _NUMBER,
    "count": _NUMBER | {"type": ["integer", "string"], "minimum": 0},
    "root": _NUMBER | {"pattern": f"^({_SPELT}|{_ROOT})$", "exclusiveMinimum": 0},
    "name": {"type": ["string", "number", "boolean"]},
    "action": _ACTION,
    "matrix": {"type": ["array", "string"], "items": _ROW, "minItems": 1},
}
_MIXTURE = {"anyOf": [_ROW, {"type": "object", "additionalProperties": _NUMBER}, _ACTION]}
_ABOUT = {
    "leader_name": "What the output calls the other side, such as: the broker.",
    "follower_name": "What the output calls the learner.",
    "unit": "What the learner's rewards count, such as: on-time orders.",
    "leader_payoffs": "One row per action of the leader, or the path of a CSV file.",
    "follower_payoffs": "The follower's mean rewards, in the same shape.",
    "game": "A Gambit .nfg file, in place of both matrices.",
    "leading_player": "Who leads in `game`: 1, 2 or a name.",
    "security": "A security game, in place of both matrices.",
    "uncertainty": "Widens every payoff of `leader` or `follower`, by a number or a percentage.",
    "horizon": "The number of rounds.",
    "noise": "Noise on the follower's rewards.",
    "history": "The follower's past, per action.",
    "attack": "The parts of the honeypot attack that are not searched.",
}


def _components(*kinds: type) -> tuple[list[Schema], Schema]:
    references, definitions = msgspec.json.schema_components(wire_type(k, True) for k in kinds)
    return list(references), definitions


def _definition(reference: Schema, definitions: Schema) -> Schema:
    definition: Schema = definitions[reference["$ref"].rpartition("/")[2]]
    return definition


def _swapped(schema: Any, by_title: dict[str, Schema]) -> Any:
    if isinstance(schema, list):
        return [_swapped(item, by_title) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if isinstance(title := schema.get("title"), str) and title in by_title:
        return by_title[title]
    return {key: _swapped(value, by_title) for key, value in schema.items()}


def _with_instance(*kinds: type) -> tuple[Schema, list[Schema], Schema]:
    """The stored instance's reference, those of `kinds`, and the definitions of all."""
    plain = {kind: checks_of(kind).shorthand or checks_of(kind).settings for kind in FOLLOWERS}
    (instance, listed, coverage, uncertainty, *others), definitions = _components(
        StoredInstance, Security, StoredCoverage, StoredUncertainty, *plain.values(), *kinds
    )
    settings, keys = dict(zip(plain, others, strict=False)), _definition(instance, definitions)
    keys["properties"] |= {"security": {"anyOf": [listed, coverage]}, "uncertainty": uncertainty}
    keys["properties"] |= {kind: settings[kind] for kind in plain if checks_of(kind).shorthand}
    simulated = {"properties": {"kind": {"type": "string", "not": {"enum": list(plain)}}}}
    followers = [{"type": "object", "required": ["kind"]} | simulated]
    for kind, reference in settings.items():
        shape = _definition(reference, definitions)
        named = {"kind": {"enum": [kind]}} | shape["properties"]
        followers.append(shape | {"properties": named, "required": ["kind", *shape["required"]]})
    definitions["Follower"] = {"anyOf": followers}
    definitions = _swapped(definitions, {"Settings": {"$ref": "#/$defs/Follower"}})
    return instance, others[len(plain) :], definitions


def _certificate() -> Schema:
    shapes = [
        Certificate,
        BoxCertificate,
        CoverageCertificate,
        CoverageBoxCertificate,
        *(resolve_name(module).SHAPE for module in OF_LOGS.values()),
    ]
    bounds = [checks_of(kind).bounds for kind in FOLLOWERS]
    instance, references, definitions = _with_instance(*shapes, *bounds)
    for reference in references[: len(shapes)]:
        top = _definition(reference, definitions)
        top["properties"]["format"] = {"const": FORMAT}
        top["required"].append("format")
    _definition(instance, definitions)["required"] = []
    in_coverage_form = {
        "required": ["security"],
        "properties": {"security": {"required": ["form"]}},
    }
    for prefix, form in (("", {"required": list(MATRICES)}), ("Coverage", in_coverage_form)):
        exact, in_box = (definitions[f"{prefix}{x}Certificate"]["properties"] for x in ("", "Box"))
        in_box["sse"] = in_box.pop("sse_range")
        in_box["instance"] = instance | {"allOf": [form, {"required": ["uncertainty"]}]}
        exact["instance"] = instance | {"allOf": [form, {"properties": {"uncertainty": False}}]}
    keys = _definition(instance, definitions)["properties"]
    for key in MATRICES:
        cell = keys[key]["items"]["items"]
        end = cell["pattern"].partition("$")[0].lstrip("^")
        cell["pattern"] = rf"^{end}(\.\.{end})?$"
    special = {"Instance": instance, "Bounds": {"anyOf": references[len(shapes) :]}}
    return {"anyOf": references[: len(shapes)], "$defs": _swapped(definitions, special)}


def _any_spelling(word: str) -> str:
    """A pattern for a key or a word in any letter case, with - or a space for _."""
    letters = ("[-_ ]" if c == "_" else f"[{c}{c.upper()}]" for c in word)
    return rf"^\s*{''.join(letters)}\s*$"


def _has(key: str) -> Schema:
    return {"not": {"propertyNames": {"not": {"pattern": _any_spelling(key)}}}}


def _lenient(schema: Any) -> Any:
    """The exact keys and words stay in the schema, so that an editor can offer them."""
    if not isinstance(schema, dict):
        return [_lenient(item) for item in schema] if isinstance(schema, list) else schema
    if "enum" in schema:
        spelt = {"type": "string", "pattern": "|".join(map(_any_spelling, schema["enum"]))}
        return {"anyOf": [schema, spelt]}
    loose = {key: _lenient(value) for key, value in schema.items() if key != "required"}
    if "properties" in schema:
        loose["patternProperties"] = {
            _any_spelling(key): {"anyOf": [value, {"type": "null"}]}
            for key, value in loose["properties"].items()
        }
        loose["properties"] = {
            key: {"description": _ABOUT[key]} if key in _ABOUT else {}
            for key in loose["properties"]
        }
        loose["minProperties"] = int(schema.get("title") != "AttackKeys")
        needs = [_has(key) for key in schema["required"] if key not in ("name", "delta")]
        loose |= {"allOf": needs} if needs else {}
    return loose


def _instance() -> Schema:
    reference, _, definitions = _with_instance()
    definitions = _swapped(definitions, _TYPED)
    definitions["AttackKeys"]["properties"] |= {"honeypot": _MIXTURE, "exploit": _MIXTURE}
    definitions["StoredUncertainty"]["properties"] |= {"leader": _WIDTH, "follower": _WIDTH}
    top = _definition(reference, definitions)
    text = {"type": "string"}
    top["properties"] |= {"$schema": text, "game": text, "leading_player": _ACTION}
    top["required"] = []
    top["properties"]["security"] = top["properties"]["security"]["anyOf"][0]
    security = definitions["Security"]["properties"]
    security["form"] = definitions["StoredCoverage"]["properties"]["form"]
    security["targets"]["type"] = ["array", "string"]
    definitions["Stakes"]["properties"] = dict.fromkeys(STATES, _CELL)
    for stored in ("StoredCoverage", "StoredTarget", "StoredStakes"):
        del definitions[stored]
    for key in ("leader_actions", "follower_actions"):
        top["properties"][key]["uniqueItems"] = True
    keys = {"kind": {"enum": list(KINDS)}} | {
        name: {"description": parameter.help} for name, parameter in parameters_of(*KINDS).items()
    }
    definitions["Follower"] = {
        "type": ["object", "string"],
        "properties": keys,
        "required": ["kind"],
    }
    definitions["StoredNoise"]["anyOf"] = [_has("sigma"), _has("kind")]
    with_matrices = {"anyOf": [_has("leader_payoffs"), _has("security")]}
    one_form = {"oneOf": [_has("game"), with_matrices]}
    leads_a_game = {"anyOf": [_has("game"), {"not": _has("leading_player")}]}
    return {"allOf": [reference, one_form, leads_a_game], "$defs": _lenient(definitions)}


def schema_text(name: str) -> str:
    body = _certificate() if name == "certificate" else _instance()
    return json.dumps({"$schema": _DIALECT, "title": f"certify {name}"} | body, indent=1) + "\n"
