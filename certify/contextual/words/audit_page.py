"""An audit as a page, with each seller's shortfall drawn against its allowance."""

import math
from fractions import Fraction

from certify.contextual.words import audit as words
from certify.formats.certificate import certificate_to_data, json_text
from certify.formats.csv_rows import Cell
from certify.kernel.markets.values import AuditCertificate, ExcessPoint
from certify.model.numbers import decimal_text
from certify.pages.page import Page, Plot, Section, Table, Tone
from certify.pages.plots import COLOURS, INK, drawing, labels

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
    shown = pulled[:_MOST_LINES]
    names = labels([trace.arm for trace in shown], 20)
    removed = {removal.arm: removal.round for removal in certificate.removed or ()}
    longest = 1.05 * max(trace.points[-1].pulls for trace in shown)
    with drawing() as figure:
        axes = figure.subplots()
        grid = [longest * (k / 200) ** 2 for k in range(201)]
        axes.plot(grid, list(map(allowance, grid)), "--", color=INK, label="allowance")
        for trace, name, colour in zip(shown, names, COLOURS, strict=False):
            pulls, values = [p.pulls for p in trace.points], list(map(_excess, trace.points))
            fate = f", must go in round {removed[trace.arm]:,}" if trace.arm in removed else ""
            axes.plot([0, *pulls], [0, *values], color=colour, label=name + fate)
            axes.plot(pulls[-1:], values[-1:], "X" if fate else "o", color=colour, markersize=8)
        axes.set(xlabel="the seller's pulls", ylabel="shortfall", xlim=(0, longest))
        figure.legend(loc="outside lower center", ncols=2)
    data: list[list[Cell]] = [["seller", "round", "pulls", "excess_at_least", "excess_at_most"]]
    data += ([t.arm, p.round, p.pulls, p.at_least, p.at_most] for t in pulled for p in t.points)
    some = f" The {len(shown)} nearest to it are drawn." if len(shown) < len(pulled) else ""
    return Plot(
        "excess",
        "Each seller against its allowance",
        "Proved",
        "A seller must go the first time its shortfall is above the allowance. The lines join "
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
        "growth of the radius": rules.radius_growth,
        "λ": rules.ridge,
        "σ": rules.sigma,
        "bound on ‖θ‖": rules.theta_norm,
        "tolerance": rules.tolerance,
    }
    rows += ((name, decimal_text(x, 17)) for name, x in declared.items() if x is not None)
    rows.append(("SHA-256 of the log", certificate.log.sha256))
    return Table(("Input", "Value"), rows, numeric=False)


def audit_page(certificate: AuditCertificate) -> Page:
    tone: Tone = "caution" if certificate.removed else "neutral"
    plot = _plot(certificate)
    return Page(
        "Audit of a platform's log",
        words.log_size(certificate.log),
        words.headline(certificate),
        "alarm" if certificate.platform and certificate.platform.first_breach else tone,
        [],
        [],
        [
            *([Section("Pull by pull", [plot])] if plot else []),
            words.LIMITS,
            Section("What was audited", [_inputs(certificate)]),
        ],
        json_text(certificate_to_data(certificate)),
        words.answers(certificate),
    )
