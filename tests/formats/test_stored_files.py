"""Files saved in each released format still open, whole. Never regenerate tests/stored/."""

import json

import pytest
from support import ROOT, run

from certify.formats.certificate import certificate_to_data
from certify.formats.decoder.certificate import certificate_from_data
from certify.jobs.instance.reader import read_instance

STORED = ROOT / "tests" / "stored"


@pytest.mark.parametrize("path", sorted(STORED.glob("*/*.json")), ids=lambda path: path.stem)
def test_a_stored_certificate_verifies(path):
    data = json.loads(path.read_text(encoding="utf-8"))
    if data["kind"] == "audit":
        assert run("verify", path, "--log", path.with_name("log.csv")).exit_code == 0
        return
    assert run("verify", path).exit_code == 0
    certificate = certificate_from_data(data)
    assert certificate_to_data(certificate) == data
    assert read_instance(path.with_suffix(".yaml")) == certificate.instance
