"""The parts of the manual that are written from proofs/. Running this file rewrites them."""

import re
from pathlib import Path
from textwrap import fill

from proved import runs

from certify.symbolic.axioms import AXIOMS
from certify.symbolic.words import MEANINGS

ROOT = Path(__file__).parents[2]
PAPER = "Optimism as a Vulnerability"
GENERATED = re.compile(r"(?<=<!-- from proofs/ -->\n).*?(?=<!-- end -->)", re.DOTALL)


def plain(words):
    return re.sub(r"([*|<])", r"\\\1", words)


def counts(outcomes):
    yield from ["| Status | Statements | With no step in words | Means |", "|---|---|---|---|"]
    for status, meaning in MEANINGS.items():
        if these := [outcome for outcome in outcomes if outcome.status == status]:
            checked = sum(not outcome.in_words for outcome in these)
            yield f"| {status} | {len(these)} | {checked} | {meaning} |"


def axioms(outcomes):
    return [f"{number}. {axiom}" for number, axiom in enumerate(AXIOMS, 1)]


def errata(outcomes):
    for outcome in outcomes:
        if outcome.source == PAPER and outcome.errata:
            yield from [f"### `{outcome.name}`: {outcome.title}", ""]
            items = [(erratum.fault.capitalize(), erratum.text) for erratum in outcome.errata]
            items += [("Example", f"{s.text}.") for s in outcome.steps if s.kind == "example"]
            for label, words in [*items, ("What holds", outcome.summary or outcome.conclusion)]:
                yield fill(f"- **{label}.** {plain(words)}", 100, subsequent_indent="  ")
            yield ""


PAGES = {"docs/theory.md": [counts, axioms], "docs/errata.md": [errata]}


def up_to_date(page):
    outcomes = [run.outcome for run in runs().values()]
    parts = ["\n".join(write(outcomes)).strip() for write in PAGES[page]]
    written = (ROOT / page).read_text(encoding="utf-8")
    text = GENERATED.sub(lambda _: f"\n{parts.pop(0)}\n\n", written)
    assert not parts
    return text


if __name__ == "__main__":
    for page in PAGES:
        (ROOT / page).write_text(up_to_date(page), encoding="utf-8")
