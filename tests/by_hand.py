"""What the test_claim_*.py files share. None of them calls the search.

They feed the kernel inputs whose answer is worked out apart from it: on paper, by enumeration,
round by round, or with logarithms and roots of 90 digits from mpmath.
"""

import json
import re
from fractions import Fraction
from functools import cache
from pathlib import Path

import mpmath
import pytest

from certify.formats.decoder.certificate import certificate_from_data
from certify.kernel.box.values import BoxCertificate, SseRange
from certify.kernel.game.values import FaceWitness, Span, Sse, Weighted
from certify.kernel.ucb.settings import Ucb, ucb_of
from certify.model.errors import FalseClaim
from certify.model.game import Game, Matrix
from certify.model.instance import AttackKeys, History, Instance
from certify.model.noise import Noise

# One-sided claims have 40 digits: a true one needs STEP to spare, and one false by HAIR must fail.
STEP, HAIR = Fraction(1, 10**30), Fraction(1, 10**60)
_FINE = mpmath.mp.clone()
_FINE.dps = 90


def _finely(function):
    @cache
    def exact(value):
        result = function(_FINE.mpf(value.numerator) / value.denominator)
        return Fraction(*map(int, mpmath.libmp.to_rational(result._mpf_)))

    return exact


ln, sqrt = _finely(_FINE.ln), _finely(_FINE.sqrt)


def just_below(stated, true):
    return true - STEP < stated < true + HAIR


def just_above(stated, true):
    return just_below(-stated, -true)


def refused(words):
    return pytest.raises(FalseClaim, match=re.escape(words))


def numbers(text):
    return tuple(map(Fraction, text.split()))


def weighted(text):
    """`0:1/2 2:1/2` weighs actions 0 and 2."""
    pairs = (word.split(":") for word in text.split())
    return tuple(Weighted(int(action), Fraction(weight)) for action, weight in pairs)


def game_of(leader, follower):
    """Commas part the rows."""
    return Game(*(Matrix.from_rows([*map(numbers, m.split(","))]) for m in (leader, follower)))


TOY = game_of("0 0, 1 0", "1 0, .45 .55")
THREE = game_of("1 0 2, 5 1 0, 0 2 1", ".9 .2 .1, .4 .6 .3, .2 .1 .7")
# Action 0 is a best response while row 1 has at most 10/11 of the weight.
TOY_SSE = Sse(
    Fraction(10, 11),
    numbers("1/11 10/11"),
    0,
    (FaceWitness(weighted("1:1"), weighted("0:10/11 1:0")),),
)


def instance_with(game=TOY, horizon=100, c_squared="1/25", sigma=None, history=None, **attack):
    """`c_squared` is one number or the two ends of a range; `history` is (counts, means)."""
    ends = numbers(c_squared)
    return Instance(
        game,
        horizon=horizon,
        follower=Ucb((ends[0], ends[-1])),
        noise=None if sigma is None else Noise(Fraction(sigma)),
        history=history and History(history[0], numbers(history[1])),
        attack=AttackKeys(**attack),
    )


def ranged(instance, value, follower, **sections):
    """A certificate that states both ends of V, and of the follower's reward, with no witness."""
    sse = SseRange(*numbers(value), (), Span(*numbers(follower)), (), (), ())
    return BoxCertificate("check", instance, sse_range=sse, **sections)


def tenths(random, count, least=0, most=10):
    return tuple(Fraction(random.randint(least, most), 10) for _ in range(count))


def random_instance(random, actions=(2, 3), horizons=(5, 30)):
    """Two rows; either clock; with or without a history, noise and a range of c."""
    n = random.randint(*actions)
    game = Game(*(Matrix.from_rows([tenths(random, n, -3) for _ in range(2)]) for _ in range(2)))
    history = History(tuple(random.choice([1, 2, 7]) for _ in range(n)), tenths(random, n, -3))
    least = Fraction(random.choice([1, 9, 40, 150]), 100)
    return Instance(
        game,
        horizon=random.randint(*horizons),
        follower=Ucb((least, least * random.choice([1, 2])), random.choice(["round", "pulls"])),
        noise=random.choice([None, Noise(Fraction(1, 100)), Noise(Fraction(1, 5))]),
        history=random.choice([None, history]),
    )


def clock(instance, round):
    """The samples held before the round, and one more if the clock counts rounds."""
    return sum(instance.past.counts) + round - (ucb_of(instance).clock == "pulls")


def mean(instance, action, *batches):
    """Of the action's history and some batches of (plays, reward)."""
    batches = [(instance.past.counts[action], instance.past.means[action]), *batches]
    return sum(plays * reward for plays, reward in batches) / sum(plays for plays, _ in batches)


def radius(instance, plays):
    """R(N): the smaller of the paper's radius and the one that grows with N."""
    if not (instance.noise and plays):
        return 0
    odds = 4 * instance.game.n / instance.noise.delta
    shares = instance.horizon, 2 * plays**2
    return instance.noise.sigma * min(sqrt(2 * ln(odds * share)) for share in shares)


@cache
def stored(name):
    path = Path(__file__).parent / "stored" / "format-1" / f"{name}.json"
    return certificate_from_data(json.loads(path.read_text(encoding="utf-8")))
