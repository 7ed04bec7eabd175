"""What the audit's kernel relies on: exact comparison, exact inverses, and its chance bounds."""

from fractions import Fraction
from functools import cache
from itertools import product

import sympy

from certify.formulas.grim_trigger import (
    allowance,
    lead_signs,
    ln_ellipsoid_failure,
    ln_noise_failure,
    root_sign,
    updated_inverse,
)
from certify.kernel.interval import reals
from certify.symbolic import REAL, Erratum, Proof, Term, equal, ln, sqrt, statement

SOURCE = "Strategic Linear Contextual Bandits"


def _without_bars(p: Proof, term: Term, signs: dict[Term, int]) -> Term:
    """Each |x| as x or −x, once that sign of x is shown."""
    for value, sign in signs.items():
        p.show("The sign is known", sign * value >= 0)
    return term.xreplace({abs(value): sign * value for value, sign in signs.items()})


@statement(
    "contextual-audit-indices",
    "Two OptGTM indices compare exactly",
    source=SOURCE,
    hypotheses="The indices are m + √P and m′ + √Q, with rational m, m′, P ≥ 0 and Q ≥ 0.",
    conclusion="Two rational signs decide which is larger, so that a tie is seen as a tie. This is "
    "not stated in the paper.",
)
def indices_compare(p: Proof) -> None:
    for sign_a, sign_f in product((1, -1), repeat=2):
        with p.part("a·|a| + f·|f|·r² has the sign of a + f·r: one of four cases"):
            a, f, r = p.numbers("a f r")
            p.given("The signs", r >= 0, sign_a * a >= 0, sign_f * f >= 0)
            signed = _without_bars(p, root_sign(a, f, r * r), {a: sign_a, f: sign_f})
            p.show("The product has f's sign", sign_f * f * r >= 0)
            total, size = a + f * r, sign_a * a + sign_f * f * r
            if sign_a == sign_f == 1:
                p.show("It is near the sum's square", signed <= total**2, 2 * signed >= total**2)
            if 1 in (sign_a, sign_f):
                with p.part("If the sum is positive"):
                    p.given("It is", total > 0)
                    p.show("So is the result", size > 0, total * size > 0, signed > 0)
            with p.part("If it is not"):
                p.given("It is not", total <= 0)
                p.show("Nor is the result", total * size <= 0, signed <= 0)

    lead, own, other = p.numbers("c u w")
    p.given("u = √P and w = √Q, and c is m − m′ less the tolerance", own >= 0, other >= 0)
    plain = lead * lead + own * own - other * other
    wanted = root_sign(lead, 1, own * own), root_sign(plain, 2 * lead, own * own)
    bars = dict(zip((abs(lead), abs(plain)), p.numbers("|c| |c²+P−Q|"), strict=True))
    for used, meant in zip(lead_signs(lead, own * own, other * other), wanted, strict=True):
        p.show("The kernel takes this sign", equal(used.xreplace(bars), meant.xreplace(bars)))
    squared = plain + 2 * lead * own
    with p.part("If the first index leads"):
        p.given("It leads", lead + own > other)
        p.show("Both signs are positive", lead + own > 0, squared > 0)
    with p.part("If both signs are positive"):
        p.given("They are", lead + own > 0, squared > 0)
        p.show("It leads", lead + own > other, using=[squared > 0])


def _expanded(term: Term) -> Term:
    """A polynomial as `sympy.expand` writes it, but many times faster. Other terms stay."""
    if not term.is_polynomial():
        return term
    return sympy.ring(list(term.free_symbols), sympy.QQ)[0](term).as_expr()


