"""Coq accepts the export of every shipped game, and refuses that of a false certificate.

The theory is the same in every export, so it is compiled once, as part of the toy's file.
"""

import json
import re
import shutil
import subprocess
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
from support import INSTANCES, TOY_GAME, instance_of, run, toy

import certify
from certify.followers.ucb.coq.export import certificate_module, coq_file
from certify.formats.certificate import certificate_to_data
from certify.jobs.check import check_instance, solve_sse
from certify.jobs.instance.reader import read_instance
from certify.model import limits

needs_coq = pytest.mark.skipif(shutil.which("coqc") is None, reason="needs Coq")
GAMES = [path.stem for path in sorted(INSTANCES.glob("*.yaml")) if "market-" not in path.stem]
NAMES = ["<script>", "*) Axiom a : False. (*", '"', "防御\nAdmitted."]
IMPORTS = """From Coq Require Import String Reals QArith List Lra Lia.
Require Import toy. Import ListNotations. Open Scope R_scope.
"""


@cache
def shipped(name):
    return check_instance(read_instance(INSTANCES / f"{name}.yaml")).certificate


def coqc(folder, name):
    return subprocess.run(["coqc", name], cwd=folder, capture_output=True, encoding="utf-8")


def theory_of(text):
    return text[text.index("(** * 1.") : text.index("(** * 3.")]


@pytest.fixture(scope="module")
def compiled_toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coq")
    (folder / "toy.json").write_text(run("check", INSTANCES / "toy.yaml", "--json").stdout)
    assert run("export", folder / "toy.json", "--to", "coq", "-o", folder / "toy.v").exit_code == 0
    result = coqc(folder, "toy.v")
    assert (result.returncode, result.stderr) == (0, "")
    return folder


def refusal(folder, modules):
    """None if Coq accepts them all. Otherwise the module and the theorem that it stopped at."""
    text = IMPORTS + "".join(f"Module {name}.\n{m}End {name}.\n" for name, m in modules.items())
    (folder / "others.v").write_text(text, encoding="utf-8")
    result = coqc(folder, "others.v")
    if result.returncode == 0:
        return None
    line = int(re.findall(r"line (\d+)", result.stderr)[-1])
    read = "\n".join(text.split("\n")[:line])
    names = [name for name in modules if f"Module {name}." in read]
    return names[-1], re.findall(r"(?:Lemma|Theorem) (\w+)", read)[-1], result.stderr


@needs_coq
def test_coq_accepts_every_shipped_game_and_each_other_kind_of_certificate(compiled_toy):
    named = {**TOY_GAME, "name": NAMES[1], "leader_actions": NAMES[:2]}
    level = {"leader_payoffs": [[0, 0, 0], [1, 0, 0]], "follower_payoffs": [[1, 1, 1], [0, 1, 1]]}
    short = {"horizon": 40, "ucb": {"c": "0.5", "clock": "pulls"}}
    attack = {"target": 1, "honeypot": [1, 0], "exploit": [0, 1], "honeypot_rounds": 7}
    attacks = {
        "ties": instance_of(
            **level | {"follower_payoffs": [[1, "0.9", "0.9"], [0, 1, 1]]}, **short, attack=attack
        ),
        "no_bait": instance_of(**level, **short, attack=attack),
        "no_exploit": instance_of(**TOY_GAME, **short, attack={"exploit": [1, 0], "gap": "0.01"}),
        "exploring_range": toy(c=["0.45", "0.55"], honeypot_rounds=60, horizon=500),
    }
    certificates = {
        **{name.replace("-", "_"): shipped(name) for name in GAMES if name != "toy"},
        **{name: check_instance(i, bounds=False).certificate for name, i in attacks.items()},
        "longest": check_instance(toy(c="0.1", horizon=10**18)).certificate,
        "lone": check_instance(
            instance_of(leader_payoffs=[[1], [-2]], follower_payoffs=[[0], [1]], **short)
        ).certificate,
        "named_sse": solve_sse(instance_of(**named, follower_actions=NAMES[2:])).certificate,
    }
    theory = theory_of((compiled_toy / "toy.v").read_text(encoding="utf-8"))
    for certificate in certificates.values():
        text = coq_file(certificate)
        assert theory.startswith(theory_of(text)) and text.endswith(certificate_module(certificate))
    modules = {name: certificate_module(c) for name, c in certificates.items()}
    modules["named_sse"] += "Fail Check Certificate.a.\n"
    assert refusal(compiled_toy, modules) is None


