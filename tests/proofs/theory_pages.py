"""The parts of docs/ that are written from proofs/. Running this file rewrites them."""

import re
from itertools import groupby
from pathlib import Path

from proved import runs

DOCS = Path(__file__).parents[2] / "docs"
PAPER, KERNEL = "Optimism as a Vulnerability", "What the kernel relies on"
GENERATED = re.compile(r"(?<=<!-- from proofs/ -->\n).*?(?=<!-- end -->)", re.DOTALL)


def plain(words):
    return re.sub(r"([*|<])", r"\\\1", words)


def statements(outcomes):
    for source, group in groupby(outcomes, lambda outcome: outcome.source):
        is_explained_here = source in (PAPER, KERNEL)
        columns = ["Statement", "Status", *(["If", "Then"] if is_explained_here else ["Subject"])]
        yield from ["", f"### {source}", "", f"| {' | '.join(columns)} |"]
        yield "|---" * len(columns) + "|"
        for outcome in group:
            words = (
                [outcome.hypotheses, outcome.conclusion] if is_explained_here else [outcome.title]
            )
            yield f"| `{outcome.name}` | {outcome.status} | {' | '.join(map(plain, words))} |"
    yield from ["", "### Assumed", "", "| Cited, and not proved here | Used by |", "|---|---|"]
    for fact in sorted({fact for outcome in outcomes for fact in outcome.assumed}):
        yield f"| {fact} | {', '.join(f'`{o.name}`' for o in outcomes if fact in o.assumed)} |"


def errata(outcomes):
    for outcome in outcomes:
        if outcome.source == PAPER and outcome.errata:
            yield from ["", f"### `{outcome.name}`: {outcome.title}", ""]
            for erratum in outcome.errata:
                yield f"- **{erratum.fault.capitalize()}.** {plain(erratum.text)}"
            for step in outcome.steps:
                if step.kind == "example":
                    yield f"- **Example.** {plain(step.text)}."
            yield f"- **What holds, given:** {plain(outcome.hypotheses)}"
            yield f"  **Then:** {plain(outcome.conclusion)}"


PAGES = {"theory.md": statements, "errata.md": errata}


def up_to_date(page):
    lines = PAGES[page]([run.outcome for run in runs().values()])
    written = (DOCS / page).read_text(encoding="utf-8")
    text, places = GENERATED.subn(lambda _: "\n".join(lines) + "\n\n", written)
    assert places == 1
    return text


if __name__ == "__main__":
    for page in PAGES:
        (DOCS / page).write_text(up_to_date(page), encoding="utf-8")
