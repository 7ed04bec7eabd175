"""A simulated market, for the terminal."""

from certify.contextual.results import Estimate, MarketSimulation, SellerOutcome
from certify.pages.page import Block, Paragraph, Section, Table
from certify.pages.text import sections_text

LEARNERS = {
    "uniform": "uniform",
    "greedy": "greedy",
    "linucb": "LinUCB",
    "ggtm": "GGTM",
    "optgtm": "OptGTM",
    "mechanism3": "Mechanism 3",
}


def interval_text(estimate: Estimate, sign: str = "") -> str:
    """The mean, and half of its 95% interval unless every run gave the same."""
    reach = 0.0 if estimate.high is None else estimate.high - estimate.mean
    size = max(abs(estimate.mean), reach)
    places = 0 if size >= 100 else 1 if size >= 1 else 3
    mean, half = f"{estimate.mean:{sign}z,.{places}f}", f"{reach:,.{places}f}"
    if round(reach, places):
        return f"{mean} ± {half}"
    return "0" if not size else mean.rstrip("0").rstrip(".") if places else mean


def removal_text(seller: SellerOutcome, runs: int) -> str:
    if seller.mean_removal_round is None:
        return "never"
    round_ = f"round {seller.mean_removal_round:,.0f}"
    return round_ if runs == 1 else f"{seller.removals} of {runs}, {round_}"


def market_text(result: MarketSimulation) -> str:
    runs, sellers = len(result.runs), result.sellers
    radius = "" if result.radius is None else f" with radius {result.radius:.6g}"
    epochs = len(result.regret_by_epoch) - 1
    summary: list[Block] = [
        Paragraph(
            f"Regret {interval_text(result.regret)}, against "
            f"{interval_text(result.regret_if_truthful)} if every seller were truthful. That is "
            "the reward that the platform loses against always pulling the truly best seller."
            + (f" All figures are after {epochs} epochs of gradient ascent." if epochs else "")
        ),
        Table(
            ("seller", "strategy", "pulls", "manipulation", "removed"),
            [
                (
                    s.name,
                    s.strategy,
                    interval_text(s.pulls),
                    interval_text(s.manipulation),
                    removal_text(s, runs),
                )
                for s in sellers
            ],
            "Manipulation sums the reports' distances from the truth. Simulated, not proved."
            + (f" Means of {runs:,} seeds, with 95% intervals." if runs > 1 else ""),
        ),
    ]
    gains = Table(
        ("seller", "its strategy", *sellers[0].deviations),
        [
            (s.name, *(interval_text(gain, "+") for gain in (s.gain, *s.deviations.values())))
            for s in sellers
        ],
        "The other sellers, the users and the noise stay the same. Another lie may gain more.",
    )
    title = f"{LEARNERS[result.learner]}{radius}, {result.horizon:,} rounds"
    return sections_text(
        [
            Section(f"{result.name}: {title}" if result.name else title, summary),
            Section("Does lying pay? Pulls that a seller gains over telling the truth", [gains]),
        ]
    )
