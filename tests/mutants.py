"""Break the kernel in one small way at a time, and demand that a test notices.

    python tests/mutants.py [--again] [ucb ucb/ceiling interval ...]

The tests in tests/kernel/SUBJECT/ must kill the mutants of certify/kernel/SUBJECT/, and those at
the top of tests/kernel/ the mutants of the kernel's top files. Tests marked `spares_mutants` are
not run. A mutant that survives needs a reason in the mutants.toml beside those tests, and a reason
needs its survivor. That file has a table for each kernel file, in which each reason lists its
mutants as this program prints them. `--again` tries only the last run's survivors.

Each mutant lives in the memory of one forked process.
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
from functools import reduce
from itertools import chain, takewhile
from multiprocessing import RawValue
from operator import eq
from pathlib import Path
from types import CodeType

import pytest

TESTS = Path(__file__).resolve().parent
KERNEL = TESTS.parent / "certify" / "kernel"
FILES = sorted(
    path.relative_to(KERNEL).with_suffix("").as_posix() for path in KERNEL.rglob("[!_]*.py")
)
CPU_SECONDS = 2  # for one test; a mutant that takes longer is killed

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
least/most _lowest/_highest fewest/most min/max at_least/at_most"""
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


def module_name(file):
    return "certify.kernel." + file.replace("/", ".")


def place_of(file):
    """The folder of the file's tests, and its table in that folder's mutants.toml."""
    subject, _, rest = file.partition("/")
    return (TESTS / "kernel" / subject, rest) if rest else (TESTS / "kernel", file)


def tests_of(file):
    """The test files of its subject. Those that import it come first, as they kill soonest."""
    folder, table = place_of(file)
    paths = sorted(folder.glob("test_*.py") if table == file else folder.rglob("test_*.py"))
    return sorted(paths, key=lambda path: f"{module_name(file)} " not in path.read_text("utf-8"))


def reasons():
    """The mutants that are excused in each kernel file."""
    return {
        (path.parent / table).relative_to(TESTS / "kernel").as_posix(): [*chain(*keys.values())]
        for path in (TESTS / "kernel").rglob("mutants.toml")
        for table, keys in tomllib.loads(path.read_text("utf-8")).items()
    }


def install(file, name, tree):
    """Swap a function's code, or rebind a constant, so that every importer meets the mutant."""
    module = sys.modules[module_name(file)]
    *path, name = name.split(".")
    owner = reduce(getattr, path, module)
    target, code = vars(owner)[name], compile(ast.unparse(tree), "<mutant>", "exec")
    if isinstance(tree, ast.FunctionDef):
        function = inspect.unwrap(getattr(target, "fget", None) or getattr(target, "func", target))
        function.__code__ = next(
            c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == tree.name
        )
        return
    exec(code, vars(module), assigned := {})
    ours = [m for key, m in sys.modules.items() if key.startswith(("certify.kernel", "test_"))]
    for holder in [owner] if path else ours:
        if name in vars(holder) and vars(holder)[name] is target:
            setattr(holder, name, assigned[name])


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
        tests = [test for path in tests_of(file) for test in session.items if test.path == path]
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
        excused = reasons()
        if gone := excused.keys() - set(FILES):
            pytest.exit(f"stale reasons for {', '.join(sorted(gone))}", 1)
        gc.freeze()
        for file in self.files:
            for fault in self.faults(session, file, excused.get(file, [])):
                session.testsfailed += 1
                print(f"  {fault}")
            sys.stdout.flush()
        return True


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("places", nargs="*", help="folders or files in the kernel; default: all")
    parser.add_argument("--again", action="store_true", help="only the last run's survivors")
    options = parser.parse_args()
    files = [] if options.places else FILES
    for place in options.places:
        name = place.removeprefix("certify/kernel/").removesuffix(".py").rstrip("/")
        if not (found := [file for file in FILES if name in (file, file.partition("/")[0])]):
            parser.error(f"{place} is no file or folder of the kernel")
        files += found
    for file in files:
        if not tests_of(file):
            parser.error(f"{file} has no tests in {place_of(file)[0]}")
    for file in FILES:
        importlib.import_module(module_name(file))
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-s", "--assert=plain", "-p", "no:terminal", f"--basetemp={folder}/tests"]
        paths = sorted({str(path) for file in files for path in tests_of(file)})
        runner = Runner(files, options.again)
        status = pytest.main([*flags, "-m", "not spares_mutants", *paths], plugins=[runner])
    print(f"{sum(os.times()[:4]):.0f} CPU seconds")
    return status


if __name__ == "__main__":
    sys.exit(main())
