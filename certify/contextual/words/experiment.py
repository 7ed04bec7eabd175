"""Section 6's experiment as tables, for the terminal and for its page."""

from collections import Counter

from certify.contextual.results import Course, Experiment, Setting
from certify.contextual.words.market import LEARNERS, interval_text, removal_text
from certify.pages.page import Paragraph, Section, Table
from certify.pages.text import sections_text
from certify.pages.words import counted

TITLE = "Strategic Linear Contextual Bandits, Section 6"


def method(experiment: Experiment) -> str:
    epochs = len(experiment.settings[0].linucb.epochs) - 1
    return (
        f"Simulated, not proved: {counted(experiment.runs, 'run')}, each of "
        f"{counted(epochs, 'epoch')} of {experiment.horizon:,} rounds after a truthful epoch 0. "
        "± is half of a 95% interval."
    )


def removals(experiment: Experiment) -> int:
    return sum(epoch.removals for setting in experiment.settings for epoch in setting.optgtm.epochs)


def _ends(course: Course) -> str:
    return " → ".join(interval_text(course.epochs[epoch].regret) for epoch in (0, -1))


def overview(experiment: Experiment) -> list[Section]:
    settings = experiment.settings
    regrets = Table(
        ("setting", "LinUCB", "OptGTM", "uniform"),
        [(s.name, _ends(s.linucb), _ends(s.optgtm), interval_text(s.uniform)) for s in settings],
    )
    named = " ".join(f"The setting “{s.name}” has {s.description}." for s in settings)
    claims = Table(
        ("the paper's claim", *(setting.name for setting in settings)),
        [
            (row[0].claim, *(finding.standing for finding in row))
            for row in zip(*(setting.findings for setting in settings), strict=True)
        ],
        "A claim holds or fails when the 95% interval of its test, paired by run, is on one side.",
    )
    return [
        Section("Regret in the first and the last epoch", [regrets, Paragraph(named)]),
        Section("The paper's claims", [claims]),
    ]


def headline(experiment: Experiment) -> str:
    standings = Counter(finding.standing for finding in experiment.settings[0].findings)
    return (
        f"Of the paper's {standings.total()} claims about this experiment, our runs support "
        f"{standings['holds']}, contradict {standings['fails']} and leave {standings['open']} open."
    )


def answers(experiment: Experiment) -> list[Section]:
    paper, fired = experiment.settings[0], removals(experiment)
    shared, separate = (
        " to ".join(interval_text(course.epochs[epoch].regret) for epoch in (0, -1))
        for course in (paper.linucb, paper.optgtm)
    )
    caught = (
        f"In the paper's market, OptGTM removed a seller {fired:,} times in all runs."
        if fired
        else "Not in the paper's market, where OptGTM's trigger never fired: a seller's rewards "
        "stay linear in what it lists, so its own estimate absorbs the lie."
    )
    texts = {
        "What do lying sellers cost a platform?": "Sellers learn, epoch by epoch, what to list "
        "about themselves. The cost is the regret: the reward lost against always pulling the "
        f"truly best seller. From the truthful epoch to the last, it goes from {shared} for "
        f"LinUCB, which has one estimate for all sellers, and from {separate} for OptGTM, which "
        f"has one for each. Pulling at random loses {interval_text(paper.uniform)}.",
        "Are liars removed?": f"{caught} A second market, below, is built to test removal.",
        "How sure is this?": method(experiment),
    }
    return [Section(question, [Paragraph(text)]) for question, text in texts.items()]


def epoch_table(setting: Setting) -> Table:
    courses = setting.linucb, setting.optgtm
    return Table(
        ("epoch", "LinUCB regret", "OptGTM regret", "LinUCB manipulation", "OptGTM manipulation"),
        [
            (
                str(number),
                *(interval_text(epoch.regret) for epoch in pair),
                *(interval_text(epoch.manipulation) for epoch in pair),
            )
            for number, pair in enumerate(zip(*(c.epochs for c in courses), strict=True))
        ],
        "Manipulation is the distance of the reports from the truth, summed over an epoch.",
    )


def pulls_table(course: Course) -> Table:
    return Table(
        ("epoch", *(f"seller {i + 1}" for i in range(len(course.epochs[0].pulls)))),
        [(str(n), *map(interval_text, epoch.pulls)) for n, epoch in enumerate(course.epochs)],
        f"Pulls under {LEARNERS[course.learner]}.",
    )


def trigger_section(experiment: Experiment) -> Section:
    table = Table(
        (
            "learner",
            "regret",
            "if truthful",
            "switcher's gain",
            "switcher removed",
            "steady removed",
        ),
        [
            (
                LEARNERS[market.learner],
                interval_text(market.regret),
                interval_text(market.regret_if_truthful),
                interval_text(market.sellers[1].gain, "+"),
                *(removal_text(seller, experiment.runs) for seller in market.sellers[::-1]),
            )
            for market in experiment.trigger_market
        ],
    )
    story = Paragraph(
        "Not in the paper. One seller stops delivering after round 3,000 of 10,000, but keeps its "
        "listing; the other is steady and truthful. Greedy and GGTM know θ."
    )
    return Section("A second market, which tests removal", [story, table])


def experiment_text(experiment: Experiment) -> str:
    paper = experiment.settings[0]
    tables = [epoch_table(paper), pulls_table(paper.linucb), pulls_table(paper.optgtm)]
    others = Paragraph("-o FILE.html or --json has every setting; the page also has the plots.")
    sections = [
        *answers(experiment),
        *overview(experiment),
        trigger_section(experiment),
        Section(f"Each epoch, in the setting “{paper.name}”", [*tables, others]),
    ]
    return f"{TITLE}\n{headline(experiment)}\n\n{sections_text(sections)}"
