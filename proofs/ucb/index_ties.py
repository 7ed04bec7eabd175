"""When two indices are equal, and why every other comparison ends."""

from certify.formulas.ucb import bonus, index
from certify.symbolic import REAL, Proof, equal, ln, sqrt, statement

from .._index import KERNEL


@statement(
    "index-ties",
    "Indices tie only if means and counts both do",
    source=KERNEL,
    hypotheses="The means and c² > 0 are rational, and the clock is an integer t ≥ 2.",
    conclusion="With equal counts the means decide. With different counts the indices differ, so "
    "enough digits tell them apart.",
)
def ties(p: Proof) -> None:
    mean, other, count, more, c2, t = p.numbers("μ μ′ N N′ c² t")
    p.given("Two actions", count >= 1, more >= count, c2 > 0, t >= 2)
    own, theirs = index(mean, c2, t, count, REAL), index(other, c2, t, more, REAL)
    p.show(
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
        p.show(
            "Then ln t is algebraic",
            equal(c2 * ln(t) * spread**2, (other - mean) ** 2),
            using=[tie],
        )
    p.assume("Hermite–Lindemann theorem", "ln t is transcendental for every integer t ≥ 2")
    p.argue("So rational means and a rational c² never tie at different counts.")
