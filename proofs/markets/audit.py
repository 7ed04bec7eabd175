"""What the audit's kernel relies on: exact comparison, exact inverses, and its chance bounds."""

from fractions import Fraction
from functools import cache

import sympy

from certify.formulas.grim_trigger import (
    allowance,
    chance_of_any,
    ln_ellipsoid_failure,
    ln_noise_failure,
    removal_margin,
    root_sign,
    safe_excess,
    updated_inverse,
    whole_lead_signs,
)
from certify.kernel.interval import reals
from certify.symbolic import (
    REAL,
    Claim,
    Erratum,
    Proof,
    Term,
    equal,
    every,
    exp,
    implies,
    lemma,
    ln,
    smaller,
    sqrt,
    statement,
    total,
)

from .._index import root_rises, scaled

SOURCE = "Strategic Linear Contextual Bandits"


def _exactly_if(one: Claim, other: Claim) -> list[Claim]:
    return [implies(one, other), implies(other, one)]


@lemma("a·|a| + f·|f|·r² has the sign of a + f·r", "a f r")
def has_the_sign(p: Proof, a: Term, f: Term, r: Term) -> Claim:
    p.given("A root", r >= 0)
    same_sign = _exactly_if(root_sign(a, f, r * r) > 0, a + f * r > 0)
    p.show("By the signs of a and f", same_sign, cases=[a >= 0, f >= 0])
    return same_sign


@statement("contextual-audit-indices", "Two OptGTM indices compare exactly", source=SOURCE)
def indices_compare(p: Proof) -> Claim:
    lead, own, other, bottom = p.numbers("c u w D")
    p.given(
        "The means differ by c/D, and the widths are u/D and w/D", own >= 0, other >= 0, bottom > 0
    )
    first, second = whole_lead_signs(lead, own * own / bottom, other * other / bottom, bottom)
    plain = lead * lead + own * own - other * other
    p.use(has_the_sign, lead, 1, own)
    p.use(has_the_sign, plain, 2 * lead, own)
    leads = lead + own > other
    squares = _exactly_if([lead + own > 0, plain + 2 * lead * own > 0], leads)
    p.show("Square both sides", squares)
    return _exactly_if([first > 0, second > 0], leads)


@statement("contextual-audit-trigger", "An excess that was safe stays safe", source=SOURCE)
def safe_excess_stays_safe(p: Proof) -> Claim:
    excess, earlier, pulls, horizon, tolerance = p.numbers("X m n T ε")
    p.given("An earlier pull and this one", earlier >= 0, earlier <= pulls, horizon >= 2)
    p.use(scaled, sqrt(ln(horizon)), sqrt(earlier), sqrt(pulls))
    margin = removal_margin(excess, pulls, horizon, REAL)
    return [
        implies(excess <= safe_excess(earlier, horizon, tolerance, REAL), margin + tolerance <= 0),
        equal(margin + tolerance, excess - safe_excess(pulls, horizon, tolerance, REAL)),
        equal(margin, excess - allowance(pulls, horizon, REAL)),
    ]


@statement("contextual-audit-inverse", "The audit's rank-one update", source=SOURCE)
def inverse_update(p: Proof) -> Claim:
    a, b, c, x, y, scale, common = p.numbers("V₁₁ V₁₂ V₂₂ x₁ x₂ s g")
    gram, report, det = sympy.Matrix([[a, b], [b, c]]), sympy.Matrix([x, y]), a * c - b * b
    p.given("V is positive definite, and the report is x/s", a > 0, det > 0, scale > 0, common > 0)
    # Every way to write V⁻¹ as A/D is g times the adjugate over g times the determinant.
    adjugate = [[common * c, -common * b], [-common * b, common * a]]
    top, bottom = updated_inverse(adjugate, common * det, [x, y], scale)
    product = (gram * scale * scale + report * report.T) * sympy.Matrix(top)
    inverts = list(map(equal, product, sympy.eye(2) * bottom * scale * scale))
    p.show("(s²V + xxᵀ)·A′ is s²D′·I", inverts)
    form = c * x * x - 2 * b * x * y + a * y * y
    p.show(
        "Complete the square", (a * y - b * x) ** 2 >= 0, det * x * x >= 0, a * form >= 0, form >= 0
    )
    p.use(scaled, common * common * det, 0, form)
    p.show("The rest of D′", (common * det * scale) ** 2 > 0)
    p.assume("Sherman–Morrison formula", "the same update is right for any number of features")
    return [*inverts, bottom > 0]


@cache
def _walk_leaves_the_band(horizon: int) -> Fraction:
    """The exact chance that a sum of fair signs is ever beyond W(n), or a lower bound on it."""
    paths = {0: 1}
    for n in range(1, horizon + 1):
        square = int((4 * n * reals(20).ln(horizon)).upper)
        sums = {s + step for s in paths for step in (-1, 1)}
        paths = {s: paths.get(s - 1, 0) + paths.get(s + 1, 0) for s in sums if s * s <= square}
    return 1 - Fraction(sum(paths.values()), 2**horizon)


