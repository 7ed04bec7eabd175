"""The outcome of `certify prove`, as text."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from textwrap import fill

from certify.symbolic.run import is_file
from certify.symbolic.statement import Outcome
from certify.symbolic.steps import SYMBOLIC, Step

_WIDTH = 100
MEANINGS = {
    "proved": "z3 derived the conclusion from the hypotheses, with no step in words",
    "argued": "its checked steps hold, but it also rests on words or on a cited result",
    "corrected": "false or vacuous as printed; a version that holds is given",
    "extended": "true but narrow as printed; a wider version is given",
    "checked on cases": "computed exactly on stated cases, and not in general",
    "assumed": "cited or argued in words, and not machine-checked",
    "failed": "a step did not go through",
}


def _wrapped(text: str, first: str = "", rest: str | None = None) -> str:
    indent = " " * len(first) if rest is None else rest
    return fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False
    )


def _listed(heading: str, lines: Iterable[str]) -> list[str]:
    items = [_wrapped(line, "  ", "      ") for line in lines]
    return [heading, *items] if items else []


def _users(outcomes: Sequence[Outcome], of: Callable[[Outcome], Iterable[str]]) -> Iterator[str]:
    for item in dict.fromkeys(item for outcome in outcomes for item in of(outcome)):
        yield f"{item} (in {', '.join(o.name for o in outcomes if item in of(o))})"


def _own_words(outcome: Outcome) -> list[str]:
    cited = tuple(f"{name}:" for name in outcome.assumed)
    return [words for words in outcome.in_words if not words.startswith(cited)]


def table_text(outcomes: Sequence[Outcome]) -> str:
    names = max(len(name) for name in ("Statement", *(o.name for o in outcomes)))
    statuses = max(len(status) for status in ("Status", *(o.status for o in outcomes)))

    def row(name: str, status: str, checked: object, in_words: object, subject: str) -> str:
        return f"{name:{names}}  {status:{statuses}}  {checked:>7}  {in_words:>8}  {subject}"

    lines = [row("Statement", "Status", "Checked", "In words", "Subject")]
    for source, group in groupby(outcomes, lambda outcome: outcome.source):
        lines += ["", f"{source}:"]
        for o in group:
            checked = sum(s.kind in {*SYMBOLIC, "example", "exhaustive search"} for s in o.steps)
            subject = o.title + (f" [Coq: {o.coq}]" if o.coq else "")
            lines.append(row(o.name, o.status, checked, len(o.in_words), subject))

    lines += _listed("\nAssumed, and not proved here:", _users(outcomes, lambda o: o.assumed))
    lines += _listed("\nIn words, and not machine-checked:", _users(outcomes, _own_words))
    lines += _listed("\nFailed:", (f"{o.name}: {o.failure}" for o in outcomes if o.failure))
    counts = Counter[str](outcome.status for outcome in outcomes)
    lines.append("")
    lines += [f"{counts[key]:3} {key}: {means}" for key, means in MEANINGS.items() if counts[key]]
    lines += [
        "",
        '"Checked" counts the steps that the machine checked. "In words" counts the other steps',
        "and the cited results, also those of the lemmas used.",
    ]
    return "\n".join(lines)


def _step_lines(step: Step) -> Iterator[str]:
    indent = "  " * step.depth
    label = "" if step.kind == "part" else f"[{step.kind}] "
    yield _wrapped(step.text, indent + label, indent + "  ")
    is_list = step.kind == "given" and sum(map(len, step.formulas)) < _WIDTH
    for formula in filter(None, [",  ".join(step.formulas)] if is_list else step.formulas):
        yield _wrapped(formula, indent + "    ", indent + "        ")


def steps_text(outcome: Outcome) -> str:
    lines = [f"{outcome.name}: {outcome.title} ({outcome.source})"]
    lines.append(f"Status: {outcome.status} ({MEANINGS[outcome.status]})")
    lines += _listed("Not machine-checked:", outcome.in_words)
    if not outcome.in_words and not outcome.failure:
        lines.append("No step is in words.")
    lines += [f"Coq theorem: {outcome.coq}", ""] if outcome.coq else [""]
    for erratum in outcome.errata:
        lines.append(_wrapped(erratum.text, f"{erratum.fault.capitalize()} as printed: ", "  "))
    lines += [_wrapped(outcome.summary, "In short: ", "  ")] if outcome.summary else []
    lines += _listed("Hypotheses:", outcome.hypotheses.splitlines())
    lines += [*_listed("Conclusion:", outcome.conclusion.splitlines()), ""]
    lines += [line for step in outcome.steps for line in _step_lines(step)]
    if outcome.failure:
        lines.append(_wrapped(outcome.failure, "[failed] ", "  "))
    return "\n".join(lines)


def outcomes_text(outcomes: Sequence[Outcome], name: str | None) -> str:
    """The table of all statements, the steps of the one named, or both for a user's file."""
    if name is None:
        return table_text(outcomes) + " `certify prove STATEMENT` shows every step."
    steps = [steps_text(outcome) for outcome in outcomes]
    return "\n\n".join([*steps, table_text(outcomes)] if is_file(name) else steps)
