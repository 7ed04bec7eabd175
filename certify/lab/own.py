"""Plays a user's own follower, in Python, against the same leaders and the same noise."""

from collections.abc import Callable
from math import nan
from numbers import Integral
from typing import Protocol, runtime_checkable

from certify.lab.loop import new_tape, record
from certify.lab.match import Match, Watcher, streams
from certify.lab.moves import is_watching, leader_move, pay
from certify.lab.results import Run
from certify.model import limits
from certify.model.errors import InputError

_STRETCH = 1024


@runtime_checkable
class Learner(Protocol):
    """A follower of your own. Its actions are the columns' Python indices, 0 to n − 1.

    A leader that watches the follower also calls `likeliest()`: the action that `choose()` is
    likeliest to return next, without a look at the random draw that will decide it.
    """

    def choose(self) -> int: ...

    def learn(self, action: int, reward: float) -> None: ...


LearnerFactory = Callable[[int], Learner]  # from a seed, a learner that has not played yet


def _checked(action: object, method: str, round_: int, n: int) -> int:
    if not isinstance(action, Integral) or not 0 <= int(action) < n:
        raise InputError(
            f"follower: in round {round_:,}, {method}() returned {action!r}; "
            f"return an integer from 0 to {n - 1}"
        )
    return int(action)


class Own:
    """A user's follower in one match."""

    kind = "own"
    is_random = True

    def __init__(self, match: Match, factory: LearnerFactory) -> None:
        if sum(match.instance.past.counts) > limits.REPLAYED_HISTORY:
            raise InputError(
                f"history: at most {limits.REPLAYED_HISTORY:,} plays can be taught to your follower"
            )
        self.match = match
        self.parameters: dict[str, float] = {}
        self._factory = factory

    def _new_learner(self, seed: int) -> Learner:
        learner, past = self._factory(seed), self.match.instance.past
        if not isinstance(learner, Learner):
            raise InputError(
                f"follower: a {type(learner).__name__} needs the methods choose() and "
                "learn(action, reward); RiverFollower and MabwiserFollower add them to a policy"
            )
        if self.match.plan.watches and not hasattr(learner, "likeliest"):
            raise InputError(
                "follower: this leader answers the follower's likeliest action, so add a method "
                "likeliest(). If choose() draws nothing and changes nothing: `likeliest = choose`"
            )
        for action, (count, mean) in enumerate(zip(past.counts, past.means, strict=True)):
            for _ in range(count):
                learner.learn(action, float(mean))
        return learner

    def play(self, seed: int = 0, watcher: Watcher | None = None) -> Run:
        watcher = watcher or Watcher()
        rounds, n = self.match.instance.rounds, self.match.instance.game.n
        learner, table, (_, noise) = self._new_learner(seed), self.match.new_table(), streams(seed)
        foresee: Callable[[], object] = getattr(learner, "likeliest", learner.choose)
        tape = new_tape(_STRETCH if watcher.on_tape else 0)
        for first, last in watcher.stretches(rounds, _STRETCH, tape):
            for round_ in range(first, last + 1):
                seen = _checked(foresee(), "likeliest", round_, n) if is_watching(table) else -1
                move = leader_move(table, round_, seen)
                action = _checked(learner.choose(), "choose", round_, n)
                reward = float(pay(table, round_, move, action, noise))
                learner.learn(action, reward)
                if watcher.on_tape:
                    record(tape, round_, move, action, reward, nan)
        return self.match.outcome(seed, table)
