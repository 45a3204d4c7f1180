"""Pins the exact requests of the main flows. `make cassettes` records them again from the stand-ins."""

import os
import re
from pathlib import Path

import pytest
import vcr
from vcr.serializers import yamlserializer

from tests.standins.claude import KEY
from tests.standins.runner import commented, opened, schedule
from tests.standins.slack import PATH
from tests.standins.stack import TOKEN

FOLDER = Path(__file__).parents[1] / "cassettes"
RECORDING = bool(os.environ.get("RECORD_CASSETTES"))
NOTICE = "# Recorded from the loopback stand-ins, not from GitHub, Claude or Slack.\n"


def new_issue(repo):
    return opened(repo.crash())


def duplicate(repo):
    return opened(repo.twins()[1])


def appeal(repo):
    _, twin = repo.twins()
    repo.triage(twin)
    repo.world.comment(twin, "/reopen", by=twin.author)
    return commented(twin)


def sweep(repo):
    repo.hang()
    return schedule()


class WithNotice:
    deserialize = staticmethod(yamlserializer.deserialize)

    @staticmethod
    def serialize(cassette):
        return NOTICE + yamlserializer.serialize(cassette)


def scrub_request(request):
    request.headers = {}
    request.uri = re.sub(r":\d+", "", request.uri, count=1).replace(PATH, "/slack")
    return request


def scrub_response(response):
    """Replies hold the stand-in's port, which changes."""
    body = re.sub(rb"127\.0\.0\.1:\d+", b"127.0.0.1", response["body"]["string"])
    headers = {name: value for name, value in response["headers"].items() if name.lower() != "content-length"}
    return response | {"body": {"string": body}, "headers": headers}


@pytest.mark.parametrize("flow", [new_issue, duplicate, appeal, sweep])
def test_the_requests_are_the_recorded_ones(repo, flow):
    trigger, path = flow(repo), FOLDER / f"{flow.__name__}.yaml"
    if RECORDING:
        path.unlink(missing_ok=True)
    recorder = vcr.VCR(
        record_mode="all" if RECORDING else "none",
        match_on=["method", "path", "query", "raw_body"],
        before_record_request=scrub_request,
        before_record_response=scrub_response,
        serializer="with-notice",
    )
    recorder.register_serializer("with-notice", WithNotice)
    with recorder.use_cassette(str(path)) as cassette:
        step = repo.run(trigger)
    assert (step.status, step.outputs["triaged"]) == (0, "1"), step.log
    assert RECORDING or (cassette.all_played and not repo.github.requests)
    assert not any(secret in path.read_text() for secret in (KEY, TOKEN, PATH))
