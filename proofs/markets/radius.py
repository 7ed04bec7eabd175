"""OptGTM's audit under a growing radius, and any λ."""

from certify.formulas.grim_trigger import ln_ellipsoid_failure
from certify.formulas.radius import grown_radius, ln_gain_from_growth, ln_volume
from certify.symbolic import REAL, Claim, Proof, Term, equal, implies, lemma, ln, sqrt, statement

from .._index import KERNEL, scaled


@lemma("A root of a sum of squares is at most the sum", "σ x a G y")
def within_sum(p: Proof, sigma: Term, x: Term, a: Term, growth: Term, y: Term) -> Claim:
    p.given("No term is negative", sigma > 0, x >= 0, a >= 0, growth >= 0, y >= 0)
    p.given("The squares compare", sigma**2 * x <= a * a + growth**2 * y)
    p.use(scaled, growth, 0, sqrt(y))
    p.use(scaled, a, 0, growth * sqrt(y))
    right = a + growth * sqrt(y)
    squares = p.show("Add the cross term", (sigma * sqrt(x)) ** 2 <= right**2)
    return p.show("Take roots", sigma * sqrt(x) <= right, using=[squares, right >= 0])


@lemma("The radius covers each volume up to the last", "σ G a D D′ T ln_δ")
def covers(
    p: Proof,
    sigma: Term,
    growth: Term,
    a: Term,
    now: Term,
    last: Term,
    horizon: Term,
    ln_delta: Term,
) -> Claim:
    p.given("The signs", sigma > 0, growth >= 0, a >= 0, now >= 0, now <= last, horizon >= 2)
    gain = ln_gain_from_growth(growth, sigma, last, horizon, REAL)
    ours = equal(ln_delta, (last - a * a / sigma**2) / 2 - gain)
    p.given("Our δ", ours)
    needed, grown = -2 * ln_delta + now, 4 * ln(horizon) + now
    ratio = growth**2 / sigma**2
    squares = sigma**2 * needed <= a * a + growth**2 * grown
    with p.part("If the radius grows more slowly than the noise asks"):
        p.given("It does", ratio <= 1)
        p.use(scaled, 1 - ratio, now, last)
        slack = a * a / sigma**2 + ratio * grown - needed
        p.show("The last pull is the worst", equal(slack, (1 - ratio) * (last - now)), slack >= 0)
    with p.part("If it does not"):
        p.given("It does not", ratio > 1)
        p.use(scaled, ratio - 1, 0, now)
        p.show("The first is", equal(slack, (ratio - 1) * now), slack >= 0)
    p.use(scaled, sigma**2, 0, slack)
    p.show("Clear the divisor", squares)
    with p.part("If the ellipsoid has a radius"):
        p.given("It has", needed >= 0)
        p.use(within_sum, sigma, needed, a, growth, grown)
    radius = grown_radius(a, growth, now, horizon, REAL)
    with p.part("The paper's radius"):
        p.given("It has nothing to spare", equal(a, 0), equal(growth, sigma))
        p.show("The ratio is 1", equal(ratio, 1), equal(a * a / sigma**2, 0), equal(slack, 0))
        p.show("So", equal(ratio * grown, grown), equal(needed, grown), using=[equal(ratio, 1)])
        p.show(
            "It is reached", equal(sqrt(needed), sqrt(grown)), equal(sigma * sqrt(needed), radius)
        )
    return [
        implies(needed >= 0, sigma * sqrt(needed) <= radius),
        implies([equal(a, 0), equal(growth, sigma)], equal(sigma * sqrt(needed), radius)),
    ]


@statement("contextual-audit-radius", "A growing radius holds the true weights", source=KERNEL)
def radius_suffices(p: Proof) -> Claim:
    """But for a chance of δ, θ lies within √λ·S + σ√(2·ln(1/δ) + d·ln(1 + n/λd)) of the estimate.
    For the audit's δ, that is within the declared radius at each n ≤ T. The paper's radius has
    δ = 1/T².
    """
    n, horizon, d, ridge, sigma, growth, spare = p.numbers("n T d λ σ G R−√λS")
    p.given("n of T pulls", n >= 0, n <= horizon, horizon >= 2, d >= 1, ridge > 0)
    p.given("The noise, and the radius's two parts", sigma > 0, growth >= 0, spare >= 0)
    p.instance(*(equal(x, 1) for x in (n, d, ridge, sigma, growth, spare)), equal(horizon, 2))
    now, last = (ln_volume(pulls, d, ridge, REAL) for pulls in (n, horizon))
    p.assume(
        "Determinant–trace inequality",
        "det(V/λ) is largest if the d eigenvalues share the trace, λd + n, equally",
    )
    p.show("That is our volume", equal(now, d * ln((ridge * d + n) / (ridge * d))))
    inside = [1 + pulls / (ridge * d) for pulls in (n, horizon)]
    p.show("It rises from 0", inside[0] >= 1, inside[0] <= inside[1])
    p.use(scaled, d, 0, ln(inside[0]))
    p.use(scaled, d, ln(inside[0]), ln(inside[1]))
    ln_delta = ln_ellipsoid_failure(spare, sigma, d, horizon / ridge, REAL)
    gain = ln_gain_from_growth(growth, sigma, last, horizon, REAL)
    p.show("A constant radius's δ", equal(2 * ln_delta, last - spare**2 / sigma**2))
    return p.use(covers, sigma, growth, spare, now, last, horizon, ln_delta - gain)
