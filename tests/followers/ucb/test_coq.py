"""Coq accepts the export of every shipped game, and refuses that of a false certificate.

The theory is the same in every export, so it is compiled once, as part of the toy's file.
`make coq` builds the library file by file.
"""

import json
import os
import re
import shutil
import subprocess
from dataclasses import fields, make_dataclass, replace
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings
from random_games import attacked_keys
from support import INSTANCES, ROOT, TOY_GAME, instance_of, run, toy

import certify
from certify.followers.ucb.coq import coverage
from certify.formats.certificate import certificate_to_data
from certify.formats.decoder.certificate import certificate_from_data
from certify.jobs.check import check_instance, solve_sse
from certify.jobs.export import coq_file
from certify.jobs.instance.reader import read_instance
from certify.kernel.game.values import Blind
from certify.kernel.ucb.values import LevelCell
from certify.model import job_limits

needs_coq = pytest.mark.skipif(shutil.which("coqc") is None, reason="needs Coq")
LEFT_OUT = ("market-", "harbour")  # the export refuses markets, and games in coverage form
GAMES = [p.stem for p in sorted(INSTANCES.glob("*.yaml")) if not p.stem.startswith(LEFT_OUT)]
NAMES = ["<script>", "*) Axiom a : False. (*", '"', "防御\nAdmitted."]
LIBRARY = ROOT / "proofs" / "coq"
HAIR = Fraction(1, 10**50)
POOR_PAST = {"counts": [9, 2], "means": ["0.1", "0.3"]}


@cache
def shipped(name):
    return check_instance(read_instance(INSTANCES / f"{name}.yaml")).certificate


def coqc(folder, name):
    return subprocess.run(["coqc", name], cwd=folder, capture_output=True, encoding="utf-8")


def exported(certificate):
    """The header, the theory and the certificate's own module."""
    return re.split(r"(?m)^(?=\(\*\* \* [13]\.)", coq_file(certificate)[0])


def certificate_module(certificate):
    return exported(certificate)[2]


def changed(value, key, change):
    """A copy in which `change` has been applied to the field with this dotted key."""
    name, _, rest = key.partition(".")
    held = getattr(value, name)
    return replace(value, **{name: changed(held, rest, change) if rest else change(held)})


def with_new_field(value, name="novelty", held=1):
    """As a later version might have it."""
    extra = make_dataclass(
        "Later", [(name, object, None)], bases=(type(value),), frozen=True, kw_only=True
    )
    return extra(**{each.name: getattr(value, each.name) for each in fields(value)}, **{name: held})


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
    text = "Require Import toy.\n" + "".join(
        f"Module {name}.\n{m}End {name}.\n" for name, m in modules.items()
    )
    (folder / "others.v").write_text(text, encoding="utf-8")
    result = coqc(folder, "others.v")
    if result.returncode == 0:
        return None
    line = int(re.findall(r"line (\d+)", result.stderr)[-1])
    read = "\n".join(text.split("\n")[:line])
    names = [name for name in modules if f"Module {name}." in read]
    return names[-1], re.findall(r"(?:Lemma|Theorem) (\w+)", read)[-1], result.stderr


def random_attacks():
    """Their payoffs are tenths, so many have ties."""
    certificates = {}

    @settings(max_examples=settings().max_examples // 4)
    @given(attacked_keys(rounds=(1, 60)))
    def collect(keys):
        checked = check_instance(instance_of(**keys), bounds=False)
        certificates[f"random_{len(certificates)}"] = checked.certificate

    collect()
    return certificates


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
        "late_lead": toy("0.5", 7, 40, history=POOR_PAST),
        "exploring_range": toy(c=["0.45", "0.55"], honeypot_rounds=60, horizon=500),
    }
    certificates = {
        **{name.replace("-", "_"): shipped(name) for name in GAMES if name != "toy"},
        **{name: check_instance(i, bounds=False).certificate for name, i in attacks.items()},
        **random_attacks(),
        "longest": check_instance(toy(c="0.1", horizon=10**18)).certificate,
        "lone": check_instance(
            instance_of(leader_payoffs=[[1], [-2]], follower_payoffs=[[0], [1]], **short)
        ).certificate,
        "named_sse": solve_sse(instance_of(**named, follower_actions=NAMES[2:])).certificate,
    }
    if os.environ.get("HYPOTHESIS_PROFILE") != "deep":  # its ceiling alone takes Coq seconds
        certificates["security"] = replace(certificates["security"], bounds=None)
    for path in sorted((ROOT / "tests" / "stored" / "format-1").glob("*.yaml")):
        # Where today's bounds rest on an argument that Coq lacks, the older one is still covered.
        if "bounds" in coq_file(shipped(path.stem))[1]:
            data = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
            certificates["stored_" + path.stem.replace("-", "_")] = certificate_from_data(data)
            assert "bounds" not in coq_file(certificate_from_data(data))[1]
    modules = {name: certificate_module(c) for name, c in certificates.items()}
    modules["named_sse"] += "Fail Check Certificate.a.\n"
    assert refusal(compiled_toy, modules) is None


