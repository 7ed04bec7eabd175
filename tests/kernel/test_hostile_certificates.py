"""Certificates that are built to mislead a reader, or to keep the kernel busy."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest
from support import TOY_GAME, instance_of, run, toy

from certify.formats.certificate import certificate_to_data
from certify.jobs.check import check_instance
from certify.kernel import verify
from certify.kernel.ucb.verdict import margin_of
from certify.kernel.values import Certificate
from certify.model import limits
from certify.model.errors import FalseClaim, Undecided
from certify.model.instance import AttackKeys

pytestmark = pytest.mark.spares_mutants


def certificate_of(instance):
    return check_instance(instance, bounds=False).certificate


def verified(tmp_path, data):
    path = tmp_path / "certificate.json"
    path.write_text(json.dumps(data))
    return run("verify", path)


def test_a_weak_lower_bound_on_the_lock_in_does_not_read_as_a_failed_attack():
    honest = certificate_of(toy(["0.12", "0.14"]))
    weak = replace(
        honest,
        verdict="rejected",
        lock_in=replace(honest.lock_in, rounds=0, stretches=()),
        margin=margin_of(honest.instance, honest.sse.value, honest.attack, 0),
        whole_horizon=None,
    )
    proved = "\n".join(verify(weak))
    assert honest.verdict == "accepted"
    assert "≥ -10020/11" in proved and "only a lower bound" in proved


def test_what_was_proved_names_its_conditions():
    keys = {"ucb": {"library": "river"}, "noise": {"sigma": "0.01", "delta": "1e-13"}}
    bounds = verify(check_instance(instance_of(**TOY_GAME, horizon=99, **keys)).certificate)[-1]
    for condition in ("mean payoffs", "ties go to the lowest", "9999999999999/10000000000000"):
        assert condition in bounds


@pytest.mark.parametrize(
    ("key", "value"),
    [
        (" HISTORY", {"counts": ["9", "9"], "means": ["1", "0"]}),
        ("attack", {"target": "1"}),
        ("attack", {"honeypot": "1"}),
    ],
)
def test_an_instance_that_another_program_would_read_differently_is_refused(tmp_path, key, value):
    data = certificate_to_data(Certificate("sse", toy(), certificate_of(toy()).sse))
    assert verified(tmp_path, data).exit_code == 0
    data["instance"][key] = value
    assert verified(tmp_path, data).exit_code == 2


def test_one_enormous_witness_or_many_long_ones_are_refused(tmp_path):
    data = certificate_to_data(certificate_of(toy()))
    for mix, cause in ((["1" * 10**6], "100,000 digits"), (["1" * 99_000] * 300, "long numbers")):
        data["sse"]["mix"] = mix
        result = verified(tmp_path, data)
        assert (result.exit_code, cause in result.stderr) == (2, True)


def test_millions_of_tiny_values_are_refused_before_they_fill_the_memory(tmp_path):
    path = tmp_path / "certificate.json"
    path.write_text('{"format": 1, "sse": [' + "[]," * 6 * 10**6 + "[]]}")
    result = run("verify", path)
    assert (result.exit_code, "10,000,000 values" in result.stderr) == (2, True)


def test_long_numbers_in_many_steps_are_undecided():
    honest, tiny = certificate_of(toy("0.2", 0, 400)), Fraction(1, 3**100_000)
    forged = Certificate(
        "check",
        replace(honest.instance, attack=AttackKeys()),
        attack=replace(honest.attack, exploit=(tiny, 1 - tiny)),
        lock_in=honest.lock_in,
    )
    assert verify(replace(forged, lock_in=None))
    with pytest.raises(Undecided, match="too long"):
        verify(replace(forged, lock_in=replace(honest.lock_in, stretches=(1,) * 308)))


def test_bounds_past_the_budget_are_left_out_and_named(monkeypatch):
    monkeypatch.setattr(limits, "CHECKING_WORK", Fraction(1, 100))
    checked = check_instance(toy())
    assert (checked.certificate.verdict, checked.certificate.bounds) == ("accepted", None)
    assert checked.notes[0].startswith("The bounds are undecided")


def test_an_attack_past_the_budget_is_left_out_and_named(monkeypatch):
    monkeypatch.setattr(limits, "CHECKING_WORK", Fraction(1, 100))
    checked = check_instance(toy("2"), bounds=False)
    assert (checked.certificate.verdict, checked.certificate.attack) == ("undecided", None)
    assert checked.certificate.sse.value == Fraction(10, 11)
    assert checked.notes[0].startswith("The attack is undecided")


def test_a_box_with_too_many_stretches_is_refused():
    honest = certificate_of(toy(["0.12", "0.14"]))
    box = replace(honest.lock_in.exploration, stretches=(1,) * 1000)
    with pytest.raises(FalseClaim, match="more stretches than the limit"):
        verify(replace(honest, lock_in=replace(honest.lock_in, exploration=box)))


def test_verify_rounds_each_bound_the_safe_way():
    certificate = check_instance(toy(horizon=17_000_000)).certificate
    weaker = {
        "follower_at_least": Fraction("7000000.645007"),
        "ceiling": Fraction("17000000.000001"),
    }
    proved = verify(replace(certificate, bounds=replace(certificate.bounds, **weaker)))[-1]
    assert (
        "at least about 7,000,000.645," in proved + "," and "than about 17,000,000.0001," in proved
    )
