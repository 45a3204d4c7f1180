"""As many calls go out at once as the provider allows."""

import threading
import time

import pytest

from tests.backlog.helpers import lines, plan
from tests.standins.claude import failure


@pytest.mark.parametrize(("allowed", "at_least"), [(100, 7), (3, 2)])
def test_a_backlog_finds_the_providers_limit_and_loses_no_issue(repo, allowed, at_least):
    for number in range(60):
        repo.world.open(f"Report {number}", days=100)
    lock, in_flight, most = threading.Lock(), [], []

    def limited(request):
        with lock:
            if len(in_flight) >= allowed:
                return failure(429, "rate_limit_error", "Slow down", retry_after=1)
            in_flight.append(request)
            most.append(len(in_flight))
        time.sleep(0.2 if allowed > 3 else 0.03)
        with lock:
            in_flight.pop()
        return None

    repo.claude.intercept = limited
    step, text = plan(repo)
    assert (step.status, len(lines(text))) == (0, 60) and max(most) >= at_least
