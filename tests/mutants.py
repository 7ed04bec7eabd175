"""Break the kernel in one small way at a time, and demand that a test notices.

    python tests/mutants.py [--again] [ceiling floor ...]

Each mutant lives in the memory of one forked process. One that no test kills needs a reason in
mutants.toml, and a reason needs its survivor. `--again` tries only the last run's survivors.
"""

import argparse
import ast
import builtins
import copy
import gc
import importlib
import inspect
import os
import signal
import sys
import tempfile
import tomllib
from collections import Counter
from itertools import takewhile
from multiprocessing import RawValue
from operator import eq
from pathlib import Path
from types import CodeType

import pytest

TESTS = Path(__file__).resolve().parent
KERNEL = TESTS.parent / "certify" / "kernel"
FILES = sorted(path.stem for path in KERNEL.glob("[!_]*.py"))
REASONS = TESTS / "mutants.toml"
CPU_SECONDS = 2  # for one test; a mutant that takes longer is killed


# Each test file, and the kernel files whose mutants it must kill.
FOCUS = {
    "kernel/test_claim_programs.py": "duality limit programs sse",
    "kernel/test_claim_attack.py": "admissible",
    "kernel/test_claim_lock_in.py": "dominance follower lock_in",
    "kernel/test_claim_exploration.py": "exploration lock_in noise",
    "kernel/test_claim_verdict.py": "verdict",
    "kernel/test_claim_outlook.py": "outlook",
    "kernel/test_claim_floor.py": "floor guarantee",
    "kernel/test_claim_ceiling.py": "ceiling",
    "kernel/test_claim_bounds.py": "bounds gain",
    "kernel/test_claim_rules.py": "budget certificate interval rules",
    "kernel/test_interval.py": "interval",
    "kernel/test_claim_audit.py": "audit audit_account audit_chance audit_scores",
}

