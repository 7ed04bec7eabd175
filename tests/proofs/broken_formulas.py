"""Small wrong versions of the functions in certify/formulas/."""

import ast
import inspect
import pkgutil
from contextlib import contextmanager
from copy import deepcopy
from importlib import import_module

import sympy

import certify.formulas
from certify.symbolic import REAL

FLIPPED = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}

FORMULAS = [
    function
    for found in pkgutil.iter_modules(certify.formulas.__path__, "certify.formulas.")
    for function in vars(import_module(found.name)).values()
    if inspect.isfunction(function) and function.__module__ == found.name
]


def _edits(node):
    """Each sets one field of the node."""
    if isinstance(node, ast.BinOp) and type(node.op) in FLIPPED:
        yield "op", FLIPPED[type(node.op)]()
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        yield "op", ast.UAdd()
    elif isinstance(node, ast.Constant) and type(node.value) is int:
        yield "value", node.value + 1
    elif isinstance(node, ast.Return) and not isinstance(node.value, ast.Tuple):
        for sign in (ast.Add, ast.Sub):
            yield "value", ast.BinOp(deepcopy(node.value), sign(), ast.Constant(1))


def mutants(formula):
    """The source of each version with one operator flipped, or one number or result off by one."""
    tree = ast.parse(inspect.getsource(formula))
    for place, node in enumerate(ast.walk(tree)):
        for field, value in _edits(node):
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
