"""Gaussian Thompson sampling that adds `budget`/N to each mean, as `robust` does for UCB."""

from certify.followers.protocol import Follower
from certify.followers.robust import BUDGET
from certify.followers.thompson import SCALE, start

FOLLOWER = Follower("robust-thompson", start, (SCALE, BUDGET))