@needs_coq
def test_the_papers_theorems_rest_only_on_the_axioms_of_coqs_own_library(compiled_toy):
    names = ["lemma_4_1", "theorem_4_3", "theorem_5_1", "theorem_6_1", "lemma_c_1", "lemma_c_3"]
    text = (LIBRARY / "Paper.v").read_text(encoding="utf-8")
    text = re.sub("From Certify Require .*", "Require Import toy.", text)
    text += (
        f"Definition all := ({', '.join('@' + name for name in names)}).\nPrint Assumptions all."
    )
    (compiled_toy / "paper.v").write_text(text, encoding="utf-8")
    result = coqc(compiled_toy, "paper.v")
    assert (result.returncode, result.stderr) == (0, "")
    axioms = {name.split(".")[-1] for name in re.findall(r"(?m)^(\S+)\s+:", result.stdout)}
    assert axioms == {"classic", "functional_extensionality_dep", "sig_forall_dec", "sig_not_dec"}


def forgeries():
    """False certificates, each with the theorem at which Coq must stop."""
    true = shipped("toy")
    late = check_instance(toy(c="0.5", honeypot_rounds=123, horizon=300), bounds=False).certificate
    slow = check_instance(toy("0.5", 7, 40, history=POOR_PAST), bounds=False).certificate
    assert true.dominance.frozen and not late.dominance.frozen and slow.dominance.path

    def moved(key, by):
        return changed(true, key, lambda value: value + by)

    def set_to(certificate, key, **values):
        return changed(certificate, key, lambda section: replace(section, **values))

    def locked_for(rounds):
        return set_to(true, "lock_in", rounds=rounds, stretches=(rounds,))

    def first_led(by):
        (streak,) = slow.dominance.path
        path = (replace(streak, rounds=streak.rounds + by),)
        return set_to(slow, "dominance", shortest_honeypot=path[0].rounds, path=path)

    # With these mixtures a lower value is reached, so only the multipliers can give it away.
    few, many = Fraction(1, 10), Fraction(9, 10)
    return [
        (moved("sse.value", -HAIR), "value_checked"),
        (set_to(true, "sse", value=many, mix=(few, many)), "value_checked"),
        (moved("honeypot_lp.value", HAIR), "honeypot_lp_is_solved"),
        (moved("honeypot_lp.value", -HAIR), "honeypot_lp_is_solved"),
        (moved("exploit_lp.value", HAIR), "exploit_lp_is_solved"),
        (
            set_to(true, "exploit_lp", value=1 - HAIR - true.sse.value, mix=(HAIR, 1 - HAIR)),
            "exploit_lp_is_solved",
        ),
        (moved("quantities.beta", HAIR), "quantities_are_right"),
        (set_to(true, "dominance", frozen=False), "target_loses_to_a_frozen_rival"),
        (set_to(late, "dominance", frozen=True), "target_beats_frozen_rivals"),
        (first_led(1), "target_first_leads_after_the_shortest_honeypot"),
        (first_led(-1), "target_first_leads_after_the_shortest_honeypot"),
        (set_to(true, "lock_in.switch", means=(1, HAIR)), "means_at_the_switch"),
        (locked_for(true.lock_in.rounds + 1), "lock_in_checked"),
        (locked_for(true.lock_in.rounds - 1), "follower_leaves_in_the_next_round"),
        (moved("lock_in.closed_form", 1), "Q_is_the_longest_that_qualifies"),
        (moved("lock_in.closed_form", -1), "Q_is_the_longest_that_qualifies"),
        (moved("bounds.floor", HAIR), "policy_earns_the_floor"),
        (moved("bounds.ceiling", -HAIR), "no_leader_beats_the_ceiling"),
    ]


def failing_at(module, theorem):
    """The module up to this theorem, changed so that Coq accepts it only if that proof fails."""
    before = module[: module.index("Qed.", module.index(f" {theorem} :"))]
    ends = "".join(
        f"End {name}.\n"
        for name in reversed(re.findall(r"Module (\w+)\.", before))
        if f"End {name}." not in before
    )
    return f"{before}Fail Qed. Abort.\n{ends}"


@needs_coq
def test_coq_refuses_each_false_claim_at_its_own_theorem(compiled_toy):
    modules = {
        f"forgery_{place}": failing_at(certificate_module(forged), theorem)
        for place, (forged, theorem) in enumerate(forgeries())
    }
    modules["honest"] = failing_at(certificate_module(shipped("toy")), "value_checked")
    stopped_in, _, message = refusal(compiled_toy, modules)
    assert stopped_in == "honest" and "has not failed" in message


