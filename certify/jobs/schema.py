"""JSON Schemas. The certificate's follows the same dataclasses as its reader."""

import json
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal, get_args, get_origin

from certify.formats.certificate import FORMAT
from certify.formats.codec import EXACT_NUMBER, field_types, without_none
from certify.jobs.instance.schema import Schema, array, instance_definitions, record, ref
from certify.kernel.markets.values import Arm, AuditCertificate
from certify.kernel.values import Certificate
from certify.model.instance import Instance

SCHEMAS = ("instance", "certificate")
_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def _schema_of(kind: Any, special: Mapping[Any, Schema], definitions: Schema) -> Schema:
    """What `codec.decode` accepts for a type. Dataclasses are added to `definitions`."""
    inner, optional = without_none(kind)
    if optional:
        return {"anyOf": [_schema_of(inner, special, definitions), {"type": "null"}]}
    if kind in special:
        return special[kind]
    if get_origin(kind) is Annotated:
        return {"type": "integer", "minimum": 1}
    if get_origin(kind) is Literal:
        return {"enum": list(get_args(kind))}
    if get_origin(kind) is tuple:
        return array(_schema_of(get_args(kind)[0], special, definitions))
    kinds = field_types(kind)
    fields = {name: _schema_of(field, special, definitions) for name, field in kinds.items()}
    required = tuple(name for name, field in kinds.items() if not without_none(field)[1])
    if definitions.setdefault(kind.__name__, record(fields, required))["properties"] != fields:
        raise TypeError(f"two different dataclasses are called {kind.__name__}")
    return ref(kind.__name__)


def _certificate() -> Schema:
    definitions = instance_definitions() | {
        "exact": {"type": "string", "pattern": f"^{EXACT_NUMBER}$"},
        "whole": {"type": "string", "pattern": "^[0-9]+$"},
        # Inside a certificate the matrices are inline, and hold strings.
        "matrix": array(array({"type": "string"}, minItems=1), minItems=1),
    }
    special: dict[Any, Schema] = {
        Fraction: ref("exact"),
        int: ref("whole"),
        bool: {"type": "boolean"},
        str: {"type": "string"},
        Arm: {"type": ["integer", "string"]},
        Instance: ref("instance") | {"properties": {"game": False}},
    }
    kinds = []
    for kind in (Certificate, AuditCertificate):
        kinds.append(_schema_of(kind, special, definitions))
        top = definitions[kind.__name__]
        top["properties"] = {"format": {"const": FORMAT}} | top["properties"]
        top["required"].insert(0, "format")
    return {"oneOf": kinds, "$defs": definitions}


def schema_text(name: str) -> str:
    if name == "certificate":
        body = _certificate()
    else:
        definitions = instance_definitions()
        body = definitions.pop("instance") | {"$defs": definitions}
    return json.dumps({"$schema": _DIALECT, "title": f"certify {name}"} | body, indent=1) + "\n"
