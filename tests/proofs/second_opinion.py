"""z3's view of a step. It shares nothing with the prover but the sympy terms that both read.

Each root, reciprocal and logarithm is a variable. A root and a reciprocal get their meaning only
where they are defined, so a step about a term that may be undefined is not confirmed. The laws of
ln are among a step's premises.
"""

import operator
from functools import cache

import sympy
import z3

from certify.symbolic.terms import Log, Root

WORK = (10_000, 100_000, 1_000_000)  # z3's own count of steps, whatever the machine's speed
BACKSTOP_MS = 20_000  # z3 does not count its work on algebraic numbers, and could hang
ORDERS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


def _reciprocal(term):
    return sympy.Pow(term, -1, evaluate=False)


@cache
def _term(term):
    if term.is_Rational:
        return z3.Q(term.p, term.q)
    if term.is_Add or term.is_Mul:
        return (z3.Sum if term.is_Add else z3.Product)(list(map(_term, term.args)))
    if term.is_Pow and term.exp != -1:
        assert term.exp.is_Integer
        base = _term(term.base if term.exp > 0 else _reciprocal(term.base))
        return z3.Product([base] * abs(int(term.exp)))
    assert term.is_Symbol or term.is_Pow or isinstance(term, Root | Log)
    return z3.Real(sympy.srepr(term))


@cache
def _meaning(atom):
    inner, value = _term(atom.args[0]), _term(atom)
    if atom.is_Pow:
        return z3.Or(inner == 0, value * inner == 1)
    return z3.Or(inner < 0, z3.And(value >= 0, value * value == inner))


@cache
def _claim(claim, replaced):
    """The claim, and the roots and reciprocals in it."""
    if not claim.is_Relational:
        return z3.BoolVal(bool(claim)), []
    sides = claim.lhs.xreplace(dict(replaced)), claim.rhs.xreplace(dict(replaced))
    atoms = [
        _reciprocal(part.base) if part.is_Pow else part
        for side in sides
        for part in sympy.preorder_traversal(side)
        if isinstance(part, Root) or (part.is_Pow and part.exp < 0)
    ]
    return ORDERS[claim.rel_op](*map(_term, sides)), atoms


def _formula(claims, denied, replaced=()):
    read = [_claim(claim, replaced) for claim in (denied, *claims)]
    atoms = dict.fromkeys(atom for _, atoms in read for atom in atoms)
    return z3.And(z3.Not(read[0][0]), *(claim for claim, _ in read[1:]), *map(_meaning, atoms))


def _expanded(formula):
    for _ in range(2):  # one pass leaves some products nested
        formula = z3.simplify(formula, som=True, som_blowup=10_000, arith_lhs=True, sort_sums=True)
    return formula


def _linear(part):
    """With a variable for each product. If even this cannot hold, nor can the formula."""
    if not z3.is_mul(part):
        return part.decl()(*map(_linear, part.children())) if part.num_args() else part
    numbers = [factor for factor in part.children() if z3.is_rational_value(factor)]
    names = sorted(factor.sexpr() for factor in part.children() if not z3.is_rational_value(factor))
    return z3.Product(*numbers, z3.Real(" ".join(names)))


def _check(solver, formula, work):
    solver.set(rlimit=work, timeout=BACKSTOP_MS)
    solver.add(_expanded(formula))
    return solver.check()


def _with_effort(formula):
    context = z3.Context()  # or the search would depend on the terms that earlier tests made
    for work in WORK:
        for solver in (z3.SimpleSolver(context), z3.Tactic("qfnra-nlsat", context).solver()):
            if (answer := _check(solver, formula.translate(context), work)) != z3.unknown:
                return answer
    return z3.unknown


def _split_roots(claims, denied):
    """√(a·b/d) is √a·√b/√d once z3 has confirmed the signs. It is slow to find that for itself."""
    roots = sorted(sympy.Tuple(denied, *claims).atoms(Root), key=sympy.default_sort_key)
    for root in roots:
        powers = [factor.as_base_exp() for factor in sympy.Mul.make_args(root.args[0])]
        signs = (base >= 0 if power > 0 else base > 0 for base, power in powers)
        if len(powers) > 1 and all(
            _check(z3.SimpleSolver(), _formula(claims, sign), WORK[1]) == z3.unsat for sign in signs
        ):
            yield root, sympy.Mul(*(Root(b) ** k if k % 2 else b ** (k // 2) for b, k in powers))


def _answer(claims, denied):
    if (answer := _check(z3.SimpleSolver(), _formula(claims, denied), WORK[0])) != z3.unknown:
        return answer
    formula = _formula(claims, denied, tuple(_split_roots(claims, denied)))
    if _check(z3.SimpleSolver(), _linear(_expanded(formula)), WORK[-1]) == z3.unsat:
        return z3.unsat
    return _with_effort(formula)


def follows(claim, premises):
    return _answer(premises, claim) == z3.unsat


def can_all_hold(claims):
    return _answer(claims, sympy.false) == z3.sat