def with_lock_in(certificate, change):
    rounds = certificate.lock_in.rounds + change
    lock_in = replace(certificate.lock_in, rounds=rounds, stretches=(rounds,))
    return replace(certificate, lock_in=lock_in)


def with_bound(certificate, key, change):
    value = getattr(certificate.bounds, key) + change
    return replace(certificate, bounds=replace(certificate.bounds, **{key: value}))


def with_value(certificate, change):
    return replace(certificate, sse=replace(certificate.sse, value=certificate.sse.value + change))


def with_worse_commitment(certificate):
    """V is reached, so only the multipliers can give it away."""
    mix = (Fraction(1, 10), Fraction(9, 10))
    return replace(certificate, sse=replace(certificate.sse, value=mix[1], mix=mix))


HAIR = Fraction(1, 10**50)
FORGERIES = {
    "Δ + 1": (lambda c: with_lock_in(c, 1), "lock_in_checked"),
    "Δ − 1": (lambda c: with_lock_in(c, -1), "follower_leaves_in_the_next_round"),
    "lower V": (lambda c: with_value(c, -HAIR), "value_checked"),
    "lower V, reached": (with_worse_commitment, "value_checked"),
    "floor": (lambda c: with_bound(c, "floor", HAIR), "policy_earns_the_floor"),
    "ceiling": (lambda c: with_bound(c, "ceiling", -HAIR), "no_leader_beats_the_ceiling"),
}


@needs_coq
@pytest.mark.parametrize("forgery", FORGERIES)
def test_coq_refuses_a_false_claim_at_its_own_theorem(compiled_toy, forgery):
    forged, theorem = FORGERIES[forgery]
    _, stopped_at, message = refusal(
        compiled_toy, {"forged": certificate_module(forged(shipped("toy")))}
    )
    assert stopped_at == theorem and "true = true" in message


def test_nothing_is_admitted_and_the_header_says_what_is_given():
    noisy, exact = coq_file(shipped("toy-noisy")), coq_file(shipped("toy"))
    assert not re.search(
        r"\b(Admitted|admit|Axioms?|Parameters?|Conjecture|Abort)\b", noisy + exact
    )
    assert "NOT proved" in noisy and "NOT proved" not in exact
    assert "Theorem follower_leaves" in exact and "Theorem follower_leaves" not in noisy
    assert "closed_form" in exact[: exact.index("*)")]


def test_names_stay_inside_their_strings(tmp_path):
    result = certify.sse(TOY_GAME, leader_actions=NAMES[:2], follower_actions=NAMES[2:])
    certify.export(result, output=tmp_path / "named.v")
    text = (tmp_path / "named.v").read_text(encoding="utf-8")
    for shown in ['"<script>";', '"*) Axiom a : False. (*"]', '"""";', '"防御\\nAdmitted."]']:
        assert text.count(shown) == 1


@pytest.mark.parametrize(
    ("change", "arguments", "code", "cause"),
    [
        ({"margin": "1"}, ["-o", "out.v"], 1, "margin"),
        ({"kind": "audit"}, ["-o", "out.v"], 2, "audit"),
        ({}, ["-o", "out.v", "--to", "lean"], 2, "write coq"),
        ({}, ["-o", "out.txt"], 2, ".v"),
        ({}, ["-o", "absent/out.v"], 2, "no folder"),
    ],
)
def test_a_refused_export_writes_nothing(tmp_path, monkeypatch, change, arguments, code, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c.json").write_text(json.dumps(certificate_to_data(shipped("toy")) | change))
    result = run("export", "c.json", *arguments)
    assert result.exit_code == code and cause in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["c.json"]


def test_a_certificate_without_v_or_past_the_limit_is_refused(tmp_path, monkeypatch):
    data = certificate_to_data(shipped("toy"))
    undecided = {key: data[key] for key in ("format", "kind", "instance")} | {
        "verdict": "undecided"
    }
    with pytest.raises(certify.InputError, match="no `sse`"):
        certify.export(undecided, output=tmp_path / "out.v")
    monkeypatch.setattr(limits, "COQ_NUMBERS", 7)
    with pytest.raises(certify.InputError, match="too large"):
        certify.export(data, output=tmp_path / "out.v")