def _six_gaussian_arms_fail() -> bool:
    real, horizon = reals(20), 100
    z = allowance(1, horizon, real)
    tail = (2 * z / (1 + z * z) / real.sqrt(Fraction(44, 7)) / horizon**2).lower  # 2π < 44/7
    return bool(1 - (1 - tail) ** 6 > Fraction(1, horizon**2))


@statement(
    "contextual-good-event",
    "The chance of a false removal",
    source=SOURCE,
    errata=(Erratum("false", "P(G) ≥ 1 − 1/T² fails for 1-sub-Gaussian noise, such as N(0, 1)."),),
)
def false_removal(p: Proof) -> Claim:
    n, horizon, sigma, d, spare, arms = p.numbers("n T σ d R−S K")
    by_noise, by_ellipsoid, any_arm = p.numbers("P(noise) P(ellipsoid) P(any)")
    p.given("The noise is σ-sub-Gaussian", sigma > 0, n >= 1, n <= horizon, horizon >= 2)
    p.given("OptGTM has d features, and a radius R above the bound S on ‖θ‖", d >= 1, spare >= 0)
    p.given("There are K truthful arms", arms >= 1, any_arm <= 1)

    tail = exp(-(allowance(n, horizon, REAL) ** 2) / (2 * n * sigma * sigma))
    p.assume(
        "Azuma–Hoeffding inequality",
        "n noises sum to less than −W with a chance of at most exp(−W²/2nσ²), which for W(n) is "
        "the same at each of the T values of n",
        by_noise <= horizon * tail,
    )
    noise = exp(ln_noise_failure(horizon, sigma, REAL))
    p.show("Take logarithms", equal(ln(horizon * tail), ln(noise)), equal(horizon * tail, noise))

    ln_delta = ln_ellipsoid_failure(spare, sigma, d, horizon, REAL)
    reaches = equal(sigma * sigma * (-2 * ln_delta + d * ln(1 + horizon / d)), spare * spare)
    p.show("Our δ makes the ellipsoid's radius R after T pulls", reaches)
    p.assume(
        "Confidence ellipsoid of Abbasi-Yadkori, Pál and Szepesvári",
        "but for a chance of δ, the radius S + σ√(2·ln(1/δ) + d·ln(1 + n/d)) always holds θ",
        by_ellipsoid <= exp(ln_delta),
    )
    p.argue(
        "While the ellipsoid holds θ, a truthful arm's excess is at most minus its noise. So one "
        "of these two failures is needed to remove it, and the arms' chances add up.",
        any_arm <= arms * (by_noise + by_ellipsoid),
    )
    one_arm = noise + exp(ln_delta)
    p.use(scaled, arms, by_noise + by_ellipsoid, one_arm)
    p.example(
        "One arm with fair ±1 noise and T = 500: counting all paths, G fails with a chance "
        "above 2/T²",
        _walk_leaves_the_band(500) > Fraction(2, 500**2),
    )
    p.assume("Mills' inequality", "N(0, 1) exceeds z with a chance of at least φ(z)·z/(1 + z²)")
    p.example(
        "Six arms with N(0, 1) noise and T = 100: their first pulls alone break G with a chance "
        "above 1/T²",
        _six_gaussian_arms_fail(),
    )
    stated = chance_of_any(arms, one_arm, REAL)
    return [
        by_noise <= noise,
        any_arm <= stated,
        equal(stated, smaller(arms * one_arm, 1)),
        reaches,
    ]


@statement(
    "contextual-lemma-e.4",
    "The width of one pull",
    source=SOURCE,
    errata=(Erratum("false", "Its proof bounds √(xᵀV⁻¹x) by √λ."),),
)
def width_of_a_pull(p: Proof) -> Claim:
    (d,), (penalty,), (x, extra) = p.integers("d"), p.numbers("λ"), p.sequences("x a")
    p.given(
        "On its own axes, V = λI + Σxxᵀ has the eigenvalues λ + a",
        penalty > 0,
        every(1, d, lambda k: extra(k) >= 0),
    )
    p.given("The report is short", total(1, d, lambda k: x(k) ** 2) <= 1)
    p.assume("Spectral theorem", "V has such axes, and they are orthogonal")

    def along(k: Term) -> Term:
        return x(k) ** 2 / (penalty + extra(k))

    p.summed("No term of xᵀV⁻¹x is negative", every(1, d, lambda k: along(k) >= 0))
    p.summed("Axis by axis", every(1, d, lambda k: penalty * along(k) <= x(k) ** 2))
    p.use(root_rises, total(1, d, along), 1 / penalty)
    p.assume(
        "Elliptical potential lemma",
        "at the paper's λ = 1, Σ xᵀV⁻¹x ≤ 2d·ln(1 + n/d), so its lemma stands there",
    )
    real, quarter = reals(20), Fraction(1, 4)
    p.example(
        "λ = ¼ and x = 1, before any pull: √(xᵀV⁻¹x) = 2 is above √λ = ½",
        real.sqrt(1 / quarter).lower > real.sqrt(quarter).upper,
    )
    return sqrt(total(1, d, along)) <= 1 / sqrt(penalty)
