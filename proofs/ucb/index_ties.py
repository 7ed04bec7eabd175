"""When two indices are equal, and why every other comparison ends."""

from certify.formulas.ucb import bonus, index
from certify.symbolic import (
    REAL,
    Claim,
    Proof,
    equal,
    implies,
    ln,
    sqrt,
    statement,
)

from .._index import (
    KERNEL,
)


@statement(
    "index-ties",
    "Indices tie only if means and counts both do",
    source=KERNEL,
)
def ties(p: Proof) -> Claim:
    """With equal counts the means decide. With different counts the indices differ, so enough
    digits tell them apart."""
    (mean, other, c2), (count, more, t, a, b, d) = p.numbers("μ μ′ c²"), p.integers("N N′ t a b d")
    p.given("Two actions", count >= 1, more >= count, c2 > 0, t >= 2)
    p.given("μ − μ′ and c² are rational", d >= 1, equal(mean - other, a / d), equal(c2, b / d))
    own, theirs = index(mean, c2, t, count, REAL), index(other, c2, t, more, REAL)
    decides = p.show(
        "The kernel's difference is that of the indices, and for equal counts that of the means",
        equal(own - theirs, index(mean - other, c2, t, count, REAL) - bonus(c2, t, more, REAL)),
        equal(own - index(other, c2, t, count, REAL), mean - other),
    )
    with p.part("A tie between different counts"):
        p.given("Suppose one, in real numbers", more > count, equal(own, theirs))
        spread = 1 / sqrt(count) - 1 / sqrt(more)
        p.show("The counts' roots differ", sqrt(count) < sqrt(more), spread > 0)
        tie = p.show(
            "The bonuses make up the means", equal(sqrt(c2) * sqrt(ln(t)) * spread, other - mean)
        )
        algebraic = p.show(
            "Then ln t is algebraic",
            equal(c2 * ln(t) * spread**2, (other - mean) ** 2),
            using=[tie],
        )
    p.assume(
        "Hermite–Lindemann theorem",
        "ln t is transcendental for every integer t ≥ 2",
        implies(more > count, ~algebraic),
    )
    return [decides, implies(more > count, ~equal(own, theirs))]
