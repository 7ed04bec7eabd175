"""The JSON Schema of an instance. It knows shapes; the reader also checks sizes and sums."""

from typing import Any, get_args

from certify.followers.ucb.keys import LIBRARY_PARAMETERS
from certify.kernel.ucb.settings import Clock

Schema = dict[str, Any]

_DIGITS = r"[0-9]+(_[0-9]+)*"
_DECIMAL = rf"[+−-]?({_DIGITS}(\.({_DIGITS})?)?|\.{_DIGITS})([eE][+-]?[0-9]+)?"
_NUMBER = rf"\s*{_DECIMAL}\s*(/\s*{_DECIMAL}\s*)?"
_ROOT = rf"({_NUMBER}\*)?\s*sqrt\s*\({_NUMBER}\)\s*([*/]{_NUMBER})?"


def ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def array(items: Schema, **sizes: int) -> Schema:
    return {"type": "array", "items": items, **sizes}


def record(properties: Schema, required: tuple[str, ...] = ()) -> Schema:
    needs = {"required": list(required)} if required else {}
    return {"type": "object", "properties": properties, **needs, "additionalProperties": False}


def _either(*forms: Schema) -> Schema:
    return {"anyOf": list(forms)}


def _about(description: str, schema: Schema) -> Schema:
    return {"description": description, **schema}


def _security() -> Schema:
    stakes = record(
        {"covered": ref("number"), "uncovered": ref("number")}, ("covered", "uncovered")
    )
    target = record(
        {"name": ref("name"), "defender": stakes, "attacker": stakes}, ("defender", "attacker")
    )
    keys = {"resources": ref("count"), "targets": array(target, minItems=1)}
    return record(keys, tuple(keys))


def _ucb() -> Schema:
    c = _either(ref("root"), array(ref("root"), minItems=2, maxItems=2))
    libraries = [
        record({"library": {"const": name}} | ({key: ref("root")} if key else {}), ("library",))
        for name, key in LIBRARY_PARAMETERS.items()
    ]
    return _either(record({"c": c, "clock": {"enum": list(get_args(Clock))}}, ("c",)), *libraries)


def _noise() -> Schema:
    bernoulli = {"const": "bernoulli"}
    return _either(
        bernoulli,
        record({"sigma": ref("number"), "delta": ref("number")}, ("sigma",)),
        record({"kind": bernoulli, "sigma": ref("number"), "delta": ref("number")}, ("kind",)),
    )


def _instance() -> Schema:
    names = array(ref("name"), minItems=1, uniqueItems=True)
    history = {"counts": array(ref("count")), "means": array(ref("number"))}
    attack = {
        "target": ref("action"),
        "honeypot": ref("mixture"),
        "exploit": ref("mixture"),
        "honeypot_rounds": ref("count"),
        "gap": ref("number"),
    }
    keys = {
        "name": ref("name"),
        "leader_payoffs": _about("U_L: one row per action of the leader.", ref("matrix")),
        "follower_payoffs": _about("U_F, in the same shape.", ref("matrix")),
        "leader_actions": _about("The names of the rows.", names),
        "follower_actions": _about("The names of the columns.", names),
        "game": _about("A Gambit .nfg file, in place of both matrices.", {"type": "string"}),
        "leading_player": _about("Who leads in `game`: 1, 2 or a name.", ref("action")),
        "security": _about("A security game, in place of both matrices.", _security()),
        "horizon": _about("T, the number of rounds.", ref("count")),
        "ucb": _about("The follower plays the largest mean + c·sqrt(ln t / N).", _ucb()),
        "noise": _about("Noise on the follower's rewards.", _noise()),
        "history": _about("The follower's past, per action.", record(history, tuple(history))),
        "attack": _about("The parts of the attack that are not searched.", record(attack)),
    }
    forms = (["leader_payoffs", "follower_payoffs"], ["game"], ["security"])
    return record(keys) | {
        "anyOf": [{"required": form} for form in forms],
        "dependentRequired": {"leading_player": ["game"]},
        "dependentSchemas": {"game": {"properties": dict.fromkeys(forms[0] + forms[2], False)}},
    }


def instance_definitions() -> Schema:
    spelt = {"type": "string", "pattern": f"^{_NUMBER}$"}
    rows = array(array(ref("number"), minItems=1), minItems=1)
    weights = {"type": "object", "additionalProperties": ref("number")}
    return {
        "instance": _instance(),
        "number": _about("Exact as typed: 0.45, 1/3, 2e5.", _either({"type": "number"}, spelt)),
        "count": _either({"type": "integer", "minimum": 0}, spelt),
        "root": _about(
            "A number above 0, which may be spelt sqrt(2) or 0.5*sqrt(2).",
            _either(
                {"type": "number", "exclusiveMinimum": 0},
                spelt,
                {"type": "string", "pattern": f"^{_ROOT}$"},
            ),
        ),
        "name": {"type": ["string", "number"]},
        "action": _about(
            "A number counted from 1, or a name.",
            _either({"type": "integer", "minimum": 1}, {"type": "string"}),
        ),
        "matrix": _about("Rows, or the path of a CSV file.", _either(rows, {"type": "string"})),
        "mixture": _about(
            "One weight per row, weights by action, or a single action.",
            _either(array(ref("number")), weights, ref("action")),
        ),
    }
