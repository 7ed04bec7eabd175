"""What many tests share: paths, instances from plain values, and the command in-process."""

import os
from pathlib import Path

from typer.testing import CliRunner

from certify.cli import app
from certify.formats.tree import Source, tree_of
from certify.jobs.instance.reader import instance_from_tree

ROOT = Path(__file__).parent.parent
INSTANCES = ROOT / "instances"
SHARED = ROOT.parent / "shared"
IS_DEEP = os.environ.get("HYPOTHESIS_PROFILE") == "deep"

TOY_GAME = {"leader_payoffs": [[0, 0], [1, 0]], "follower_payoffs": [[1, 0], ["0.45", "0.55"]]}


def instance_of(**keys):
    return instance_from_tree(tree_of(keys, Source("test")), folder=None)


def toy(c="0.13", honeypot_rounds=1000, horizon=200_000, clock="round", **keys):
    """The paper's toy game with the paper's target and mixtures."""
    attack = {
        "target": 1,
        "honeypot": [1, 0],
        "exploit": [0, 1],
        "honeypot_rounds": honeypot_rounds,
    }
    return instance_of(
        **TOY_GAME, horizon=horizon, ucb={"c": c, "clock": clock}, **{"attack": attack, **keys}
    )


def run(*arguments):
    """The result has exit_code, stdout and stderr."""
    return CliRunner().invoke(app, [str(argument) for argument in arguments])
