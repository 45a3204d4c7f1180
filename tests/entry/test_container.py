"""The image, started as the runner starts it. TRIAGE_TEST_IMAGE names one that is built already."""

import os

import pytest

from tests.standins.claude import AWS
from tests.standins.container import Image, find_engine
from tests.standins.runner import button, opened, schedule


@pytest.fixture
def image():
    given = os.environ.get("TRIAGE_TEST_IMAGE")
    engine = "docker" if given else find_engine()
    if not engine:
        pytest.skip("needs a Docker engine, or buildah with the base image")
    built = Image(engine, given)
    yield built
    built.remove()


def test_the_image_handles_all_three_events_beside_a_hostile_checkout(image, live):
    workspace = live.folder / "workspace"
    (workspace / ".git").mkdir(parents=True)
    for name in ("json.py", "sitecustomize.py", "triage.py", "anthropic.py"):
        (workspace / name).write_text("raise SystemExit('imported from the checkout')")

    def run(trigger, **inputs):
        live.forget_requests()
        offline = AWS | {"HF_ENDPOINT": live.slack.url}  # the model must be in the image
        step = image.run(
            live.step_environment(trigger, offline, cache_dir=".triage-cache", **inputs), live.folder
        )
        assert step.status == 0, step.log
        return step

    original, twin = live.twins()
    step = run(opened(twin))
    assert (twin.duplicate_of, step.outputs["duplicate-of"]) == (original.number, "1")
    assert "closed as a duplicate of" in step.summary
    hang = live.hang()
    run(button(), provider="bedrock", base_url=live.claude.url)
    assert (hang.labels, hang.assignees, len(live.slack.messages)) == (
        ["bug", "p2", "auto-triaged"],
        ["bo"],
        1,
    )
    run(schedule())
    (digest_time,) = live.github.writes
    assert "digest" in digest_time.json["variables"]["description"] and live.claude.calls == []
    cached = list((workspace / ".triage-cache").rglob("*"))
    assert cached and all(path.stat().st_mode & 0o004 for path in cached)
