"""The values along one axis of a sweep: `0.1,0.2,0.5`, `0.1..0.5:9` or `1e3..1e6:4:log`."""

import re
from decimal import Context, Decimal, localcontext
from fractions import Fraction

from certify.formats.numbers import quoted
from certify.formats.tree import Node, Source, tree_of
from certify.model import job_limits
from certify.model.numbers import exact_text, to_decimal

_RANGE = re.compile(r"([^:]+?)\.\.([^:]+):([^:]+)(:\s*log\s*)?", re.IGNORECASE)
_LOG_DIGITS = 4


def _geometric(start: Fraction, stop: Fraction, steps: int) -> list[Fraction]:
    with localcontext(Context(prec=30)):
        first, ratio = to_decimal(start, 30), to_decimal(stop / start, 30) ** (Decimal(1) / steps)
        inner = [Fraction(first * ratio**step) for step in range(1, steps)]
    return [start, *(Fraction(to_decimal(value, _LOG_DIGITS)) for value in inner), stop]


def _expanded(node: Node, whole: bool) -> list[Node]:
    text = node.text().strip()
    if ".." not in text and ":" not in text:
        return [node]
    match = _RANGE.fullmatch(text)
    if not match:
        node.fail(f"{quoted(text)} is no range; write FROM..TO:POINTS, as in 0.1..0.5:9")
    start, stop = (Node(end, node.source).number() for end in match.group(1, 2))
    steps = Node(match[3], node.source).number() - 1
    if steps.denominator != 1 or not 0 < steps < job_limits.SWEEP_POINTS:
        node.fail(f"a range ends with its number of points, from 2 to {job_limits.SWEEP_POINTS:,}")
    if not match[4]:
        values = [start + (stop - start) * step / steps for step in range(int(steps) + 1)]
    elif min(start, stop) > 0:
        values = _geometric(start, stop, int(steps))
    else:
        node.fail("both ends of a log range must be above 0")
    return [Node(exact_text(round(value) if whole else value), node.source) for value in values]


def axis_values(name: str, given: object, *, whole: bool = False) -> list[Node]:
    """From text or a sequence. With `whole`, a range's points are rounded to whole numbers."""
    source = Source(name)
    if isinstance(given, str):
        given = re.split("[,;]", given.strip().removeprefix("[").removesuffix("]"))
        given = [part for part in given if part.strip()]
    tree = tree_of(
        list(given[: job_limits.SWEEP_POINTS + 1]) if type(given) is range else given, source
    )
    values: list[Node] = []
    for item in tree.items() if tree.form == "list" else [tree]:
        if re.fullmatch(r"00[0-9]", item.text()):
            item.fail("a comma separates two values; write ten thousand as 10000 or 1e4")
        values += _expanded(item, whole)
        if len(values) > job_limits.SWEEP_POINTS:
            tree.fail(f"a sweep has at most {job_limits.SWEEP_POINTS:,} points")
    if not values:
        tree.fail("has no values; write some, as in 0.1,0.2 or 0.1..0.5:9")
    return values
