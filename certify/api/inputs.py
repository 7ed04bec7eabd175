"""Python values as instances. Whatever is wrong with them is an InputError."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, TypedDict, cast

from certify.followers.libraries import library_of, policy_history, policy_keys
from certify.formats.inputs import FilePath as FilePath
from certify.formats.inputs import path_of as path_of
from certify.formats.stored_instance import instance_to_data
from certify.formats.tree import Node, Source, tree_of
from certify.games.readers.game import led_by
from certify.games.readers.nfg import parse_nfg
from certify.games.readers.table import Described
from certify.jobs.instance.reader import instance_from_tree, read_tree
from certify.model.errors import InputError
from certify.model.instance import Instance

Number = int | float | str | Fraction | Decimal


class NashpyGame(Protocol):
    @property
    def payoff_matrices(self) -> Any: ...


class GambitGame(Protocol):
    def to_nfg(self) -> Any: ...


# An instance file, a mapping with its keys, the pair of matrices, or a library's game.
GameLike = FilePath | Mapping[str, Any] | Sequence[Any] | NashpyGame | GambitGame


class Keys(TypedDict, total=False):
    """The commands' flags and the instance's keys. Each overrides what the game says."""

    c: Number | Sequence[Number] | None
    horizon: Number | None
    honeypot_rounds: Number | None
    normalize: bool
    leading_player: int | str | None
    follower_payoffs: Any
    name: str | None
    leader_name: str | None
    follower_name: str | None
    unit: str | None
    leader_actions: Sequence[str] | None
    follower_actions: Sequence[str] | None
    ucb: Mapping[str, Any] | None
    uncertainty: Mapping[str, Any] | None
    noise: Mapping[str, Any] | str | None
    history: Mapping[str, Any] | None
    attack: Mapping[str, Any] | None


class RiverPolicy(Protocol):
    def pull(self, arm_ids: Any) -> Any: ...


class MabwiserBandit(Protocol):
    def partial_fit(self, decisions: Any, rewards: Any) -> Any: ...


LibraryPolicy = RiverPolicy | MabwiserBandit


class FollowerKeys(Keys, total=False):
    """`--follower` and `--set`. A library's policy gives its settings and its `history`."""

    follower: str | Mapping[str, Any] | LibraryPolicy | None
    settings: Mapping[str, Any] | None


_GAME = Source("game")


def optional_path(name: str, value: object) -> Path | None:
    return None if value is None else path_of(name, value)


def node_of(name: str, value: object) -> Node:
    return tree_of(value, Source(name))


def nodes_of(**values: object) -> dict[str, Node]:
    return {name: node_of(name, value) for name, value in values.items() if value is not None}


def whole(name: str, value: object) -> int:
    return node_of(name, value).whole()


def _matrices(pair: Any) -> Node:
    shape: tuple[int, ...] = getattr(pair, "shape", ())
    if len(shape) == 3 and shape[0] != 2 and shape[2] == 2:
        pair = pair[:, :, 0], pair[:, :, 1]
    if not (isinstance(pair, list | tuple) or len(shape) == 3) or len(pair) != 2:
        raise InputError(
            "game: must be the path of an instance, a mapping with its keys, the pair "
            "(leader_payoffs, follower_payoffs), or a Nashpy or pygambit game"
        )
    lists = isinstance(pair, list) and all(isinstance(each, list) and each for each in pair)
    if (len(shape) == 3 and shape[0] == shape[2]) or (
        lists and all(isinstance(cell, tuple) and len(cell) == 2 for cell in chain(*pair))
    ):
        raise InputError(
            "game: may be two matrices, or one with both payoffs in each cell; "
            "pass the tuple (leader_payoffs, follower_payoffs)"
        )
    return tree_of({"leader_payoffs": pair[0], "follower_payoffs": pair[1]}, _GAME)


def _library_game(game: Any) -> Described:
    if not hasattr(game, "to_nfg"):
        return Described(instance_from_tree(_matrices(tuple(game.payoff_matrices)), Path()).game)
    try:
        text = game.to_nfg()
    except (RuntimeError, ValueError) as error:
        raise InputError(f"game: has no strategic form: {error}") from None
    return parse_nfg(text, _GAME.name)


def _with_policy(game: GameLike, keys: FollowerKeys, needs_learner: bool) -> Instance:
    policy, read = keys["follower"], keys.copy()
    for key in (key for key in ("c", "ucb") if keys.get(key) is not None):
        raise InputError(f"{key}: the policy brings its own settings; keep one")
    read["follower"] = policy_keys(policy)
    instance = instance_of(game, read, needs_learner=needs_learner)
    if (history := policy_history(policy, instance.game)) is None:
        return instance
    if keys.get("history"):
        raise InputError("history: the policy has been trained, and brings its own; keep one")
    read["history"] = history
    return instance_of(game, read, needs_learner=needs_learner)


def instance_of(
    game: GameLike, keys: Keys | FollowerKeys, *, needs_learner: bool = True
) -> Instance:
    for key in keys.keys() - (known := FollowerKeys.__annotations__):
        raise InputError(f"{key}: is not an argument; use one of: {', '.join(known)}")
    if library_of(keys.get("follower")):
        return _with_policy(game, cast(FollowerKeys, keys), needs_learner)
    given = nodes_of(**{key: value for key, value in keys.items() if key != "normalize"})
    if isinstance(payoffs := keys.get("follower_payoffs"), str | PathLike):
        given["follower_payoffs"] = node_of("follower_payoffs", Path(payoffs).absolute())
    folder = Path()
    if isinstance(game, str | PathLike):
        path = path_of("game", game)
        root, folder = read_tree(path, given), path.parent
    elif isinstance(game, Mapping):
        root = tree_of(game, _GAME)
    elif hasattr(game, "to_nfg") or hasattr(game, "payoff_matrices"):
        read = _library_game(game)
        read = led_by(read, given.pop("leading_player")) if "leading_player" in given else read
        root = tree_of(instance_to_data(Instance(read.game, read.title)), _GAME)
    else:
        root = _matrices(game)
    normalize = bool(keys.get("normalize"))
    return instance_from_tree(root, folder, given, needs_learner=needs_learner, normalize=normalize)