def test_the_project_lists_every_file_and_nothing_is_admitted():
    files = sorted(LIBRARY.glob("*.v"))
    listed = (LIBRARY / "_CoqProject").read_text(encoding="utf-8").split()
    assert {path.name for path in files} == {word for word in listed if word.endswith(".v")}
    texts = [path.read_text(encoding="utf-8") for path in files] + exported(shipped("toy"))
    assert not re.search(
        r"\b(Admitted|admit|Axioms?|Parameters?|Conjecture|Abort)\b", "".join(texts)
    )


def test_the_header_says_what_is_given_and_appendix_d_is_covered():
    noisy = check_instance(toy("0.01", 0, 1000, noise={"sigma": "0.01"}), bounds=False).certificate
    (noisy_header, _, noisy_module), (header, _, module) = exported(noisy), exported(shipped("toy"))
    assert "NOT proved" in noisy_header and "NOT proved" not in header
    assert "Theorem follower_leaves" in module and "Theorem follower_leaves" not in noisy_module
    assert coq_file(shipped("toy"))[1] == []


@pytest.mark.parametrize(
    ("key", "missing", "absent"),
    [
        ("bounds", {"bounds"}, "policy_earns_the_floor"),
        ("bounds.ceiling_witness", {"bounds"}, "no_leader_beats_the_ceiling"),
        ("exploit_lp", {"exploit_lp"}, "exploit_lp_is_solved"),
        ("lock_in.switch", {"lock_in", "margin", "whole_horizon", "verdict", "scope"}, "margin"),
    ],
)
def test_a_section_of_an_unknown_form_is_named_and_has_no_theorem(key, missing, absent):
    later = changed(shipped("toy"), key, with_new_field)
    header, _, module = exported(later)
    assert set(coq_file(later)[1]) == missing
    assert all(f"- {name}:" in header.partition("Left out")[2] for name in missing)
    assert absent in certificate_module(shipped("toy")) and absent not in module
    assert "Theorem no_mixture_beats_V" in module


def test_a_further_claim_is_named_and_the_rest_of_its_section_is_exported():
    blind = Blind(Fraction(0), (Fraction(1), Fraction(0)))
    header, _, module = exported(changed(shipped("toy"), "bounds.blind", lambda _: blind))
    assert "- bounds.blind:" in header and "Theorem policy_earns_the_floor" in module


def test_a_field_that_the_export_does_not_list_leaves_its_section_out(tmp_path, monkeypatch):
    (tmp_path / "c.json").write_text(json.dumps(certificate_to_data(shipped("toy"))))
    monkeypatch.setitem(coverage._KNOWN, LevelCell, "start multipliers")
    result = run("export", tmp_path / "c.json", "-o", tmp_path / "c.v")
    assert "no theorem for: bounds." in result.stdout
    assert "bounds.ceiling_witness.cells.rate" in (tmp_path / "c.v").read_text(encoding="utf-8")


def test_an_unknown_section_follower_or_game_is_never_passed_over():
    assert coq_file(with_new_field(shipped("toy")))[1] == ["novelty"]
    header, theory, module = exported(changed(shipped("toy"), "instance.follower", with_new_field))
    assert re.findall(r"Theorem (\w+)", module) == ["a_mixture_reaches_V", "no_mixture_beats_V"]
    assert "- bounds:" in header and "UCB" not in theory
    for key in ("instance", "instance.game", "sse"):
        with pytest.raises(certify.InputError, match=f"does not cover {key}$"):
            coq_file(changed(shipped("toy"), key, with_new_field))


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
    monkeypatch.setattr(job_limits, "COQ_NUMBERS", 7)
    with pytest.raises(certify.InputError, match="too large"):
        certify.export(data, output=tmp_path / "out.v")


def test_a_game_with_payoff_ranges_is_refused(tmp_path):
    result = certify.sse(TOY_GAME | {"uncertainty": {"follower": "0.005"}})
    with pytest.raises(certify.InputError, match="without ranges"):
        certify.export(result, output=tmp_path / "out.v")


def test_another_followers_certificate_has_v_and_names_its_bounds(tmp_path):
    result = certify.check(TOY_GAME | {"horizon": 100, "follower": {"kind": "exp3"}})
    certify.export(result, output=tmp_path / "out.v")
    text = (tmp_path / "out.v").read_text(encoding="utf-8")
    assert re.findall(r"Theorem (\w+) :", text) == ["a_mixture_reaches_V", "no_mixture_beats_V"]
    assert "- bounds:" in text and "UCB" not in text