OPERATORS = {
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Mult,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
NAMES = "min/max all/any up/down low/high fewest/most start/end"
ATTRIBUTES = """low/high lower/upper up/down next_plus/next_minus first_clock/last_clock
least/most _least/_most fewest/most at_least/at_most"""
CHECKS = ("require", "_require", "check", "_check", "needed")
NOT_RUN = ("annotation", "returns", "decorator_list")


def changed(node, **fields):
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def opposites(word, pairs):
    pairs = (pair.split("/") for pair in pairs.split())
    return [pair[1 - pair.index(word)] for pair in pairs if word in pair]


def variants(node):
    """What may stand in the place of one node."""
    match node:
        case ast.Constant(bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(int(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Name("ceil"):
            return [ast.parse("__import__('math').floor", mode="eval").body]
        case ast.Name("ROUND_FLOOR" | "ROUND_CEILING" as name):  # `decimal` spells them as text
            return [ast.Constant(other) for other in opposites(name, "ROUND_FLOOR/ROUND_CEILING")]
        case ast.Name(name, ast.Load()):
            return [changed(node, id=other) for other in opposites(name, NAMES)]
        case ast.Attribute(_, name, ast.Load()):
            return [changed(node, attr=other) for other in opposites(name, ATTRIBUTES)]
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            return [operand]
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return [left] * (not isinstance(right, ast.Constant)) + [right]
        case ast.BoolOp(_, [left, right]):
            return [left, right]
        case ast.BoolOp(_, values):
            return [changed(node, values=[v for v in values if v is not x]) for x in values]
        case ast.Expr(ast.Call(ast.Name(name))) if name.startswith(CHECKS):
            return [ast.Pass()]
    return [operator() for operator in OPERATORS.get(type(node), ())]


def rewritten(node):
    """Each (statement, that statement with one change, `node` with that change).

    Messages are left alone, and so is zip's `strict`, which guards lengths that are equal.
    """
    for new in variants(node):
        yield node, new, new
    match node:
        case ast.JoinedStr() | ast.Raise() | ast.arguments() | ast.keyword("strict"):
            return
    for field, value in ast.iter_fields(node):
        is_list = isinstance(value, list)
        for at, child in enumerate(value if is_list else [value]):
            if not isinstance(child, ast.AST) or field in NOT_RUN:
                continue
            for before, after, part in rewritten(child):
                new = changed(
                    node, **{field: [*value[:at], part, *value[at + 1 :]] if is_list else part}
                )
                yield (before, after, new) if isinstance(before, ast.stmt) else (node, new, new)


def names_in(node):
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def agreeing(old, new):
    """How many words two lists share at their start."""
    return len(list(takewhile(bool, map(eq, old, new))))


def difference(before, after):
    """The words that change, with two on each side: it does not depend on the line's number."""
    old, new = ast.unparse(before).split(), ast.unparse(after).split()
    start = agreeing(old, new)
    end = agreeing(old[start:][::-1], new[start:][::-1])
    gone, come = " ".join(old[start : len(old) - end]), " ".join(new[start : len(new) - end])
    return " ".join([*old[:start][-2:], f"«{gone} → {come}»", *old[len(old) - end :][:2]])


def definitions(body, prefix=""):
    """The functions, methods and constants of a module."""
    for node in body:
        match node:
            case ast.ClassDef(name):
                yield from definitions(node.body, f"{name}.")
            case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]):
                yield prefix + name, node


def mutants_of(file):
    """For each mutant's key: its line, and the name and the tree of the definition changed."""
    seen, mutants = Counter(), {}
    for name, node in definitions(ast.parse((KERNEL / f"{file}.py").read_bytes()).body):
        known = names_in(node) | vars(builtins).keys()
        for before, after, tree in rewritten(node):
            if not names_in(tree) <= known:
                continue  # a NameError would kill it, and show nothing
            key = f"{name}: {difference(before, after)}"
            seen[key] += 1
            mutants[key + f" #{seen[key]}" * (seen[key] > 1)] = before.lineno, name, tree
    return mutants


def install(file, name, tree):
    """Swap a function's code, or rebind a constant, so that every importer meets the mutant."""
    module = target = sys.modules[f"certify.kernel.{file}"]
    code = compile(ast.unparse(tree), "<mutant>", "exec")
    for part in name.split("."):
        target = getattr(target, part)
    if isinstance(tree, ast.FunctionDef):
        function = inspect.unwrap(getattr(target, "fget", target))
        function.__code__ = next(
            c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == tree.name
        )
        return
    exec(code, vars(module))
    for other in (sys.modules[f"certify.kernel.{each}"] for each in FILES):
        if vars(other).get(name) is target:
            setattr(other, name, getattr(module, name))


class Runner:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, files, again):
        self.files, self.again = files, again
        self.running = RawValue("i")  # shared with the forks

    def pytest_runtest_makereport(self, call):
        if call.excinfo:
            os._exit(1)

    def pytest_keyboard_interrupt(self, excinfo):
        print(excinfo.value, file=sys.stderr)  # the message of `pytest.exit`

    def killer(self, tests, *mutant):
        """The first test that fails with the mutant, if any."""
        self.running.value = -1
        if not (child := os.fork()):
            try:
                if mutant:
                    install(*mutant)
                for at, test in enumerate(tests):
                    self.running.value = at
                    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
                    following = tests[at + 1] if at + 1 < len(tests) else None
                    test.ihook.pytest_runtest_protocol(item=test, nextitem=following)
                os._exit(0)
            finally:
                os._exit(1)
        if os.waitpid(child, 0)[1] == 0:
            return None
        if self.running.value < 0:
            pytest.exit(f"a mutant of {mutant[1]} could not be installed", 2)
        return tests[self.running.value]

    def survivors(self, file, mutants, tests):
        if failing := self.killer(tests):
            pytest.exit(f"{failing.nodeid} fails without a mutant", 2)
        for key, (_, name, tree) in mutants.items():
            if test := self.killer(tests, file, name, tree):
                tests.insert(0, tests.pop(tests.index(test)))  # it may well kill the next one too
            else:
                yield key

    def faults(self, session, file, excused):
        mutants, cache = mutants_of(file), session.config.cache
        if self.again:
            chosen = {*cache.get(f"mutants/{file}", mutants), *excused}
            mutants = {key: mutant for key, mutant in mutants.items() if key in chosen}
        tests = [test for test in session.items if test.path in focus_of([file])]
        alive = list(self.survivors(file, mutants, tests))
        cache.set(f"mutants/{file}", alive)
        faults = [f"{file}.py:{mutants[k][0]} survives: {k}" for k in alive if k not in excused]
        print(
            f"{file}: {len(mutants)} made, {len(mutants) - len(alive)} killed, "
            f"{len(alive) - len(faults)} excused"
        )
        return faults + [f"{file}.py has a stale reason: {k}" for k in excused if k not in alive]

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            pytest.exit("the tests cannot be collected", 2)
        reasons = tomllib.loads(REASONS.read_text(encoding="utf-8"))
        if gone := reasons.keys() - set(FILES):
            pytest.exit(f"stale reasons for {', '.join(sorted(gone))}", 1)
        gc.freeze()
        for file in self.files:
            excused = [key for keys in reasons.get(file, {}).values() for key in keys]
            for fault in self.faults(session, file, excused):
                session.testsfailed += 1
                print(f"  {fault}")
            sys.stdout.flush()
        return True


def focus_of(files):
    return [TESTS / path for path, killed in FOCUS.items() if set(killed.split()) & set(files)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=lambda path: Path(path).stem, default=FILES)
    parser.add_argument("--again", action="store_true", help="only the last run's survivors")
    options = parser.parse_args()
    for file in options.files:
        if not focus_of([file]):
            parser.error(f"{file} is no kernel file, or FOCUS gives it no tests")
    for file in FILES:
        importlib.import_module(f"certify.kernel.{file}")
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-s", "--assert=plain", "-p", "no:terminal", f"--basetemp={folder}/tests"]
        paths = map(str, focus_of(options.files))
        status = pytest.main([*flags, *paths], plugins=[Runner(options.files, options.again)])
    print(f"{sum(os.times()[:4]):.0f} CPU seconds")
    return status


if __name__ == "__main__":
    sys.exit(main())
