"""Section 6's experiment as a page, with the paper's Figures 1 to 3 drawn from our runs."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from certify.contextual.results import Estimate, Experiment, Setting
from certify.contextual.words import experiment as tables
from certify.contextual.words.market import LEARNERS
from certify.formats.csv_rows import Cell
from certify.pages.page import Block, Bullets, Page, Plot, Section
from certify.pages.plots import BLUE, COLOURS, GREY, RED, drawing


class _Line(NamedTuple):
    name: str
    colour: str
    xs: Sequence[int]
    ys: Sequence[Estimate]


def _plot(
    name: str, title: str, across: str, panels: dict[str, list[_Line]], one_scale: bool = True
) -> Plot:
    data: list[list[Cell]] = [["panel", "line", across, "mean", "low", "high"]]
    with drawing(7.0, 3.2) as figure:
        (row,) = figure.subplots(1, len(panels), sharey=one_scale, squeeze=False)
        for axes, (panel, lines) in zip(row, panels.items(), strict=True):
            for line in lines:
                axes.plot(line.xs, [y.mean for y in line.ys], color=line.colour, label=line.name)
                lows = [y.mean if y.low is None else y.low for y in line.ys]
                highs = [y.mean if y.high is None else y.high for y in line.ys]
                axes.fill_between(line.xs, lows, highs, color=line.colour, alpha=0.2, linewidth=0)
                points = zip(line.xs, line.ys, strict=True)
                data += ([panel, line.name, x, y.mean, y.low, y.high] for x, y in points)
            axes.set(title=panel, xlabel=across)
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        for axes in row:
            axes.set_ylim(bottom=0)
        figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return Plot(name, title, "Simulated", "Means of the runs, with 95% intervals.", figure, data)


def _plots(setting: Setting) -> list[Plot]:
    courses = [
        (LEARNERS[c.learner], colour, c)
        for colour, c in ((RED, setting.linucb), (BLUE, setting.optgtm))
    ]
    epochs = range(len(setting.linucb.epochs))
    by_epoch = {
        "Regret": [
            *(_Line(n, colour, epochs, [e.regret for e in c.epochs]) for n, colour, c in courses),
            _Line("uniform", GREY, epochs, [setting.uniform] * len(epochs)),
        ],
        "Manipulation": [
            _Line(n, colour, epochs, [e.manipulation for e in c.epochs]) for n, colour, c in courses
        ],
    }
    by_round = {
        "Epoch 0": [_Line(n, colour, c.rounds, c.first_epoch) for n, colour, c in courses],
        f"Epoch {epochs[-1]}": [
            _Line(n, colour, c.rounds, c.last_epoch) for n, colour, c in courses
        ],
    }
    pulls = {
        name: [
            _Line(f"seller {i + 1}", COLOURS[i], epochs, [e.pulls[i] for e in course.epochs])
            for i in range(len(course.epochs[0].pulls))
        ]
        for name, _, course in courses
    }
    return [
        _plot(f"{setting.name}-epochs", "Regret and manipulation", "epoch", by_epoch, False),
        _plot(f"{setting.name}-rounds", "Regret within an epoch", "round", by_round),
        _plot(f"{setting.name}-pulls", "Each seller's pulls", "epoch", pulls),
    ]


def _setting_section(setting: Setting) -> Section:
    blocks: list[Block] = [*_plots(setting), tables.epoch_table(setting)]
    blocks += map(tables.pulls_table, (setting.linucb, setting.optgtm))
    return Section(f"The setting “{setting.name}”", blocks)


def experiment_page(experiment: Experiment) -> Page:
    paper = experiment.settings[0]
    tests = Bullets([f"{finding.claim}: {finding.test}." for finding in paper.findings])
    return Page(
        "Strategic linear contextual bandits",
        "Section 6 of Kleine Buening et al., NeurIPS 2024",
        tables.headline(experiment),
        "neutral",
        [],
        [],
        [
            *tables.overview(experiment),
            Section("How each claim is tested", [tests]),
            tables.trigger_section(experiment),
            *map(_setting_section, experiment.settings),
        ],
        "",
        tables.answers(experiment),
    )
