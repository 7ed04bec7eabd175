"""Where noise can outweigh the bonus: say so, and name a c at which the verdict is not open."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import ROUND_CEILING, Context
from fractions import Fraction

import numpy as np

from certify.followers.certifier import WhyOpen
from certify.followers.ucb.search.float_instance import FloatInstance
from certify.kernel.game.values import BoundsVerdict
from certify.kernel.ucb.settings import Ucb, ucb_of
from certify.model.instance import Instance
from certify.model.numbers import decimal_text

_MULTIPLES = (1, 1.5, 2.5, 4)
_MOST_RECHECKED = 2_500  # payoffs
_SETTLED = {"no_gain": "nobody gains", "exploitable": "it can be exploited"}


def _larger_cs(instance: Instance) -> list[Fraction]:
    """From the c whose bonus just covers the noise, if the instance's does not."""
    floats, rewards = FloatInstance(instance), (instance.lower.follower, instance.upper.follower)
    noisiest = np.clip(0.5, *floats.follower.points([rewards[0].least(), rewards[1].most()]))
    radius = float(floats.radius(np.array(float(instance.rounds)), noisiest))
    enough = radius / np.sqrt(np.log(max(float(instance.rounds + floats.offset), 2)))
    if floats.least_c >= enough:
        return []
    one_digit, size = Context(prec=1, rounding=ROUND_CEILING), floats.follower.size
    values = (size * Fraction(multiple * enough) for multiple in _MULTIPLES)
    return sorted({Fraction(one_digit.divide(c.numerator, c.denominator)) for c in values})


def too_small_c(
    instance: Instance, verdict_for: Callable[[Instance], BoundsVerdict]
) -> Iterator[WhyOpen]:
    if not instance.is_noisy or not (larger := _larger_cs(instance)):
        return
    cause = (
        "c is so small that a run of bad luck can make the learner give up a good action, and "
        "little can be proved of such a learner."
    )
    advice = f"From about c = {decimal_text(larger[0])} its bonus outweighs the noise."
    for c in larger if instance.game.m * instance.game.n <= _MOST_RECHECKED else ():
        verdict = verdict_for(replace(instance, follower=Ucb((c * c,) * 2, ucb_of(instance).clock)))
        if verdict != "open":
            advice = f"With c = {decimal_text(c)} it is proved that {_SETTLED[verdict]}."
            break
        advice = f"No c that was tried, up to {decimal_text(c)}, settles the question."
    yield WhyOpen(f"{cause} {advice}")
