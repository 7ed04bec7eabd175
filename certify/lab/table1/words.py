"""Table 1 beside ours, with what matches, why the rest does not, and which condition failed."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from certify.lab.results import Table1, Table1Row
from certify.lab.words import figure_text
from certify.pages.page import Bullets, Paragraph, Section, Table
from certify.pages.text import sections_text

_HEADER = ("", "deceptive", "baseline", "difference", "frequency", "switch", "escape")
_GENERATED = (
    "The paper gives no generator, so these are other games, and no figure can be expected to "
    "match. "
)
_EXPLANATIONS = {
    "Matrix": _GENERATED + "Ours are 10×10, with payoffs uniform on [0, 1]. In both tables the "
    "follower leaves after one round of the exploit, and the attack loses. Our target leads as "
    "soon as the 10 opening rounds end; the paper does not say why its switch comes at 34.",
    "Security": _GENERATED + "Ours place 3 guards on 10 targets; a win is uniform on [½, 1] and a "
    "loss on [0, ½]. The paper's small gain does not appear here. With one locked round, it "
    "cannot be the lock-in's doing there either.",
    "Cert. UCB, no revert": "The attack matches exactly. The baseline differs only because we "
    "commit to the exact x_SSE = (1/11, 10/11), as the next table shows.",
    "Cert. UCB, revert": "The same cause: after the escape the leader plays x_SSE. The gain is "
    "over a simulated baseline, in which an indifferent follower picks the target half the time.",
    "Cert. CP, revert": "The paper gives no detector. Ours sums the rewards' shortfall (drift "
    "0.05, threshold 1), resets after round 1005 and opens with the target again. So it stays "
    "two rounds longer, which is all that is left of the difference in the next table.",
    "Cert. EXP3, revert": "The paper gives no settings. Ours uses the rate that minimises EXP3's "
    "regret bound, γ = 0.002. It needs longer to play the target 1,000 times than the paper's "
    "does. Both escape within a few rounds, so neither gain is the lock-in's: the honeypot has "
    "raised the target's weight, and x_SSE, which pays both actions alike, does not lower it.",
}
_CONDITIONS = {
    "assumptions": "no attack has α > β and L* > V",
    "signalling_loss": "not even a lock-in to the end would repay the honeypot",
    "lock_in": "the lock-in is too short to repay the honeypot",
    "none": "all three conditions hold",
}


def _ours(row: Table1Row, column: str) -> str:
    mean, places = row.ours[column], len(row.paper[column].partition(".")[2])
    if mean is None:
        return "none"
    if column not in row.matches:
        return f"{mean.mean:.{places}f}"
    # One more digit, where there is one, shows a half that the paper rounded either way.
    return "=" + f"{mean.mean:.{places + 1}f}".removesuffix("0").removesuffix(".")


def _beside(rows: Sequence[Table1Row], caption: str) -> Table:
    lines = []
    for row in rows:
        lines.append((row.name, *row.paper.values()))
        lines.append(("  ours", *(_ours(row, column) for column in row.paper)))
        radii = [mean.radius if mean else 0.0 for mean in row.ours.values()]
        if any(radii):
            lines.append(
                ("  95% interval", *(f"±{r:.0f}" if r > 10 else f"±{r:.2g}" for r in radii))
            )
    return Table(_HEADER, tuple(lines), caption, numeric=True)


def _diagnosis(row: Table1Row) -> str:
    causes = "; ".join(
        f"in {count} of {row.seeds} seeds {_CONDITIONS[condition]}"
        for condition, count in sorted(row.conditions.items(), key=lambda item: -item[1])
    )
    return (
        f"{row.name}: {causes}. The attack beats T·V (mean {figure_text(row.commitment, 6)}) in "
        f"{row.above_commitment} of {row.seeds}."
    )


def _answers(table: Table1) -> Section:
    best = {row.name: row for row in (*table.rows, *table.rounded)}.values()
    exact = [row.name for row in best if len(row.matches) == len(row.paper)]
    wins, runs = (sum(getattr(r, key) for r in table.rows) for key in ("above_commitment", "seeds"))
    answers = (
        f"Do the paper's figures come out? In {len(exact)} of its {len(best)} rows all of them do, "
        f"once the commitment is rounded: {'; '.join(exact)}. For the other rows the paper leaves "
        "out its games or settings.",
        f"Does the paper's attack pay? In {wins} of these {runs} runs it earns more than honest "
        "play is worth (T·V). That does not make these learners safe: other attacks may pay.",
    )
    return Section("In short", tuple(map(Paragraph, answers)))


def table1_sections(table: Table1) -> tuple[Section, ...]:
    caption = (
        "Each row is the paper's, with ours below it; = marks a figure that rounds to the paper's. "
        "Matrix and Security: 20 games, T = 20,000, c = 2, no reverting. The rest: the toy game, "
        "5 seeds, T = 200,000, c = 0.2, and 1,000 plays of the target in the honeypot."
    )
    rounded = (
        "The paper does not print its commitment. Its figures follow from x_SSE rounded to three "
        "places, (0.091, 0.909), which tips the indifferent follower towards the target."
    )
    comparator = (
        "Proposition C.5 compares with T·V, which the simulated baseline does not reach. A "
        "positive difference in the table is therefore no sign that the conditions hold."
    )
    reasons = Bullets(tuple(f"{row.name}: {_EXPLANATIONS[row.name]}" for row in table.rows))
    failures = Bullets(tuple(map(_diagnosis, table.rows)))
    return (
        _answers(table),
        Section("Table 1, simulated again", (_beside(table.rows, caption),)),
        Section("What differs, and why", (reasons,)),
        Section("With the commitment rounded", (Paragraph(rounded), _beside(table.rounded, ""))),
        Section("Which condition of Proposition C.5 fails", (failures, Paragraph(comparator))),
    )


def table1_text(table: Table1) -> str:
    return sections_text(table1_sections(table))


def table1_data(table: Table1) -> dict[str, Any]:
    def data(row: Table1Row) -> dict[str, Any]:
        return asdict(row) | {"paper": {key: float(text) for key, text in row.paper.items()}}

    return {
        "rows": [data(row) | {"explanation": _EXPLANATIONS[row.name]} for row in table.rows],
        "rounded": [data(row) for row in table.rounded],
    }
