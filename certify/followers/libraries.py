"""A river or MABWiser policy, read as the keys of an instance.

Neither library has a public way to ask for all of a policy's state, so this reads their fields.
"""

from collections.abc import Hashable, Sequence
from typing import Any, NoReturn

from certify.formats.files import tell
from certify.model.errors import InputError
from certify.model.game import Game

_MABWISER_SEED = 123456


def library_of(policy: object) -> str | None:
    homes = {kind.__module__.partition(".")[0] for kind in type(policy).__mro__}
    return next((name for name in ("river", "mabwiser") if name in homes), None)


def _refuse(what: str) -> NoReturn:
    raise InputError(
        f"follower: {what} is outside what certify models; to simulate the real policy, wrap it "
        "in RiverFollower or MabwiserFollower"
    )


def _river_keys(policy: Any) -> dict[str, Any]:
    from river import bandit, proba, stats

    kind = type(policy)
    if kind not in (bandit.UCB, bandit.EpsilonGreedy, bandit.Exp3, bandit.ThompsonSampling):
        _refuse(f"the policy {kind.__name__}")
    # A burn-in that is over changes nothing, and UCB plays each action once anyway.
    if policy.burn_in > min(policy._counts.values(), default=kind is bandit.UCB):
        _refuse(f"`burn_in={policy.burn_in}`")
    for option in ("decay", "reward_scaler"):
        if getattr(policy, option, None):
            _refuse(f"`{option}`")
    if kind is bandit.Exp3:
        return {"kind": "exp3", "gamma": policy.gamma, "range": [0, 1]}
    prior = policy.reward_obj
    if type(prior) is not (proba.Beta if kind is bandit.ThompsonSampling else stats.Mean):
        _refuse(f"`reward_obj={type(prior).__name__}`")
    if kind is bandit.UCB:
        return {"kind": "ucb", "library": "river", "delta": policy.delta}
    if kind is bandit.EpsilonGreedy:
        return {"kind": "epsilon-greedy", "epsilon": policy.epsilon}
    prior = prior.clone()
    return {"kind": "beta-thompson", "alpha": prior.alpha, "beta": prior.beta, "range": [0, 1]}


def _mabwiser_keys(bandit: Any) -> dict[str, Any]:
    if not hasattr(bandit, "learning_policy"):
        raise InputError("follower: pass the whole MAB, such as MAB(arms, LearningPolicy.UCB1(1))")
    policy = bandit.learning_policy
    if bandit.neighborhood_policy is not None:
        _refuse("`neighborhood_policy`")
    if type(bandit).__name__ != "MAB":
        _refuse(f"the subclass {type(bandit).__name__}")
    if getattr(policy, "binarizer", None):
        _refuse("`binarizer`")
    if any(status["is_warm"] for status in bandit._imp.arm_to_status.values()):
        _refuse("`warm_start`")
    kinds: dict[str, dict[str, Any]] = {
        "UCB1": {"kind": "ucb", "library": "mabwiser"},
        "EpsilonGreedy": {"kind": "epsilon-greedy"},
        "Softmax": {"kind": "softmax"},
        "ThompsonSampling": {"kind": "beta-thompson", "range": [0, 1]},
    }
    if (name := type(policy).__name__) not in kinds:
        _refuse(f"the policy {name}")
    if name != "UCB1" and bandit.seed == _MABWISER_SEED:
        tell(
            "This MAB has MABWiser's default seed, so anyone can predict its draws, and no bound "
            "covers a leader who does. Give it seed=secrets.randbits(32)."
        )
    return kinds[name] | {key: v for key, v in policy._asdict().items() if key != "binarizer"}


def policy_keys(policy: Any) -> dict[str, Any]:
    """The value of `follower`. An option that changes the rule is refused by name."""
    return _river_keys(policy) if library_of(policy) == "river" else _mabwiser_keys(policy)


def arms_in_order(arms: Sequence[Hashable], game: Game) -> list[Hashable]:
    """The arm for each column: by name where the game names any of them, or else by position."""
    if len(arms) != game.n:
        raise InputError(f"follower: has {len(arms)} arms, but the game has {game.n} columns")
    by_name = {str(arm).strip().lower(): arm for arm in arms}
    names = [name.strip().lower() for name in game.follower_actions or ()]
    if set(names) == by_name.keys() and len(by_name) == game.n:
        return [by_name[name] for name in names]
    if any(isinstance(arm, str) and name in names for name, arm in by_name.items()):
        raise InputError(
            f"follower: its arms {list(arms)!r:.200} match only some of the game's actions, "
            f"{list(game.follower_actions or ())!r:.200}; give them the same names"
        )
    return list(arms)


def river_arms(policy: Any, game: Game) -> list[Hashable]:
    """river knows an arm only once it has met it. Without any, the arms are 0 to n − 1."""
    known = [arm for arm, count in policy._counts.items() if count]
    numbered = arms_in_order(range(game.n), game)  # the game may name them, in another order
    for arms in (numbered, game.follower_actions or ()):
        if set(known) <= set(arms):
            return list(arms)
    names = {name.strip().lower() for name in game.follower_actions or ()}
    if {str(arm).strip().lower() for arm in known} != names:
        raise InputError(
            f"follower: was trained on the arms {known!r:.200}, in no known order; give the "
            "game those names as `follower_actions`"
        )
    return arms_in_order(known, game)


def _river_past(policy: Any, arm: Hashable) -> tuple[int, float]:
    count = policy._counts[arm]
    if not count or type(policy).__name__ == "Exp3":
        return count, 0.0
    seen = policy._rewards[arm]
    is_beta = hasattr(seen, "alpha")
    return count, (seen.alpha - seen.clone().alpha) / count if is_beta else seen.get()


def _mabwiser_past(rule: Any, arm: Hashable) -> tuple[int, float]:
    if hasattr(rule, "arm_to_success_count"):
        total = rule.arm_to_success_count[arm] - 1
        count = total + rule.arm_to_fail_count[arm] - 1
    else:
        total, count = rule.arm_to_sum[arm], rule.arm_to_count[arm]
    return int(count), float(total / count) if count else 0.0


def policy_history(policy: Any, game: Game) -> dict[str, Any] | None:
    """The value of `history`, for a policy that has been trained and that `policy_keys` takes."""
    if library_of(policy) == "river":
        past = [_river_past(policy, arm) for arm in river_arms(policy, game)]
    else:
        past = [_mabwiser_past(policy._imp, arm) for arm in arms_in_order(policy.arms, game)]
    counts, means = zip(*past, strict=True)
    if not any(counts):
        return None
    if type(policy).__name__ == "Exp3":
        _refuse("an Exp3 that has been trained")
    if not all(counts):
        _refuse("a policy that has tried only some of its arms")
    return {"counts": counts, "means": means}
