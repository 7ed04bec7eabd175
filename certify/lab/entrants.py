"""What a user passes as the leader or the follower, as a plan or a player's source."""

from collections.abc import Collection, Mapping
from typing import Any

from certify.followers.adapters import Adapter
from certify.followers.choice import Choice
from certify.followers.keys import Given, chosen, read_follower
from certify.formats.tree import Node, Source, tree_of
from certify.jobs.instance.attack import read_attack
from certify.lab import plan
from certify.lab.coverage import own_plan, typed_coverage
from certify.lab.own import Leader, Learner, LearnerFactory, factory_of
from certify.model.coverage import CoverageGame
from certify.model.errors import InputError
from certify.model.game import Game, is_mixture
from certify.model.instance import Instance

# A built-in leader's name, or the plan of a user's own.
LeaderEntrant = str | plan.Plan
FollowerEntrant = Choice | LearnerFactory
_COPIED = (
    "Each run played a copy of your object, so any random draws of its own repeat. A function "
    "from a seed to a new object gives independent runs."
)


def named(word: object, key: str, known: Collection[str]) -> str:
    return tree_of(word, Source(key)).choice(known)


def leader_name(leader: LeaderEntrant) -> str:
    return leader if isinstance(leader, str) else leader.name


def _is_own(given: object) -> bool:
    is_data = isinstance(given, str | Mapping | list | tuple) or hasattr(given, "__array__")
    return given is not None and not is_data


def copy_notes(*given: object) -> tuple[str, ...]:
    """For several runs of these leaders and followers."""
    objects = [each for each in given if isinstance(each, Leader | Learner)]
    return (_COPIED,) * any(not isinstance(each, Adapter | type) for each in objects)


def _typed_mixture(text: str, game: Game) -> object:
    """`0.9,0.1`, `skim=0.9,fair=0.1` or a row's name. None for what can only be a leader's name."""
    parts = [part.strip() for part in text.strip().strip("[]").split(",")]
    if "=" in text:
        return dict(part.rpartition("=")[::2] for part in parts)
    rows = [name.lower() for name in game.leader_actions or ()]
    is_row = parts[0].lower() in rows and parts[0].lower() not in plan.LEADERS
    return parts if len(parts) > 1 else parts[0] if is_row else None


def leader_entrant(given: Any, game: Game, *, copied: bool = True) -> LeaderEntrant:
    """A name, a mixture, an object, or a function from a seed to an object."""
    if _is_own(given):
        factory = factory_of(given, Leader, copied)
        return (
            own_plan(game, factory) if isinstance(game, CoverageGame) else plan.own(game, factory)
        )
    mixture = _typed_mixture(given, game) if isinstance(given, str) else given
    if mixture is None:
        return named(given.replace("_", "-"), "leader", plan.LEADERS)
    if isinstance(game, CoverageGame):
        return plan.fixed(game, typed_coverage(tree_of(mixture, Source("leader")), game))
    mix = read_attack({"exploit": tree_of(mixture, Source("leader"))}, game).exploit or ()
    if not is_mixture(mix, game.m):
        raise InputError(
            f"leader: a mixture has {game.m} weights, one for each row, that are 0 or more and "
            'sum to exactly 1 ("1/3" is a third)'
        )
    return plan.fixed(game, mix)


def follower_entrant(
    given: Any, instance: Instance, settings: Given, *, copied: bool = True
) -> FollowerEntrant:
    """None for the instance's own, a kind, its keys, an object, or a function as for a leader."""
    if given is None:
        return chosen(instance.follower, None, settings)
    if not _is_own(given):
        node: Node = tree_of(given, Source("follower"))
        return read_follower(node, instance.follower, settings)
    if settings:
        raise InputError("settings: are for built-in followers; set up your own yourself")
    return factory_of(given, Learner, copied)
