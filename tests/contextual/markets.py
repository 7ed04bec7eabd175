"""Markets and logs from plain values, for the tests of the second paper."""

import json
from dataclasses import replace

import numpy as np
from hypothesis import strategies as st
from support import run

from certify.contextual.episode import draw_luck, draw_world, play
from certify.contextual.market_file import market_from_tree
from certify.formats.tree import Source, tree_of


def market_of(sellers, learner="ggtm", horizon=100, theta=(1,), **keys):
    keys |= {"sellers": sellers, "learner": learner, "horizon": horizon, "theta": theta}
    return market_from_tree(tree_of(keys, Source("test")))


def played(market, seed=0):
    random = np.random.default_rng(seed)
    world = draw_world(market, random)
    luck = draw_luck(market, random)
    return world, luck, play(market, world, luck)


def under(market, learner):
    return replace(market, platform=replace(market.platform, learner=learner))


@st.composite
def markets(draw, learners, strategies, noises=(0, 0.1, 0.5)):
    """Hypothesis picks the shape. The numbers are random floats, so that near-ties are rare."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    features = draw(st.integers(1, 3))

    def vector(low=-1):
        return (random.uniform(low, 1, features) / features**0.5).tolist()

    sellers = []
    for strategy in draw(st.lists(st.sampled_from(strategies), min_size=1, max_size=4)):
        seller = {"features": vector(), "strategy": strategy}
        if strategy in ("inflate", "under-trigger"):
            seller["by"] = random.uniform(0, 1.5)
        if strategy == "fixed":  # a steep fall, so that even OptGTM's trigger can fire
            seller["features"] = [4 * y for y in vector(0.5)]
            seller["change"] = {"round": 25, "features": [-y for y in seller["features"]]}
        sellers.append(seller)
    return market_of(
        sellers,
        draw(st.sampled_from(learners)),
        draw(st.sampled_from([2, 7, 60, 150])),
        vector(0.2),
        users=draw(st.sampled_from(["positive", "signed"])),
        noise=draw(st.sampled_from(noises)),
        radius=draw(st.sampled_from([0.25, 1, 3, "growing"])),
        ties=draw(st.sampled_from(["random", "lowest"])),
    )


def switching_market(seed, radius=0.5):
    """OptGTM's trigger seldom fires in `markets`. Here it does, on the second seller."""
    features = np.random.default_rng(seed).uniform(1, 2, (2, 2))
    switcher = {"features": features[0].tolist(), "strategy": "fixed"}
    switcher["change"] = {"round": 50, "features": (-features[1]).tolist()}
    sellers = [{"features": [0.1, 0.2]}, switcher]
    return market_of(sellers, "optgtm", 120, (0.8, 0.6), users="positive", noise=0.1, radius=radius)


def write_log(path, rounds):
    """Each round is (reports, pulled arm or None, reward). A report of None has no row."""
    lines = []
    for t, (reports, pulled, reward) in enumerate(rounds, 1):
        for arm, report in enumerate(reports, 1):
            if report is not None:
                x = report if isinstance(report, list | tuple) else [report]
                outcome = [1, reward] if arm == pulled else [0, ""]
                lines.append(",".join(map(str, [t, arm, *outcome, *x])))
    header = ",".join(["round,arm,pulled,reward", *(f"x{j + 1}" for j in range(len(x)))])
    path.write_text("\n".join([header, *lines]) + "\n")
    return path


def liar_rounds(removed_after=33):
    """T = 100 and μ = (¾, ¼). Arm 2 reports 1, and the platform pulls it until it removes it."""
    before = [(("0.75", "1"), 2, "0.25")] * removed_after
    return before + [(("0.75", None), 1, "0.75")] * (100 - removed_after)


GGTM_FLAGS = ("--horizon", 100, "--mechanism", "ggtm", "--theta", 1)


def audited(path, *flags):
    result = run("audit", path, *(flags or GGTM_FLAGS), "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)
