"""What a total is worth a round, measured from honest commitment."""

from certify.formulas.numbers import Functions, Number


def gain(total: Number, rounds: Number, value: Number) -> Number:
    """The leader's. It rises with the total, and falls with V."""
    return total / rounds - value


def loss(total: Number, rounds: Number, honest: Number) -> Number:
    """The follower's. `honest` is what a best response to the commitment pays it."""
    return honest - total / rounds


def least_loss(
    policy_total: Number, row_best: Number, rounds: Number, honest: Number, real: Functions
) -> Number:
    """The loss that is sure from the best of three leaders: a policy, a row and the commitment."""
    return real.max(loss(policy_total, rounds, honest), honest - row_best, 0)
