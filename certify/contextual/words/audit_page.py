"""An audit as a page, with each seller's excess drawn against its allowance."""

import math
from fractions import Fraction

from certify.contextual.words import audit as words
from certify.formats.certificate import certificate_to_data, json_text
from certify.formats.csv_rows import Cell
from certify.kernel.markets.values import AuditCertificate, ExcessPoint
from certify.model.numbers import decimal_text
from certify.pages.page import Page, Plot, Section, Table, Tile, Tone
from certify.pages.plots import COLOURS, INK, drawing, label

_MOST_LINES = len(COLOURS) - 1
_FARTHEST = 10**100  # a log's numbers can be too large for a float


def _excess(point: ExcessPoint) -> float:
    return float(min(max(point.at_least, Fraction(-_FARTHEST)), Fraction(_FARTHEST)))


def _plot(certificate: AuditCertificate) -> Plot | None:
    ln_horizon = math.log(certificate.rules.horizon)

    def allowance(pulls: float) -> float:
        return 2 * math.sqrt(pulls * ln_horizon)

    pulled = [trace for trace in certificate.traces or () if trace.points]
    if not pulled:
        return None
    pulled.sort(key=lambda trace: -_excess(trace.points[-1]) / allowance(trace.points[-1].pulls))
    shown, excess = pulled[:_MOST_LINES], words.EXCESS[certificate.rules.mechanism]
    removed = {removal.arm: removal.round for removal in certificate.removed or ()}
    longest = 1.05 * max(trace.points[-1].pulls for trace in shown)
    with drawing() as figure:
        axes = figure.subplots()
        grid = [longest * (k / 200) ** 2 for k in range(201)]
        axes.plot(grid, list(map(allowance, grid)), "--", color=INK, label="allowance 2√(n ln T)")
        for trace, colour in zip(shown, COLOURS, strict=False):
            pulls, values = [p.pulls for p in trace.points], list(map(_excess, trace.points))
            fate = f", removed in round {removed[trace.arm]:,}" if trace.arm in removed else ""
            axes.plot([0, *pulls], [0, *values], color=colour, label=label(trace.arm, 20) + fate)
            axes.plot(pulls[-1:], values[-1:], "X" if fate else "o", color=colour, markersize=8)
        axes.set(xlabel="the seller's pulls, n", ylabel=f"excess {excess}", xlim=(0, longest))
        figure.legend(loc="outside lower center", ncols=2)
    data: list[list[Cell]] = [["seller", "round", "pulls", "excess_at_least", "excess_at_most"]]
    data += ([t.arm, p.round, p.pulls, p.at_least, p.at_most] for t in pulled for p in t.points)
    some = f" The {len(shown)} nearest to it are drawn." if len(shown) < len(pulled) else ""
    return Plot(
        "excess",
        "Each seller against the trigger",
        "Proved",
        "A seller is removed the first time its excess is above the allowance. The lines join "
        f"evenly spaced pulls; the test itself is made at every pull.{some}",
        figure,
        data,
    )


def _inputs(certificate: AuditCertificate) -> Table:
    rules = certificate.rules
    rows = [("mechanism", words.MECHANISMS[rules.mechanism]), ("horizon", f"{rules.horizon:,}")]
    if rules.theta:
        rows.append(("θ", words.theta_text(rules.theta)))
    declared = {
        "radius": rules.radius,
        "σ": rules.sigma,
        "bound on ‖θ‖": rules.theta_norm,
        "tolerance": rules.tolerance,
    }
    rows += ((name, decimal_text(x, 17)) for name, x in declared.items() if x is not None)
    rows.append(("SHA-256 of the log", certificate.log.sha256))
    return Table(("Input", "Value"), rows, numeric=False)


def audit_page(certificate: AuditCertificate) -> Page:
    tiles, summary = [], []
    tone: Tone = "caution" if certificate.removed else "neutral"
    if certificate.removed is not None:
        tiles.append(Tile("Sellers to remove", f"{len(certificate.removed):,}"))
    if certificate.platform:
        breach = certificate.platform.first_breach
        tone = "alarm" if breach else tone
        summary.append(words.conduct_text(breach, certificate.rules))
        tiles.append(
            Tile("First breach of the rule", f"round {breach.round:,}" if breach else "none")
        )
    if certificate.false_removal:
        chance = words.chance_text(certificate.false_removal.any_arm)
        tiles.append(Tile("Chance of a false removal", f"≤ {chance}", "for the declared noise"))
    plot = _plot(certificate)
    return Page(
        "Audit of a grim trigger",
        f"{words.rules_text(certificate.rules)}; {words.log_size(certificate.log)}",
        words.headline(certificate.removed),
        tone,
        summary,
        tiles,
        [
            *([Section("The trigger", [plot])] if plot else []),
            *words.audit_sections(certificate),
            Section("What was audited", [_inputs(certificate)]),
        ],
        json_text(certificate_to_data(certificate)),
    )
