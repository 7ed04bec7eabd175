"""Security games in coverage form: `resources` are spread over targets, each taking at most 1."""

from certify.formulas.numbers import Functions, Number


def spare(supply: Number, own: Number, tops: Number, weights: Number, reward: Number) -> Number:
    """What is left of a supply, once some rivals have the shares that hold them to a reward.

    A rival pays the attacker top − share·drop, so it needs the share (top − reward)/drop.
    `tops` is the sum of top/drop over those rivals, and `weights` that of 1/drop.
    """
    return supply - own - (tops - weights * reward)


def net_of_price(covered: Number, uncovered: Number, price: Number, real: Functions) -> Number:
    """The most that one target adds to a sum, if covering it costs a price."""
    return real.max(covered - price, uncovered)


def priced_sum(resources: Number, price: Number, nets: Number) -> Number:
    """The most that a sum over targets can be. `nets` adds up their `net_of_price`."""
    return resources * price + nets
