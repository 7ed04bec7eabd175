import math
import os

import pytest
from hypothesis import HealthCheck, settings

from certify.cli import progress

COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=40, derandomize=True, **COMMON)
settings.register_profile("deep", max_examples=10_000, derandomize=True, **COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def no_progress(monkeypatch):
    """Progress shows after a wait, so standard error would depend on the machine's speed."""
    monkeypatch.setattr(progress, "_QUIET_SECONDS", math.inf)
