"""An instance file, with the flags that override it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

from certify.formats.attack import read_attack
from certify.formats.game import GAME_KEYS, read_game
from certify.formats.learner import read_c, read_history, read_noise, read_ucb
from certify.formats.tree import Node
from certify.formats.yaml_tree import read_yaml
from certify.model.errors import FieldError
from certify.model.instance import AttackKeys, Instance, Ucb

KEYS = ("name", *GAME_KEYS, "horizon", "ucb", "noise", "history", "attack")
ATTACK_KEYS = tuple(field.name for field in fields(AttackKeys))


def _node_at(root: Node, path: str) -> Node:
    """The value of a dotted key, or the nearest one above it that the file has."""
    node = root
    for name in path.split("."):
        with suppress(StopIteration):
            entries = node.pairs() if node.form == "mapping" else []
            node = next(value for key, value in entries if key.name() == name)
    node.key = path
    return node


def instance_from_tree(
    root: Node,
    folder: Path | None,
    overrides: Mapping[str, Node] | None = None,
    *,
    needs_learner: bool = False,
) -> Instance:
    """`overrides` holds values for `c`, `honeypot_rounds` and any top-level key."""
    given = dict(overrides or {})
    keys = root.fields(KEYS) | given
    try:
        game, security = read_game(root, keys, folder)
        attack = keys["attack"].fields(ATTACK_KEYS) if "attack" in keys else {}
        c = given.get("c")
        instance = Instance(
            game=game,
            name=keys["name"].text() or None if "name" in keys else None,
            horizon=keys["horizon"].whole() if "horizon" in keys else None,
            ucb=read_ucb(keys["ucb"], c) if "ucb" in keys else Ucb(read_c(c)) if c else None,
            noise=read_noise(keys["noise"]) if "noise" in keys else None,
            history=read_history(keys["history"]) if "history" in keys else None,
            attack=read_attack(attack | given, game),
            security=security,
        )
        if needs_learner:
            _ = instance.rounds, instance.learner
    except FieldError as error:
        (given.get(error.key.split(".")[-1]) or _node_at(root, error.key)).fail(error.cause)
    return instance


def read_instance(
    path: Path, overrides: Mapping[str, Node] | None = None, *, needs_learner: bool = False
) -> Instance:
    return instance_from_tree(read_yaml(path), path.parent, overrides, needs_learner=needs_learner)
