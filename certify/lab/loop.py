"""The rounds of a match. Python can run them, and numba compiles them for each kind of player."""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from inspect import signature
from math import nan
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any, NamedTuple, cast

import numpy as np
from numba import njit, types
from numba.extending import overload, overload_method, register_jitable

from certify.followers.compiled import UNREGISTERED_STEPS, Draws, Floats, Integers
from certify.followers.protocol import CLOSE_CALL, Player
from certify.lab.moves import FIRST_EXPLOIT, LeaderState, is_watching, leader_move, pay

# No round allocates, so reference counts, which would cost more than the round, are off.
# There is no fastmath: the error bound of a close call needs IEEE arithmetic.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_INLINED = {"forceinline": True, **_OPTIONS}
_REGISTERING = Lock()


class Tape(NamedTuple):
    """Room for a stretch of rounds, or none. Round t goes to place (t − 1) mod its length."""

    moves: Integers
    actions: Integers
    rewards: Floats
    gaps: Floats


def new_tape(rounds: int) -> Tape:
    moves, actions = np.zeros((2, rounds), np.int64)
    return Tape(moves, actions, np.zeros(rounds), np.full(rounds, nan))


def _lead(player: Any, target: int) -> Any:
    return player.lead(target) if hasattr(player, "lead") else nan


def play_rounds(
    first: int,
    last: int,
    settled: int,
    player: Player,
    leader: LeaderState,
    tape: Tape,
    draws: Draws,
    noise: Draws,
) -> int:
    """Returns the next round to play: last + 1, or one with a close call that needs Python.

    `settled` is Python's answer to a close call in round `first`, or else CLOSE_CALL.
    """
    taping = len(tape.moves) > 0
    for round_ in range(first, last + 1):
        likeliest = player.foresee(is_watching(leader))
        if likeliest == CLOSE_CALL:
            if round_ > first or settled == CLOSE_CALL:
                return round_
            likeliest = settled
        move = leader_move(leader, round_, likeliest)
        action = player.draw(likeliest, draws)
        reward = pay(leader, round_, move, action, noise)
        switching = leader.marks[FIRST_EXPLOIT] == round_
        if taping or switching:
            gap = _lead(player, leader.target)
            if switching:
                leader.gap_at_switch[0] = gap
            if taping:
                place = (round_ - 1) % len(tape.moves)
                tape.moves[place], tape.actions[place] = move, action
                tape.rewards[place], tape.gaps[place] = reward, gap
        player.learn(move, action, reward)
    return last + 1


def _teach_method(name: str, model: Callable[..., Any]) -> None:
    """Lets compiled code call this method of a NamedTuple."""

    def method(player: Any, *arguments: Any) -> Any:
        return getattr(player.instance_class, name, None)

    method.__signature__ = signature(model)  # type: ignore[attr-defined]
    overload_method(types.BaseNamedTuple, name, strict=False, jit_options=_INLINED)(method)


for _name in ("foresee", "draw", "learn"):
    _teach_method(_name, getattr(Player, _name))
_teach_method("lead", _lead)
overload(_lead, strict=False, jit_options=_INLINED)(
    lambda player, target: getattr(player.instance_class, "lead", lambda player, target: nan)
)


def _shape(value: object) -> str:
    """A player's class, and those of the players inside it."""
    parts = (_shape(part) for part in cast(tuple[object, ...], value) if isinstance(part, tuple))
    return "_".join([type(value).__name__, *parts])


@cache
def _compiled(shape: str) -> Any:
    """numba's disk cache watches only this file, so the name covers every other that it inlines."""
    package = Path(__file__).parent.parent
    files = sorted([*package.glob("followers/**/*.py"), *package.glob("lab/*.py")])
    source = b"".join(
        text for file in files if b"followers.compiled" in (text := file.read_bytes())
    )
    copy = FunctionType(play_rounds.__code__, globals())
    copy.__qualname__ = f"play_{sha256(shape.encode() + source).hexdigest()[:16]}"
    return njit(cache=True, nogil=True, **_OPTIONS)(copy)


def compiled_for(player: Player) -> Callable[..., int]:
    """`play_rounds` as machine code. It releases the interpreter, so threads play side by side."""
    with _REGISTERING:
        while UNREGISTERED_STEPS:
            register_jitable(**_INLINED)(UNREGISTERED_STEPS.pop())
        return cast(Callable[..., int], _compiled(_shape(player)))
