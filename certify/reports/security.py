"""A security game for people: its targets' stakes, and a policy in coverage form."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from certify.model.coverage import STATES
from certify.model.game import Mixture
from certify.model.instance import Instance
from certify.model.numbers import decimal_text


def stakes_ends(instance: Instance, target: int) -> Iterator[tuple[Fraction, Fraction]]:
    """The ends of the defender's two payoffs, and then of the attacker's."""
    if security := instance.security:
        own = security.targets[target]
        sides = own.defender, own.attacker
        yield from ((getattr(side, state),) * 2 for side in sides for state in STATES)
        return
    lower, upper = instance.lower, instance.upper
    for low, high in ((lower.leader, upper.leader), (lower.follower, upper.follower)):
        yield from ((low.at(state, target), high.at(state, target)) for state in (0, 1))


def answer_words(answer: Mixture) -> str:
    if (chance := answer[0]) in (0, 1):
        return "covers it" if chance else "leaves it uncovered"
    return f"covers it {decimal_text(100 * chance, 3)}% of the time"


def answers_words(instance: Instance, policy: Sequence[Mixture], when: str) -> str:
    """`when` says of the learner that it is about to attack a target."""
    unusual = [target for target, (chance, _) in enumerate(policy) if chance < 1]
    start = f"covers whichever target {when}"
    if len(unusual) == 1:
        name, chance = instance.game.follower_name(unusual[0]), policy[unusual[0]][0]
        start += f", but {name} only {decimal_text(100 * chance, 3)}% of the time"
    elif unusual:
        start += f", but {len(unusual):,} of them only sometimes or never"
    return f"{start}, and spreads its other guards evenly"
