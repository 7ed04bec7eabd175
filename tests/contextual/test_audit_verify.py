import copy
import json
from fractions import Fraction

import pytest
from markets import GGTM_FLAGS, audited, liar_rounds, write_log
from support import run

from certify import verify
from certify.model.errors import FalseClaim, InputError

CASES = {
    "ggtm": (
        [((0.5, 1), 2, 0), ((0.5, 0.25), 2, 0), ((0.5, 3), 2, 0), ((0.5, 3), 2, 0), ((1, 3), 1, 1)],
        ("--horizon", 6, "--theta", 1, "--sigma", 0.5),
    ),
    "optgtm": (
        [(([1, 0], [0, 0.5]), 1, 0), (([1, 0], [0, 0.9]), 1, -6), (([1, 0], [0.5, 0.5]), 2, 0)],
        ("--horizon", 4, "--radius", 1, "--sigma", 0.25, "--theta-norm", 0.125),
    ),
}
MALFORMED_IF_CHANGED = {("format",), ("kind",), ("rules", "mechanism")}


def leaves(data, path=()):
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from leaves(value, (*path, key))
    else:
        yield path, data


def changed(data, path, value):
    data = node = copy.deepcopy(data)
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    return data


def other_values(path, value):
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1]
    if path[-1] in ("kind", "mechanism", "sha256"):
        return {"passed_over": ["kept"], "ggtm": ["optgtm"]}.get(value, ["ggtm"])
    # A slightly different rule can have the same consequences, and is then no false claim.
    steps = [1, -1] if path[0] == "rules" else [1, -1, Fraction(1, 10**30), Fraction(-1, 10**30)]
    return [str(Fraction(value) + step) for step in steps]


@pytest.fixture(params=CASES)
def case(request, tmp_path):
    rounds, flags = CASES[request.param]
    log = write_log(tmp_path / "log.csv", rounds)
    return audited(log, *flags), log


def test_every_changed_value_is_refused(case):
    certificate, log = case
    assert certificate["removed"] and certificate["survivors"]
    assert "gap" in certificate["platform"]["first_breach"]
    assert len(verify(certificate, log=log)) == 7
    for path, value in leaves(certificate):
        refusals = set()
        for other in other_values(path, value):
            with pytest.raises((FalseClaim, InputError)) as refusal:
                verify(changed(certificate, path, other), log=log)
                pytest.fail(f"{path} = {other} was accepted")
            refusals.add(refusal.type)
        # A reader that refused every spelling would hide a kernel that checks nothing.
        assert FalseClaim in refusals or path in MALFORMED_IF_CHANGED, path


def test_a_hidden_removal_or_breach_is_refused(case):
    certificate, log = case
    for section, lie in ("removed", []), ("survivors", []), ("platform", {"followed_rule": True}):
        with pytest.raises(FalseClaim, match=section):
            verify(certificate | {section: lie}, log=log)


def test_a_removal_under_a_forged_theta_is_shown_with_that_theta(tmp_path):
    honest = write_log(tmp_path / "log.csv", [((0.75, 0.25), 1, 0.75)] * 3)
    forged = audited(honest, "--horizon", 100, "--theta", 7)
    assert forged["removed"][0]["arm"] == 1
    assert "declared rule, GGTM with horizon 100 and θ = (7)" in verify(forged, log=honest)[1]
    with pytest.raises(FalseClaim, match="removed"):
        verify(changed(forged, ("rules", "theta", 0), "1"), log=honest)


def test_an_absent_section_claims_nothing(case):
    certificate, log = case
    bare = {key: certificate[key] for key in ("format", "kind", "log", "rules")}
    assert len(verify(bare, log=log)) == 2


def test_the_commands(tmp_path):
    log, saved = write_log(tmp_path / "log.csv", liar_rounds()), tmp_path / "audit.json"
    assert run("audit", log, *GGTM_FLAGS, "-o", saved).exit_code == 0
    result = run("verify", saved, "--log", log)
    assert (result.exit_code, "first fires in round 33" in result.stdout) == (0, True)
    result = run("verify", saved)
    assert (result.exit_code, "--log" in result.stderr) == (2, True)

    page = tmp_path / "audit.html"
    assert run("report", saved, "--log", log, "-o", page).exit_code == 0
    assert "Seller 2 must be removed in round 33." in page.read_text()
    assert run("verify", page, "--log", log).exit_code == 0

    saved.write_text(
        json.dumps(changed(json.loads(saved.read_text()), ("removed", 0, "round"), "32"))
    )
    result = run("verify", saved, "--log", log)
    assert (result.exit_code, "removed[0].round" in result.stderr) == (1, True)
    log.write_text(log.read_text() + "\n")
    result = run("verify", page, "--log", log)
    assert (result.exit_code, "log.sha256" in result.stderr) == (1, True)
