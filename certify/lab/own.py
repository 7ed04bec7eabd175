"""A user's own follower or leader. Python plays them in the same loop, with the same noise."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from numbers import Integral
from pickle import PicklingError
from typing import Any, Protocol, runtime_checkable

import numpy as np

from certify.followers.adapters import Adapter
from certify.followers.compiled import Draws, Floats
from certify.followers.protocol import Follower, Player, Setup
from certify.lab.loop import new_tape, play_rounds
from certify.lab.moves import LeaderState
from certify.model import job_limits
from certify.model.errors import InputError
from certify.model.instance import Instance

_SLACK = 1e-6  # by which a mixture in floats may miss the sum 1


@runtime_checkable
class Learner(Protocol):
    """A follower of your own. Its actions are the columns' Python indices, 0 to n − 1.

    A leader that watches the follower also calls `likeliest()`: the action that `choose()` is
    likeliest to return next, without a look at the random draw that will decide it.
    """

    def choose(self) -> int: ...

    def learn(self, action: int, reward: float) -> None: ...


@runtime_checkable
class Leader(Protocol):
    """A leader of your own. It chooses before the follower does, and then sees the action."""

    def choose(self) -> Sequence[float]:
        """This round's mixture: one weight for each row."""

    def observe(self, action: int) -> None: ...


LeaderFactory = Callable[[int], Leader]
LearnerFactory = Callable[[int], Learner]  # from a seed, a learner that has not played yet


class _OwnPlayer:
    def __init__(self, learner: Any, actions: int) -> None:
        self._learner, self._actions, self._round = learner, actions, 1

    def _ask(self, method: str) -> int:
        action = getattr(self._learner, method)()
        if not isinstance(action, Integral) or not 0 <= int(action) < self._actions:
            raise InputError(
                f"follower: in round {self._round:,}, {method}() returned {action!r}; "
                f"return an integer from 0 to {self._actions - 1}"
            )
        return int(action)

    def foresee(self, watched: bool) -> int:
        return self._ask("likeliest") if watched else 0

    def draw(self, likeliest: int, draws: Draws) -> int:
        return self._ask("choose")

    def learn(self, move: int, action: int, reward: float) -> None:
        self._learner.learn(action, float(reward))
        self._round += 1


def _history(instance: Instance) -> Iterator[tuple[int, float]]:
    """Each past play at its action's mean; with 0/1 rewards, as evenly spread ones and zeros."""
    past, is_binary = instance.past, instance.noise and instance.noise.bernoulli
    for action, (count, mean) in enumerate(zip(past.counts, past.means, strict=True)):
        ones = round(count * mean)
        for play in range(count):
            reward = (play + 1) * ones // count - play * ones // count if is_binary else mean
            yield action, float(reward)


def own_follower(factory: LearnerFactory, watched: bool, notes: dict[str, None]) -> Follower:
    def start(setup: Setup) -> _OwnPlayer:
        learner, past = factory(setup.seed), setup.instance.past
        if sum(past.counts) > job_limits.REPLAYED_HISTORY:
            most = job_limits.REPLAYED_HISTORY
            raise InputError(f"history: at most {most:,} plays can be taught to your follower")
        if not isinstance(learner, Learner):
            raise InputError(
                f"follower: a {type(learner).__name__} needs the methods choose() and "
                "learn(action, reward); RiverFollower and MabwiserFollower add them to a policy"
            )
        if watched and not hasattr(learner, "likeliest"):
            raise InputError(
                "follower: this leader answers the follower's likeliest action, so add a method "
                "likeliest(). If choose() draws nothing and changes nothing: `likeliest = choose`"
            )
        if isinstance(learner, Adapter):
            notes.update(dict.fromkeys(learner.join(setup.instance, setup.seed)))
        for action, reward in _history(setup.instance):
            learner.learn(action, reward)
        return _OwnPlayer(learner, len(past.counts))

    return Follower("own", start)


def _mixture(leader: Leader, rows: int, round_: int) -> Floats:
    given = leader.choose()
    with suppress(TypeError, ValueError):
        mix: Floats = np.array(given, float)
        if mix.shape == (rows,) and mix.min() >= 0 and abs(mix.sum() - 1) <= _SLACK:
            return mix / float(mix.sum())
    raise InputError(
        f"leader: in round {round_:,}, choose() returned {given!r:.80}; return {rows} weights, "
        "one for each row, that are 0 or more and sum to 1"
    )


def led_by(own: Leader) -> Callable[..., int]:
    """`play_rounds` for a user's leader, with a state whose moves are the game's rows."""
    if not isinstance(own, Leader):
        name = type(own).__name__
        raise InputError(f"leader: a {name} needs the methods choose() and observe(action)")

    @np.errstate(all="ignore")  # as in compiled code: an untried action's index is infinite
    def play(
        first: int, last: int, settled: int, player: Player, rows: LeaderState, *rest: Any
    ) -> int:
        one = rows._replace(rewards=rows.rewards[:1].copy(), plays=rows.plays[:1].copy())
        tape, (_, draws, noise) = new_tape(1), rest
        for round_ in range(first, last + 1):
            mix = _mixture(own, len(rows.rewards), round_)
            one.rewards[0] = mix @ rows.rewards
            play_rounds(round_, round_, settled, player, one, tape, draws, noise)
            rows.plays[:, tape.actions[0]] += mix  # type: ignore[arg-type]
            own.observe(int(tape.actions[0]))
        return last + 1

    return play


def factory_of(own: Any, kind: type, copied: bool) -> Callable[[int], Any]:
    """A function from a seed is its own factory. An object for several runs is `copied`."""
    if callable(own) and (isinstance(own, type) or not isinstance(own, kind)):
        factory: Callable[[int], Any] = own
        return factory

    def copy(seed: int) -> Any:
        try:
            fresh = deepcopy(own)
        except (TypeError, PicklingError) as error:
            raise InputError(
                f"a {type(own).__name__} cannot be copied for each run ({error}); pass a function "
                "that takes a seed and returns a new one"
            ) from None
        return fresh.reseeded(seed) if isinstance(fresh, Adapter) else fresh

    return copy if copied else lambda seed: own
