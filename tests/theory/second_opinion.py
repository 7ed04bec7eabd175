"""z3's view of a step. It shares nothing with the prover but the sympy terms that both read."""

import z3

from certify.symbolic.terms import Log, Root

WORK = 3_000_000  # z3's own count of steps, so that no answer depends on the machine's speed


class Reading:
    """Each root, reciprocal and logarithm is a variable.

    A root and a reciprocal get their meaning only where they are defined, so a step about a
    term that may be undefined is not confirmed. The laws of ln are among a step's premises.
    """

    def __init__(self):
        self.terms, self.meanings = {}, []

    def term(self, term):
        if term not in self.terms:
            self.terms[term] = self._new(term)
        return self.terms[term]

    def _new(self, term):
        if term.is_Rational:
            return z3.Q(term.p, term.q)
        if term.is_Add or term.is_Mul:
            return (z3.Sum if term.is_Add else z3.Product)([self.term(arg) for arg in term.args])
        if term.is_Pow and term.exp != -1:
            assert term.exp.is_Integer
            base = self.term(
                term.base if term.exp > 0 else term.func(term.base, -1, evaluate=False)
            )
            return z3.Product([base] * abs(int(term.exp)))
        inner = self.term(term.args[0]) if term.args else None
        new = z3.Real(f"x{len(self.terms)}")
        if term.is_Pow:
            self.meanings.append(z3.Or(inner == 0, new * inner == 1))
        elif isinstance(term, Root):
            self.meanings.append(z3.Or(inner < 0, z3.And(new >= 0, new * new == inner)))
        else:
            assert term.is_Symbol or isinstance(term, Log)
        return new

    def claim(self, claim):
        if not claim.is_Relational:
            return z3.BoolVal(bool(claim))
        gap = self.term(claim.lhs) - self.term(claim.rhs)
        return {"<": gap < 0, "<=": gap <= 0, "==": gap == 0, ">=": gap >= 0, ">": gap > 0}[
            claim.rel_op
        ]


def _satisfiable(claims, reading):
    answer = z3.unknown
    for work in (WORK // 100, WORK // 10, WORK):
        for make in (z3.SimpleSolver, lambda: z3.Tactic("qfnra-nlsat").solver()):
            solver = make()
            solver.set("rlimit", work)
            solver.add(*claims, *reading.meanings)
            if (answer := solver.check()) != z3.unknown:
                return answer
    return answer


def follows(claim, premises):
    reading = Reading()
    claims = [*map(reading.claim, premises), z3.Not(reading.claim(claim))]
    return _satisfiable(claims, reading) == z3.unsat


def can_all_hold(claims):
    reading = Reading()
    return _satisfiable(list(map(reading.claim, claims)), reading) == z3.sat
