"""The monitor's findings as a page, with each arm's rate drawn over time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from certify.formats.certificate import certificate_to_data, json_text
from certify.formats.csv_rows import Cell
from certify.logs import words
from certify.logs.findings import Findings
from certify.logs.settings import number_text
from certify.pages.page import Block, Claim, Page, Paragraph, Plot, Section, Table, Tone
from certify.pages.plots import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    SKY,
    drawing,
    labels,
    round_ticks,
)
from certify.pages.words import counted

_COLOURS = (RED, BLUE, GREEN, ORANGE, PURPLE, SKY)  # red is kept for an alarm
_MOST_CLAIMS = 20


def _plot(findings: Findings) -> Plot:
    certificate, columns = findings.certificate, findings.certificate.log.columns
    alarms = {alarm.arm: alarm for alarm in certificate.alarms}

    def across(moments: Sequence[float]) -> Any:
        if findings.has_dates:
            return np.array(moments).astype("datetime64[us]")
        return np.array(moments) + (columns.time is None)

    colours = _COLOURS if alarms else _COLOURS[1:]
    named, others = findings.rates[: len(colours)], findings.rates[len(colours) :]
    with drawing() as figure:
        axes = figure.subplots()
        for rates, colour, name in zip(
            named, colours, labels([r.arm for r in named]), strict=False
        ):
            alarm = alarms.get(rates.arm)
            name += " (alarm)" * bool(alarm)
            axes.plot(across(rates.moments), rates.rates, ".-", color=colour, label=name, zorder=3)
            if alarm:
                ends = across([findings.moments[row] for row in (alarm.later.first_row, alarm.row)])
                axes.axvspan(ends[0], ends[1], color=colour, alpha=0.15, linewidth=0)
                axes.axvline(ends[1], color=colour, linestyle="--", linewidth=1)
        for index, rates in enumerate(others):
            name = "other arms" if index == 0 else "_"
            axes.plot(across(rates.moments), rates.rates, color=GREY, lw=0.6, alpha=0.5, label=name)
        if findings.has_dates:
            locator: Any = AutoDateLocator(minticks=2, maxticks=5)  # type: ignore[no-untyped-call]
            axes.xaxis.set_major_locator(locator)
            axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
        else:
            round_ticks(axes.xaxis, 5)
        time, reward = labels([columns.time or "row", columns.reward])
        axes.set(xlabel=time, ylabel=f"average {reward}")
        figure.legend(loc="outside lower center", ncols=2)
    data: list[list[Cell]] = [["arm", "time", "average_reward"]]
    for rates in findings.rates:
        times = across(rates.moments).astype(str if findings.has_dates else float).tolist()
        data += ([rates.arm, time, rate] for time, rate in zip(times, rates.rates, strict=True))
    caption = "Each point averages an equal run of one arm's pulls."
    if alarms:
        caption += " A shaded band holds the rows that prove a fall, and ends at the alarm."
    if len(findings.rates) < findings.arms:
        caption += f" {len(findings.rates)} of the {findings.arms:,} arms are drawn."
    return Plot("rates", "Each arm's average reward", "Observed", caption, figure, data)


def _proofs(findings: Findings) -> list[Block]:
    certificate = findings.certificate
    standing = f"Proved with probability at least {number_text(1 - certificate.delta)}"
    claims: list[Block] = [
        Claim(
            f"Arm {alarm.arm}",
            standing,
            words.claim_text(alarm),
            [
                (
                    name,
                    f"{words.about(window.average, 4)} over {counted(window.pulls, 'pull')}",
                )
                for name, window in (
                    ("Earlier average", alarm.earlier),
                    ("Later average", alarm.later),
                )
            ],
        )
        for alarm in certificate.alarms[:_MOST_CLAIMS]
    ]
    meaning = "A mean is what the pulls were expected to pay. An average is what they did pay."
    return [*claims, Paragraph(meaning, aside=True)]


def monitor_page(findings: Findings) -> Page:
    certificate = findings.certificate
    tone: Tone = "alarm" if findings.is_alarming else "caution"
    arms = Table(
        ("arm", "pulls", "average reward"),
        [(rates.arm, f"{rates.pulls:,}", words.about(rates.average)) for rates in findings.rates],
    )
    reading = words.reading_section(findings)
    return Page(
        "Did an arm turn?",
        (f"{findings.path.name}: " if findings.path else "") + words.size_text(findings),
        words.headline(findings),
        tone,
        [],
        [],
        [
            Section("Over time", [_plot(findings)]),
            *([Section("What is proved", _proofs(findings))] if certificate.alarms else []),
            Section(reading.title, [*reading.blocks, arms]),
        ],
        json_text(certificate_to_data(certificate)),
        words.answers(findings, on_page=True),
    )
