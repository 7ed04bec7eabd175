"""The parts of the manual that are written from proofs/. Running this file rewrites them."""

import re
from collections import Counter
from itertools import groupby
from pathlib import Path
from textwrap import fill

from proved import runs

from certify.symbolic.axioms import AXIOMS
from certify.symbolic.words import MEANINGS

ROOT = Path(__file__).parents[2]
PAPER = "Optimism as a Vulnerability"
GENERATED = re.compile(r"(<!-- from proofs/ -->\n).*?(?=<!-- end -->)", re.DOTALL)


def plain(words):
    return re.sub(r"([*|<])", r"\\\1", words)


def counts(outcomes):
    yield from ["| Status | Statements | With no step in words | Means |", "|---|---|---|---|"]
    for status, meaning in MEANINGS.items():
        if these := [outcome for outcome in outcomes if outcome.status == status]:
            checked = sum(not outcome.in_words for outcome in these)
            yield f"| {status} | {len(these)} | {checked} | {meaning} |"


def headline(outcomes):
    counted = Counter(outcome.status for outcome in outcomes)
    listed = ", ".join(f"{counted[status]} {status}" for status in MEANINGS if counted[status])
    checked = sum(not outcome.in_words for outcome in outcomes)
    words = f"`certify prove` runs {len(outcomes)} [general statements](docs/theory.md): {listed}."
    yield fill(f"{words} {checked} of them have no step in words.", 100)


def names(outcomes):
    def listed(these):
        return ", ".join(f"`{outcome.name}`{'†' * bool(outcome.in_words)}" for outcome in these)

    for source, group in groupby(outcomes, lambda outcome: outcome.source):
        group = list(group)
        yield from [f"**{source}**", ""]
        for status in MEANINGS:
            if these := [outcome for outcome in group if outcome.status == status]:
                words = f"- {status.capitalize()}: {listed(these)}"
                yield fill(words, 100, subsequent_indent="  ", break_on_hyphens=False)
        yield ""


def axioms(outcomes):
    return [f"{number}. {axiom}" for number, axiom in enumerate(AXIOMS, 1)]


def errata(outcomes):
    told = set()
    for outcome in outcomes:
        if outcome.source == PAPER and outcome.errata:
            yield from [f"### `{outcome.name}`: {outcome.title}", ""]
            items = [(erratum.fault.capitalize(), erratum.text) for erratum in outcome.errata]
            items += [("Example", f"{s.text}.") for s in outcome.steps if s.kind == "example"]
            items = [item for item in items if item not in told]
            told |= {item for item in items if item[0] == "Example"}
            for label, words in [*items, ("What holds", outcome.summary)]:
                yield fill(f"- **{label}.** {plain(words)}", 100, subsequent_indent="  ")
            yield ""


PAGES = {
    "README.md": [headline],
    "docs/theory.md": [counts, names, axioms],
    "docs/errata.md": [errata],
}


def up_to_date(page):
    outcomes = [run.outcome for run in runs().values()]
    parts = ["\n".join(write(outcomes)).strip() for write in PAGES[page]]
    written = (ROOT / page).read_text(encoding="utf-8")
    text = GENERATED.sub(lambda found: f"{found[1]}\n{parts.pop(0)}\n\n", written)
    assert not parts
    return text


if __name__ == "__main__":
    for page in PAGES:
        (ROOT / page).write_text(up_to_date(page), encoding="utf-8")
