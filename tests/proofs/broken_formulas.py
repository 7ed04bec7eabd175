"""Break each function in certify/formulas/ in small ways, and demand that a proof fails.

    python tests/proofs/broken_formulas.py [bounds ucb.mean_after ...]

A mutant that is merely a weaker bound must fail too. So some statement has to pin each formula,
by an equation or by a case in which the bound is reached.
"""

import argparse
import ast
import inspect
import os
import pkgutil
import signal
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from fractions import Fraction
from importlib import import_module

import sympy

import certify.formulas
from certify.symbolic import REAL, Proof
from certify.symbolic.run import statements
from certify.symbolic.terms import Unproved

CPU_SECONDS = 120  # for one mutant; one that takes longer is reported
FLIPPED = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
OPPOSITES = {"min": "max", "max": "min"}

FORMULAS = [
    function
    for found in pkgutil.walk_packages(certify.formulas.__path__, "certify.formulas.")
    for function in vars(import_module(found.name)).values()
    if inspect.isfunction(function) and function.__module__ == found.name
]


def name_of(formula):
    return f"{formula.__module__.removeprefix('certify.formulas.')}.{formula.__name__}"


def _off_by_one(value):
    return [ast.BinOp(deepcopy(value), sign(), ast.Constant(1)) for sign in (ast.Add, ast.Sub)]


def _edits(node, returns_number, constants):
    """Each is a field of the node, and a new value for it."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in FLIPPED:
            yield "op", FLIPPED[type(op)]()
        case ast.UnaryOp(ast.USub()):
            yield "op", ast.UAdd()
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield "attr", OPPOSITES[name]
        case ast.Subscript(slice=ast.Constant(0 | 1 as end)):
            yield "slice", ast.Constant(1 - end)
        case ast.Constant(value) if type(value) is int:
            yield "value", value + 1
        case ast.Name(name) if name in constants:
            yield "id", f"({name} / 2)"
        case ast.Call(ast.Attribute(attr="sqrt" | "ln")):
            yield "func", ast.parse("lambda x: x", mode="eval").body
        case ast.Return(ast.Tuple(parts)):
            for at, part in enumerate(parts):
                for new in [] if isinstance(part, ast.List | ast.ListComp) else _off_by_one(part):
                    yield "value", ast.Tuple([*parts[:at], new, *parts[at + 1 :]])
        case ast.Return(value) if returns_number:
            yield from (("value", new) for new in _off_by_one(value))


def mutants(formula):
    """The source of each version with one operator, function, number or result changed."""
    tree = ast.parse(inspect.getsource(formula))
    returns_number = ast.unparse(tree.body[0].returns) == "Number"
    constants = [name for name, x in formula.__globals__.items() if isinstance(x, int | Fraction)]
    # A larger subscript would only raise an IndexError, which shows nothing.
    subscripts = [node.slice for node in ast.walk(tree) if isinstance(node, ast.Subscript)]
    for place, node in enumerate(ast.walk(tree)):
        if not (isinstance(node, ast.Constant) and node in subscripts):
            for field, value in _edits(node, returns_number, constants):
                changed = deepcopy(tree)
                setattr(list(ast.walk(changed))[place], field, value)
                yield ast.unparse(changed)


def _is_symbolic(value):
    if isinstance(value, list | tuple):
        return any(map(_is_symbolic, value))
    return value is REAL or (isinstance(value, sympy.Basic) and bool(value.free_symbols))


@contextmanager
def on_symbols(formula, source, on_call=lambda: None):
    """`formula` runs `source` wherever it is given symbols, under every name that it has.

    Numbers still get the true formula, so it takes a symbolic step to notice, not an example.
    """
    true, changed = {**formula.__globals__}, {**formula.__globals__}
    exec(inspect.getsource(formula), true)
    exec(source, changed)

    def dispatch(*arguments, **named):
        is_symbolic = _is_symbolic([*arguments, *named.values()])
        if is_symbolic:
            on_call()
        return (changed if is_symbolic else true)[formula.__name__](*arguments, **named)

    def forward(*arguments, _dispatch, **named):
        return _dispatch(*arguments, **named)

    saved = formula.__code__, formula.__kwdefaults__
    formula.__code__, formula.__kwdefaults__ = forward.__code__, {"_dispatch": dispatch}
    try:
        yield
    finally:
        formula.__code__, formula.__kwdefaults__ = saved


class SoundProofs:
    """One run of these statements with the true formulas, which notes who relies on which."""

    def __init__(self, chosen):
        self.library, self.seconds, self.formulas = {}, {}, defaultdict(set)
        under_way, formulas, seconds = [], self.formulas, self.seconds

        class Watched(Proof):
            def conclude(self, lemma):
                under_way.append(lemma)
                start = time.process_time()
                try:
                    return super().conclude(lemma)
                finally:
                    seconds[under_way.pop()] = time.process_time() - start
                    formulas[lemma].update(*(formulas[used] for used in self.used))

        with ExitStack() as stack:
            for formula in FORMULAS:

                def note(formula=formula):
                    formulas[under_way[-1]].add(formula)

                stack.enter_context(on_symbols(formula, inspect.getsource(formula), note))
            for statement in chosen:
                if statement not in self.library:
                    Watched(self.library).finish(statement)

    def users(self, formula):
        """The statements and lemmas that rest on it, the quickest first."""
        return sorted(
            (x for x in self.library if formula in self.formulas[x]), key=self.seconds.get
        )

    def first_to_fail(self, formula, source, users):
        """The place among `users` of a proof that does not go through with this mutant, if any."""
        library = {lemma: proof for lemma, proof in self.library.items() if lemma not in users}
        with on_symbols(formula, source):
            for at, lemma in enumerate(users):
                try:
                    if lemma not in library:
                        Proof(library).finish(lemma)
                except Unproved:
                    return at
        return None


def _fate(sound, formula, source, users):
    """Try one mutant in a forked process. Returns what is wrong, or None if a proof fails."""
    survives, crashes = 254, 255
    if not (child := os.fork()):
        try:
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
            at = sound.first_to_fail(formula, source, users)
            os._exit(survives if at is None else min(at, survives - 1))
        finally:
            os._exit(crashes)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if 0 <= status < survives:
        users.insert(0, users.pop(status))  # it may well catch the next one too
        return None
    return {survives: "survives", crashes: "crashes a proof"}.get(status, "takes too long")


def _change(formula, source):
    true = ast.unparse(ast.parse(inspect.getsource(formula))).splitlines()
    return " ".join(line.strip() for line in source.splitlines() if line not in true)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help="files, or FILE.FUNCTION; default: all")
    names = parser.parse_args().names
    chosen = [] if names else FORMULAS
    for name in names:
        if not (found := [f for f in FORMULAS if f"{name_of(f)}.".startswith(f"{name}.")]):
            parser.error(f"{name} is no file or function in certify/formulas/")
        chosen += found
    sound, made, missed = SoundProofs(statements()), 0, 0
    for formula in chosen:
        users, broken = sound.users(formula), list(mutants(formula))
        made += len(broken)
        if not users:
            missed += len(broken)
            print(f"{name_of(formula)}: no statement is about it")
            continue
        faults = [(fate, s) for s in broken if (fate := _fate(sound, formula, s, users))]
        missed += len(faults)
        print(f"{name_of(formula)}: {len(broken)} made, {len(broken) - len(faults)} fail a proof")
        for fate, source in faults:
            print(f"  {fate}: {_change(formula, source)}")
        sys.stdout.flush()
    print(f"{made - missed} of {made} fail a proof; {sum(os.times()[:4]):.0f} CPU seconds")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
