"""The backtest's scores, and the reasons for its misses."""

import html
import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.harness import CRASH
from tests.standins.runner import button
from triage.evaluate.backtest_report import score_report
from triage.model.issues import Issue
from triage.model.repository import Label, Repository
from triage.model.verdicts import Evidence, Similar
from triage.project.config import parse_config
from triage.project.project import Project
from triage.replay.format import TrackerFile
from triage.rules.closing import NOT_QUOTED, NOT_SURE
from triage.run.outcome import Outcome, Record
from triage.text.job_summary import render_markdown

START = datetime(2026, 1, 1, tzinfo=UTC)


def plain(markdown):
    return html.unescape(markdown).replace("\u2060", "")


def issue(number, *labels, **details):
    return Issue(number, f"Issue {number}", "", START + timedelta(days=number), labels=labels, **details)


def project(config="", labels=()):
    return Project(Repository("a/b", labels=tuple(map(Label, labels))), parse_config(config))


def report(cases, config="", local=False):
    """Each case is an issue, and the fields of its record."""
    issues = [each for each, _ in cases]
    records = tuple(Record(each.number, each.title, **fields) for each, fields in cases)
    file = TrackerFile()
    file.issues.extend(issues)
    known = project(config, sorted({name for each in issues for name in each.labels}))
    return plain(render_markdown(score_report(file, Outcome(records), known, local), str))


def pointed(chance, *kept_open_by):
    return {
        "evidence": Evidence((Similar(issue(1), 0.8),)),
        "suspect": 1,
        "relation": "same",
        "duplicate_confidence": chance,
        "duplicate_of": 1,
        "kept_open_by": kept_open_by,
        "reasons": {"duplicate": "The same trace."},
    }


def test_types_priorities_and_extra_labels_are_scored_with_reasons(repo):
    repo.world.types = ["Bug", "Feature"]
    repo.configure("native-types: true\nextra-labels: [windows, linux]")
    crash, hang, unseen = (
        repo.crash(days=3),
        repo.hang(days=2),
        repo.world.open("Nobody has read this", days=1),
    )
    repo.world.set_type(crash, "Feature"), repo.world.label(crash, "p0", "linux")
    repo.world.set_type(hang, "Bug"), repo.world.label(hang, "p2", "windows")
    for each in (crash, hang, unseen):
        repo.claude.verdicts[each.title] = {"extra_labels": ["windows"]}
    summary = plain(repo.run(button(command="backtest", last="3")).summary)
    why = "The stand-in read the title as bug."
    assert "| bug | 1 | 2 | 50% | 100% |" in summary and "| feature | 1 | 0 | – | 0% |" in summary
    assert "| windows | 1 | 2 | 50% | 100% |" in summary and "| linux | 1 | 0 | – | 0% |" in summary
    for miss in ("feature | bug (90%)", "p0 | p2", "linux | windows"):
        assert f"{CRASH}</a> | {miss} | {why} |" in summary
    assert "more urgent for 0, and less urgent for 1" in summary


@pytest.mark.parametrize("running", [False, True])
def test_it_warns_of_issues_that_the_action_has_triaged(repo, running):
    if running:
        repo.installed(days=10)
    for days in (20, 3, 2):
        repo.world.open(f"Fault {days}", days=days)
    summary = plain(repo.run(button(command="backtest", last="3")).summary)
    assert "backtest of 3 issues" in summary
    assert ("already running" in summary) is running
    assert ("already running for 2 of these" in summary) is running


def test_a_finer_type_counts_as_its_broad_one_and_a_shared_label_as_both():
    cases = [
        (issue(1, "kind/flake"), {"type": "bug"}),
        (issue(2, "kind/bug", "kind/feature"), {"type": "bug"}),
        (issue(3, "kind/feature"), {"type": "docs"}),
    ]
    assert "on 50% of 2." in report(cases)
    assert "on 100% of 2." in report(cases, "labels: {docs: kind/feature, feature: kind/feature}")


@pytest.mark.parametrize(
    ("fields", "fate"),
    [
        ({}, "not among the similar issues"),
        (pointed(0) | {"suspect": None}, "among the similar issues, but not picked for a second opinion"),
        (pointed(0) | {"suspect": None, "reasons": {"refusal": "Refused."}}, "the model gave no answer"),
        (pointed(0.95) | {"suspect": 7, "duplicate_of": 7}, "another issue was preferred"),
        (pointed(0) | {"relation": "related", "duplicate_of": None}, "turned down by the second opinion"),
        (pointed(0.7) | {"duplicate_of": None}, "under the threshold to suggest it (0.7)"),
        (pointed(0.8, NOT_SURE), "suggested, but under the threshold to close (0.9)"),
        (pointed(0.95, "it is p0"), "suggested, but kept open: it is p0"),
        (pointed(0.9), "found, and fit to close"),
    ],
)
def test_it_says_where_a_duplicate_was_lost(fields, fate):
    assert f"| {fate} | 1 | 100% |" in report([(issue(1), {}), (issue(2, duplicate_of=1), fields)])


def test_a_duplicate_of_a_later_issue_is_no_miss():
    summary = report([(issue(1, duplicate_of=2), {}), (issue(2), {})])
    assert "| no earlier issue to find | 1 |" in summary and "Missed" not in summary
    assert "Missed" in report([(issue(1), {}), (issue(2, duplicate_of=1), {})])


@pytest.mark.parametrize(("config", "listed"), [("", ["3"]), ("thresholds: {close: 0.8}", ["3", "2"])])
def test_no_pair_under_the_threshold_is_listed_as_closed(config, listed):
    summary = report([(issue(1), {}), (issue(2), pointed(0.85, NOT_SURE)), (issue(3), pointed(0.9))], config)
    assert re.findall(r"\| #(\d) Issue \d \| #1 Issue 1 \| \d+% \| The same trace", summary) == listed


def test_likeness_is_not_shown_as_a_close():
    cases = [(issue(1), {}), (issue(2), pointed(0.99, NOT_QUOTED))]
    local, claude = report(cases, local=True), report(cases)
    assert "| 0.90 | 1 | 0 | 1 |" in local and "Would close" not in local
    assert "| 0.90 | 0 | 0 | 0 |" in claude and "Would close" in claude


def test_the_worst_misses_come_first():
    cases = [
        (issue(1, "bug", "p1"), {"type": "feature", "priority": "p2", "confidence": 0.8}),
        (issue(2, "bug", "p1"), {"type": "feature", "priority": "p0", "confidence": 0.9}),
        (issue(3, "bug", "p0"), {"type": "feature", "priority": "p3", "confidence": 0.6}),
    ]
    summary = report(cases)
    assert re.findall(r"#(\d) Issue \d \| bug \| feature", summary) == ["2", "1", "3"]
    assert re.findall(r"#(\d) Issue \d \| p\d \| p\d", summary) == ["3", "2", "1"]
    assert "sure of 67%" in summary and "more urgent for 1, and less urgent for 2" in summary


def test_support_counts_as_a_question_unless_the_maintainers_tell_them_apart():
    question = (issue(1, "question"), {"type": "support"})
    support = (issue(2, "support"), {"type": "support"})
    assert "on 100% of 1." in report([question])
    assert "on 50% of 2." in report([question, support])
