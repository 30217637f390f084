import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

PUBLISHED = json.loads((Path(__file__).parent / "published.json").read_text(encoding="utf-8"))


@pytest.fixture(params=PUBLISHED, ids=lambda case: case["name"])
def published(request):
    """A textbook's worked example: its scenario, steps, weights and tolerance."""
    return request.param