@statement(
    "contextual-audit-inverse",
    "The audit's rank-one update",
    source=SOURCE,
    hypotheses="A/D is the inverse of a symmetric V, and a report is x/s.",
    conclusion="The update gives the inverse of V + xxᵀ/s². This is checked for every V and x with "
    "up to 3 features; for more it is the Sherman–Morrison formula.",
)
def inverse_update(p: Proof) -> None:
    for size in (1, 2, 3):
        with p.part(f"d = {size}"):
            places = [(j, k) for j in range(size) for k in range(j, size)]
            names = " ".join(f"V{j + 1}{k + 1}" for j, k in places)
            entries = dict(zip(places, p.numbers(names), strict=True))
            gram = sympy.Matrix(
                [[entries[min(j, k), max(j, k)] for k in range(size)] for j in range(size)]
            )
            *x, scale, common = p.numbers(" ".join(f"x{j + 1}" for j in range(size)) + " s g")
            # Every way to write V⁻¹ as A/D is g times the adjugate over g times the determinant.
            adjugate, det = gram.adjugate().expand(), gram.det(method="laplace")
            old = (common * adjugate).tolist(), common * det
            top, bottom = updated_inverse(*old, x, scale)
            grown = gram * scale * scale + sympy.Matrix(x) * sympy.Matrix(x).T
            left, right = grown * sympy.Matrix(top), sympy.eye(size) * bottom * scale * scale
            residues = (_expanded(a - b) for a, b in zip(left, right, strict=True))
            p.show("(s²V + xxᵀ)·A′ − s²D′·I expands to 0", *(equal(r, 0) for r in set(residues)))
            # Or A′ = 0 and D′ = 0 would pass.
            grown_det = scale * scale * det + (sympy.Matrix([x]) * adjugate).dot(x)
            p.show(
                "D′ is g²·det V·(s²·det V + xᵀ·adj V·x), which is not 0 for a positive definite V",
                equal(_expanded(bottom - common * common * det * grown_det), 0),
            )
    p.assume("Sherman–Morrison formula", "the same update is right for any number of features")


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
    hypotheses="The noise is σ-sub-Gaussian. For OptGTM, ‖θ‖ ≤ S, true contexts have norms of at "
    "most 1, and the radius is R ≥ S.",
    conclusion="G fails with a chance of at most 2K·T^(1 − 2/σ²). GGTM removes a given truthful "
    "arm with a chance of at most T^(1 − 2/σ²); OptGTM adds (1 + T/d)^(d/2)·exp(−(R − S)²/2σ²).",
    errata=(Erratum("false", "P(G) ≥ 1 − 1/T² fails for 1-sub-Gaussian noise, such as N(0, 1)."),),
)
def false_removal(p: Proof) -> None:
    n, horizon, sigma, ln_tail = p.numbers("n T σ ln_tail")
    p.given("There is noise", n >= 1, horizon >= 2, sigma > 0)
    width = allowance(n, horizon, REAL)
    p.assume(
        "Azuma–Hoeffding inequality",
        "n noises sum to less than −W with a chance of at most exp(−W²/2nσ²)",
        ln_tail <= -width * width / (2 * n * sigma * sigma),
    )
    p.show(
        "The bound is T times that tail, for the T values of n",
        equal(
            ln(horizon) - width * width / (2 * n * sigma * sigma),
            ln_noise_failure(horizon, sigma, REAL),
        ),
        ln(horizon) + ln_tail <= ln_noise_failure(horizon, sigma, REAL),
    )
    with p.part("OptGTM"):
        d, spare = p.numbers("d spare")
        p.given("The radius exceeds S by `spare`", d >= 1, spare >= 0, n <= horizon)
        ln_delta = ln_ellipsoid_failure(spare, sigma, d, horizon, REAL)
        p.assume(
            "Confidence ellipsoid of Abbasi-Yadkori, Pál and Szepesvári",
            "but for a chance of δ, the radius S + σ√(2·ln(1/δ) + d·ln(1 + n/d)) always holds θ",
        )
        last = sigma * sigma * (-2 * ln_delta + d * ln(1 + horizon / d))
        p.show("Our δ makes that radius R after T pulls", equal(last, spare * spare))
        p.argue("It is smaller before, so L ≤ μ at each pull, and the excess is at most −Ση")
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


@statement(
    "contextual-lemma-e.4",
    "The width of one pull",
    source=SOURCE,
    hypotheses="V = λI + Σxxᵀ with λ > 0, and ‖x‖ ≤ 1.",
    conclusion="√(xᵀV⁻¹x) ≤ 1/√λ. At the paper's λ = 1 the lemma stands: "
    "Σw ≤ ρ·√(2nd·ln(1 + n/d)), by the elliptical potential lemma, which is only cited.",
    errata=(Erratum("false", "Its proof bounds √(xᵀV⁻¹x) by √λ."),),
)
def width_of_a_pull(p: Proof) -> None:
    (penalty,) = p.numbers("λ")
    p.given("The penalty is positive", penalty > 0)
    p.assume("Spectral theorem", "V has orthogonal axes, with eigenvalues λ + a for a ≥ 0")
    with p.induction(
        "Axis by axis, λ·xᵀV⁻¹x ≤ ‖x‖²",
        {"q": 0, "norm": 0},
        lambda q, norm: [q >= 0, penalty * q <= norm],
    ) as axes:
        q, norm = axes.state
        x, a = p.numbers("x a")
        p.given("One more axis", a >= 0)
        p.show("Its term", x * x / (penalty + a) >= 0, penalty * x * x / (penalty + a) <= x * x)
        axes.to(q + x * x / (penalty + a), norm + x * x)
    p.given("The report is short", norm <= 1)
    p.show("So is its width", sqrt(q) <= 1 / sqrt(penalty), using=[penalty * q <= 1])
    p.assume("Elliptical potential lemma", "at λ = 1, Σ xᵀV⁻¹x ≤ 2d·ln(1 + n/d)")
    real, quarter = reals(20), Fraction(1, 4)
    p.example(
        "λ = ¼ and x = 1, before any pull: √(xᵀV⁻¹x) = 2 is above √λ = ½",
        real.sqrt(1 / quarter).lower > real.sqrt(quarter).upper,
    )
