"""UCB that adds `budget`/N to each mean, in case that much reward was tampered with."""

from math import sqrt

from certify.followers.parameters import NOT_NEGATIVE, spread_of
from certify.followers.protocol import Follower, Parameter
from certify.followers.ucb.player import new_ucb

BUDGET = Parameter(
    "budget",
    "the corrupted reward that it allows for",
    NOT_NEGATIVE,
    lambda instance, _: spread_of(instance) * sqrt(instance.rounds),
)
FOLLOWER = Follower("robust", new_ucb, (BUDGET,), is_random=False, builds_on="ucb")
