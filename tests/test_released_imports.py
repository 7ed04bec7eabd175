"""Every import that a released manual showed still works. Only ever add to this list."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest
from support import ROOT

import certify

RELEASED = {
    "certify": "Audit Certificate FalseClaim InputError MabwiserFollower Result RiverFollower "
    "Simulation Sweep Undecided audit check compare_defences export prove report reproduce "
    "simulate simulate_market sse sweep verify",
    "certify.contextual": "GGTM Greedy LinUCB Mechanism3 OptGTM Uniform",
    "certify.formulas.ucb": "bonus index mean_after",
    "certify.symbolic": "REAL Claim Erratum Proof Term equal lemma ln sqrt statement",
    "certify.model.errors": "FalseClaim InputError Undecided",
    "certify.instances": "",
    "certify.proofs": "",
}


@pytest.mark.parametrize("module", RELEASED)
def test_it_imports_and_the_manual_names_it(module):
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert resolve_name(f"{module}:").__name__ == module and f"`{module}`" in manual
    for name in RELEASED[module].split():
        assert resolve_name(f"{module}:{name}") and f"`{name}" in manual


def test_type_checkers_see_the_same_names():
    stub = Path(certify.__file__).with_suffix(".pyi").read_text(encoding="utf-8")
    typed = {
        name: resolve_name(f"{m}:{name}")
        for m, name in re.findall(r"from (\S+) import (\w+)", stub)
    }
    assert sorted(typed) == certify.__all__
