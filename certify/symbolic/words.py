"""The outcome of `certify prove`, as text."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from textwrap import fill

from certify.symbolic.statement import Outcome
from certify.symbolic.steps import SYMBOLIC

_WIDTH = 100
_MEANINGS = {
    "proved": "its steps hold for all values of the parameters",
    "corrected": "false or vacuous as printed; a version that holds is proved",
    "extended": "true but narrow as printed; a wider version is proved",
    "checked on cases": "computed exactly on stated cases, and not in general",
    "assumed": "cited or argued in words, and not machine-checked",
    "failed": "a step did not go through",
}


def _wrapped(text: str, first: str = "", rest: str | None = None) -> str:
    indent = " " * len(first) if rest is None else rest
    return fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False
    )


def table_text(outcomes: Sequence[Outcome]) -> str:
    names, statuses = max(len(o.name) for o in outcomes), max(map(len, _MEANINGS))

    def row(name: str, status: str, checked: object, in_words: object, subject: str) -> str:
        return f"{name:{names}}  {status:{statuses}}  {checked:>7}  {in_words:>8}  {subject}"

    lines = [row("Statement", "Status", "Checked", "In words", "Subject")]
    for source, group in groupby(outcomes, lambda outcome: outcome.source):
        lines += ["", f"{source}:"]
        for outcome in group:
            kinds = [step.kind for step in outcome.steps]
            checked = sum(kind in {*SYMBOLIC, "example", "exhaustive search"} for kind in kinds)
            in_words = kinds.count("not machine-checked")
            lines.append(row(outcome.name, outcome.status, checked, in_words, outcome.title))

    cited = sorted({fact for outcome in outcomes for fact in outcome.assumed})
    if cited:
        lines += ["", "Assumed, and not proved here:"]
    for fact in cited:
        users = ", ".join(outcome.name for outcome in outcomes if fact in outcome.assumed)
        lines.append(_wrapped(f"{fact} (in {users})", "  ", "      "))
    counts = Counter[str](outcome.status for outcome in outcomes)
    lines.append("")
    lines += [f"{counts[key]:3} {key}: {means}" for key, means in _MEANINGS.items() if counts[key]]
    lines += [
        "",
        '"Checked" counts the steps that the machine checked. "In words" counts those that join',
        "them and are not machine-checked. `certify prove STATEMENT` shows every step.",
    ]
    return "\n".join(lines)


def steps_text(outcome: Outcome) -> str:
    lines = [f"{outcome.name}: {outcome.title} ({outcome.source})"]
    lines += [f"Status: {outcome.status} ({_MEANINGS[outcome.status]})", ""]
    for erratum in outcome.errata:
        lines.append(_wrapped(erratum.text, f"{erratum.fault.capitalize()} as printed: ", "  "))
    lines.append(_wrapped(outcome.hypotheses, "Hypotheses: ", "  "))
    lines += [_wrapped(outcome.conclusion, "Conclusion: ", "  "), ""]
    for step in outcome.steps:
        indent = "  " * step.depth
        label = "" if step.kind == "part" else f"[{step.kind}] "
        lines.append(_wrapped(step.text, indent + label, indent + "  "))
        is_list = step.kind == "given" and sum(map(len, step.formulas)) < _WIDTH
        for formula in [",  ".join(step.formulas)] if is_list else step.formulas:
            lines += [_wrapped(formula, indent + "    ", indent + "        ")] if formula else []
    if outcome.failure:
        lines.append(_wrapped(outcome.failure, "[failed] ", "  "))
    return "\n".join(lines)
