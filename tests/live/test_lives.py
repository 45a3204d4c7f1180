"""A few issues through their whole life, with the real action.

Where Claude is real, the tests ask only for what any sensible verdict gives.
"""

from datetime import timedelta

import pytest

from tests.harness import CRASH, CRASH_BODY, HANG, HANG_BODY
from tests.live.workflow import CONFIG_PATH, Workflow
from tests.standins.runner import button, edited, opened, schedule
from triage.project.labels import MARK, NEEDS_TRIAGE
from triage.project.stored_dates import StoredDates
from triage.rules.authorship import STAMP_LAG
from triage.rules.comments import read_marker

EXPORT = "Exporting an empty table to CSV raises KeyError"
EXPORT_BODY = "Run `widgets export --csv` on a table with no rows. It stops with `KeyError: 'columns'`."
DETAILS = (
    "Since version 2.0, `widgets serve --port 80` stops at start-up with `OSError: address in use`, "
    "although nothing listens on that port. Version 1.9 starts on the same machine with the same settings."
)


@pytest.fixture(scope="module")
def workflow(target, tmp_path_factory):
    return Workflow(target, tmp_path_factory.mktemp("runner"))


def marks(shown):
    return [event for event in shown.events("LabeledEvent") if event.subject == MARK]


def triaged(scratch, workflow, title, body):
    """Opens an issue and runs the action on it. Returns the issue, its record, and how it then reads."""
    issue = scratch.open(title, body)
    (record,) = workflow.run(opened(issue)).records
    return issue, record, scratch.read(issue, until=marks)


@pytest.fixture(scope="module")
def original(scratch, workflow):
    return triaged(scratch, workflow, CRASH, CRASH_BODY)


@pytest.fixture(scope="module")
def closed_copy(scratch, workflow, original):
    """A second report of the original, which the action has closed."""
    if scratch.reporter.is_maintainer and not workflow.allow_closing_maintainers_issues():
        pytest.skip(
            f"the reporter is a maintainer, and the token cannot commit {CONFIG_PATH} to allow a close"
        )
    copy, record, shown = triaged(scratch, workflow, CRASH, CRASH_BODY)
    assert record["duplicate_of"] == original[0].number
    if not record["closed"]:
        reasons = "; ".join(record["kept_open_by"])
        if not scratch.target.claude or "in the last hour" in reasons:
            pytest.skip(f"the action pointed to the original, and kept the copy open: {reasons}")
    return copy, record, shown


def test_a_new_issue_gets_a_type_a_priority_and_the_mark(original, note):
    _, record, shown = original
    note(", ".join(sorted(shown.labels)))
    assert record["type"] == "bug" and record["priority"]
    assert shown.is_open and {MARK, *record["labels_added"]} == shown.labels and len(shown.labels) >= 3


def test_an_edit_gets_a_second_look_that_may_replace_the_actions_own_labels(scratch, workflow, note):
    if scratch.reporter.is_app:
        pytest.skip("an app's edit gets no second look. Set TRIAGE_LIVE_REPORTER_TOKEN to a person's token")
    claude, issue = scratch.target.claude, scratch.open("It does not work", "Help")
    if claude:
        claude.verdicts[issue.title] = {"type": "support", "priority": "p3", "confidence": 0.5}
    (first,) = workflow.run(opened(issue)).records
    before = scratch.read(issue, until=marks)
    if claude:
        claude.verdicts[issue.title] = {"type": "bug", "priority": "p1"}
    scratch.wait_until(marks(before)[0].at + 2 * STAMP_LAG)
    scratch.edit(issue, DETAILS)

    (second,) = workflow.run(edited(issue)).records
    after = scratch.read(issue, until=lambda shown: len(marks(shown)) == 2)
    note(f"{first['type']} {first['priority']}, then {second['type']} {second['priority']}")
    assert second["look"] == 2 and len(marks(after)) == 2
    assert after.labels == (before.labels | set(second["labels_added"])) - set(second["labels_removed"])
    if claude:
        assert (first["type"], second["type"], second["priority"]) == ("support", "bug", "p1")
        assert before.labels & after.labels <= {MARK, NEEDS_TRIAGE}  # it still has no owner


def test_a_duplicate_is_closed_with_one_comment(original, closed_copy):
    _, _, shown = closed_copy
    (comment,) = shown.events("IssueComment")
    assert read_marker(comment.subject).original == original[0].number
    assert not shown.is_open and shown.fields["duplicateOf"] == {"number": original[0].number}


def test_its_reporter_gets_it_reopened(scratch, workflow, closed_copy):
    if scratch.reporter.is_app:
        pytest.skip("an app's /reopen does not count. Set TRIAGE_LIVE_REPORTER_TOKEN to a person's token")
    copy, _, shown = closed_copy
    assert not shown.is_open
    scratch.read(copy, until=lambda shown: shown.events("ClosedEvent"))
    scratch.comment(copy, "/reopen")
    payload = {"action": "created", "issue": {"number": copy.number}, "comment": {"body": "/reopen"}}
    (record,) = workflow.run(("issue_comment", payload)).records
    assert record["reopened"] and scratch.read(copy).is_open


def test_a_sweep_takes_a_missed_issue_and_does_nothing_twice(scratch, workflow, original):
    missed = scratch.open(HANG, HANG_BODY)
    scratch.clock.sleep(STAMP_LAG.total_seconds())
    taken = {record["number"] for record in workflow.run(button()).records}
    assert taken & {issue.number for issue in scratch.issues} == {missed.number}
    scratch.clock.sleep(STAMP_LAG.total_seconds())
    before = [scratch.read(issue) for issue in scratch.issues]
    assert MARK in before[-1].labels

    assert workflow.run(button()).records == []
    assert [scratch.read(issue) for issue in scratch.issues] == before


def test_the_digest_is_posted_and_its_time_is_kept(scratch, workflow):
    issue, _, _ = triaged(scratch, workflow, EXPORT, EXPORT_BODY)
    # A digest counts the issues that were opened before the minute for which it was scheduled.
    due = issue.created_at.replace(second=0) + timedelta(minutes=1)
    scratch.wait_until(due + timedelta(seconds=1))
    slack = scratch.target.slack
    if slack:
        slack.messages.clear()

    workflow.run(schedule(f"{due.minute} {due.hour} * * *"))
    # The action keeps the time only after Slack has accepted the message.
    description = scratch.action.rest("GET", f"/labels/{MARK}")["description"]
    assert StoredDates.read(description).digest == due
    if slack:
        (message,) = slack.messages
        assert scratch.action.repo in str(message)
