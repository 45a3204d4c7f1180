"""Chooses the target. Only `--live` reads the TRIAGE_LIVE_ variables; without it, all is on loopback."""

import os
from contextlib import ExitStack

import pytest

from tests.live.scratch import Scratch
from tests.live.table import table
from tests.live.target import ACCOUNTS, Refused, connect, stand_in_github
from tests.standins.world import FakeClock
from triage.model.clock import Clock

DESCRIPTION = pytest.StashKey[list]()


def pytest_addoption(parser):
    parser.addoption("--live", action="store_true", help="run against the repository in TRIAGE_LIVE_REPO")


def is_live(config):
    return config.getoption("live", default=False)


def pytest_generate_tests(metafunc):
    if "target" in metafunc.fixturenames and not is_live(metafunc.config):
        metafunc.parametrize("target", ACCOUNTS, indirect=True, scope="module")


def pytest_collection_modifyitems(config, items):
    if is_live(config):
        items[:] = [item for item in items if "target" in item.fixturenames]


@pytest.fixture(scope="module")
def target(request):
    with ExitStack() as cleanup:
        if is_live(request.config):
            clock, variables = Clock(), os.environ
        else:
            clock = FakeClock()
            github, variables = stand_in_github(clock, request.param)
            cleanup.callback(github.close)
        try:
            connected = connect(variables, clock, cleanup)
        except Refused as refusal:
            pytest.exit(str(refusal), returncode=2)
        request.config.stash[DESCRIPTION] = connected.description
        yield connected


@pytest.fixture(scope="module")
def scratch(target):
    opened = Scratch(target)
    yield opened
    opened.tidy_up()


@pytest.fixture
def note(request):
    """A function that puts what a test saw into the table."""
    return lambda seen: request.node.user_properties.append(("seen", seen))


def pytest_terminal_summary(terminalreporter, config):
    if is_live(config) and DESCRIPTION in config.stash:
        outcomes = ("passed", "failed", "error", "skipped")
        reports = [report for outcome in outcomes for report in terminalreporter.stats.get(outcome, ())]
        terminalreporter.section("What held")
        for line in (*config.stash[DESCRIPTION], "", *table(reports)):
            terminalreporter.line(line)
