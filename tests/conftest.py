import os

import pytest
from hypothesis import HealthCheck, settings

from tests.harness import Harness
from triage.search.issues.embedding import default_model_folder, fetch_model

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _no_real_credentials():
    """The SDKs read the process's environment, where a developer may have real keys."""
    fetch_model(default_model_folder())
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "AWS_", "GOOGLE_", "GITHUB_", "GH_", "SLACK_", "CLOUD_ML_")):
            del os.environ[name]
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = "127.0.0.1"


@pytest.fixture
def repo(tmp_path):
    with Harness(tmp_path) as harness:
        yield harness


@pytest.fixture
def live(tmp_path):
    """On the real clock, for runs in a process of their own."""
    with Harness(tmp_path, real_time=True) as harness:
        yield harness
