"""An instance file, with the flags that override it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from certify.followers.keys import follower_of
from certify.formats.blanks import without_blanks
from certify.formats.certificate import stored_certificate
from certify.formats.decoder.certificate import certificate_from_data
from certify.formats.stored_instance import instance_to_data
from certify.formats.tree import Node, Source, tree_of
from certify.formats.yaml_tree import read_yaml
from certify.games.readers.csv_matrix import holds_pairs
from certify.games.readers.game import GAME_KEYS, file_kind, read_game
from certify.games.readers.normalize import Rescaling
from certify.games.readers.uncertainty import read_box
from certify.jobs.instance.attack import read_attack
from certify.jobs.instance.learner import read_history, read_noise
from certify.jobs.verify import log_subject
from certify.model.coverage import CoverageGame, CoverageInstance
from certify.model.errors import FieldError, InputError
from certify.model.instance import AttackKeys, Instance

_WORDS = ("leader_name", "follower_name", "unit")
KEYS = (
    "name",
    *_WORDS,
    *GAME_KEYS,
    "uncertainty",
    "horizon",
    "follower",
    "ucb",
    "noise",
    "history",
    "attack",
)
ATTACK_KEYS = tuple(field.name for field in fields(AttackKeys))
_LOGS = (".parquet", ".jsonl", ".ndjson", ".gz")


def _node_at(root: Node, path: str) -> Node:
    """The value of a dotted key, or the nearest one above it that the file has."""
    node = root
    for name in path.split("."):
        with suppress(StopIteration):
            entries = node.pairs() if node.form == "mapping" else []
            node = next(value for key, value in entries if key.name() == name)
    node.key = path
    return node


def _rescaled(parts: dict[str, Any]) -> dict[str, Any]:
    box = parts["box"]
    scale = Rescaling.of(
        *(game.follower for game in ((box.lower, box.upper) if box else [parts["game"]]))
    )
    return parts | {
        "box": box and replace(box, lower=scale.game(box.lower), upper=scale.game(box.upper)),
        "game": scale.game(parts["game"]),
        "security": parts["security"] and scale.security(parts["security"]),
        "noise": parts["noise"] and scale.noise(parts["noise"]),
        "history": parts["history"] and scale.history(parts["history"]),
        "attack": scale.attack(parts["attack"]),
    }


def _require_unit_history(instance: Instance) -> None:
    """This is no rule of the model, because stored certificates that break it must verify."""
    means = instance.past.means
    if instance.noise and instance.noise.bernoulli and not 0 <= min(means) <= max(means) <= 1:
        raise FieldError("history.means", "0/1 rewards have means in [0, 1]")


def instance_from_tree(
    root: Node,
    folder: Path,
    overrides: Mapping[str, Node] | None = None,
    *,
    needs_learner: bool = False,
    normalize: bool = False,
) -> Instance:
    """`overrides` holds values for `c`, `settings`, `honeypot_rounds` and any top-level key."""
    given = dict(overrides or {})
    if root.form != "mapping":
        root.fail("is not an instance, which has `key: value` lines; `certify init` writes one")
    for key, value in root.pairs():
        if key.name() == "kind" and value.value == "market":
            key.fail("describes a market, not a game; run it with `certify simulate`")
        if key.name() == "format":
            key.fail("is a certificate, not an instance; `certify verify` checks it")
    written = root.fields(KEYS)
    # A blank is no fault if a flag or `ucb` fills it, or if the job does not read it.
    spare = {*given} if needs_learner else {*given, "horizon", "follower"}
    written = without_blanks(
        written, spare | {"follower"} if {"ucb", "c"} & {*written, *given} else spare
    )
    keys = written | given
    try:
        described = read_game(root, keys, folder)
        noise = read_noise(keys["noise"]) if "noise" in keys else None
        box = read_box(described, keys.get("uncertainty"), bool(noise and noise.bernoulli))
        attack = keys["attack"].fields(ATTACK_KEYS) if "attack" in keys else {}
        parts: dict[str, Any] = {
            "game": box.middle() if box else described.game,
            "box": box,
            "name": keys["name"].text() or None if "name" in keys else described.title,
            "horizon": keys["horizon"].whole() if "horizon" in keys else None,
            "follower": follower_of(written, given, is_final=needs_learner),
            "noise": noise,
            "history": read_history(keys["history"]) if "history" in keys else None,
            "attack": read_attack(attack | given, described.game),
            "security": described.security,
            **{key: keys[key].text().strip() or None for key in _WORDS if key in keys},
        }
        form = CoverageInstance if isinstance(described.game, CoverageGame) else Instance
        instance = form(**(_rescaled(parts) if normalize else parts))
        _require_unit_history(instance)
        if needs_learner:
            _ = instance.rounds, instance.learner
    except FieldError as error:
        (given.get(error.key.split(".")[-1]) or _node_at(root, error.key)).fail(error.cause)
    return instance


def read_tree(path: Path, overrides: Mapping[str, Node]) -> Node:
    """An instance file's keys. A Gambit or CSV file counts as an instance that names it.

    A certificate, or a page that holds one, counts as the instance inside it.
    """
    source, kind, is_log = Source(str(path)), file_kind(path), path.suffix.lower() in _LOGS
    if kind == "keys" and not is_log:
        if (stored := stored_certificate(path)) is not None:
            if log_subject(stored):
                Node(None, source).fail("is a certificate of a log, and holds no game")
            try:
                return tree_of(instance_to_data(certificate_from_data(stored).instance), source)
            except InputError as error:
                Node(None, source).fail(str(error))
        return read_yaml(path)
    if not path.exists():
        Node(None, source).fail("cannot be read: No such file or directory")
    if kind == "gambit":
        return tree_of({"game": path.name}, source)
    if not is_log and "follower_payoffs" in overrides:
        return tree_of({"name": path.stem, "leader_payoffs": path.name}, source)
    if is_log or not holds_pairs(path):
        Node(None, source).fail(
            "is not a whole game. If it holds the leader's payoffs, add --follower-payoffs "
            'FILE.csv, or put both in each cell, in quotes: "(2, 1)". If it is a log, run '
            "`certify monitor` or `certify fit` on it, or `certify audit` for a market's"
        )
    return tree_of({"name": path.stem, "game": path.name}, source)


def read_instance(
    path: Path,
    overrides: Mapping[str, Node] | None = None,
    *,
    needs_learner: bool = False,
    normalize: bool = False,
) -> Instance:
    root = read_tree(path, overrides or {})
    return instance_from_tree(
        root, path.parent, overrides, needs_learner=needs_learner, normalize=normalize
    )
