"""Python values as instances. Whatever is wrong with them is an InputError."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, TypedDict

from certify.api.paths import FilePath as FilePath
from certify.api.paths import optional_path as optional_path
from certify.api.paths import path_of as path_of
from certify.formats.stored_instance import instance_to_data
from certify.formats.tree import Node, Source, tree_of
from certify.games.readers.game import led_by
from certify.games.readers.nfg import StrategicForm, parse_nfg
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
    leader_actions: Sequence[str] | None
    follower_actions: Sequence[str] | None
    ucb: Mapping[str, Any] | None
    noise: Mapping[str, Any] | str | None
    history: Mapping[str, Any] | None
    attack: Mapping[str, Any] | None


_GAME = Source("game")


def node_of(name: str, value: object) -> Node:
    return tree_of(value, Source(name))


def nodes_of(**values: object) -> dict[str, Node]:
    return {name: node_of(name, value) for name, value in values.items() if value is not None}


def whole(name: str, value: object) -> int:
    return node_of(name, value).whole()


def _labels(frames: Iterable[Any], axis: str) -> list[str] | None:
    """Of pandas DataFrames. Their default labels, 0, 1, 2, name nothing."""
    found = (list(getattr(frame, axis)) for frame in frames if hasattr(frame, "iloc"))
    named = [list(map(str, labels)) for labels in found if labels != list(range(len(labels)))]
    if named and named[0] != named[-1]:
        raise InputError(f"game: the DataFrames differ in their {axis}; give both in one order")
    return named[0] if named else None


def _matrices(pair: Any) -> Node:
    if not (isinstance(pair, list | tuple) or getattr(pair, "ndim", 0) == 3) or len(pair) != 2:
        raise InputError(
            "game: must be the path of an instance, a mapping with its keys, the pair "
            "(leader_payoffs, follower_payoffs), or a Nashpy or pygambit game"
        )
    keys = {"leader_payoffs": pair[0], "follower_payoffs": pair[1]}
    if all(getattr(matrix, "ndim", 2) == 2 for matrix in pair):
        keys["leader_actions"] = _labels(pair, "index")
        keys["follower_actions"] = _labels(pair, "columns")
    return tree_of(keys, _GAME)


def _strategic_form(game: Any) -> StrategicForm:
    if hasattr(game, "to_nfg"):
        try:
            text = game.to_nfg()
        except (RuntimeError, ValueError) as error:
            raise InputError(f"game: has no strategic form: {error}") from None
        return parse_nfg(text, _GAME.name)
    return StrategicForm(
        "", ("1", "2"), instance_from_tree(_matrices(game.payoff_matrices), None).game
    )


def instance_of(game: GameLike, keys: Keys, *, needs_learner: bool = True) -> Instance:
    for key in keys.keys() - Keys.__annotations__:
        raise InputError(
            f"{key}: is not an argument; use one of: {', '.join(Keys.__annotations__)}"
        )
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
        form = _strategic_form(game)
        led = Instance(led_by(form, given.pop("leading_player", None)), form.title or None)
        root = tree_of(instance_to_data(led), _GAME)
    else:
        root = _matrices(game)
    normalize = bool(keys.get("normalize"))
    return instance_from_tree(root, folder, given, needs_learner=needs_learner, normalize=normalize)
