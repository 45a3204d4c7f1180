"""`apply` does what is ticked, once, within GitHub's limits, and never over a person's head."""

from datetime import timedelta
from itertools import count

import pytest

from tests.backlog.helpers import carry_out, inherit, plan, written
from tests.harness import IDENTITIES, Harness
from tests.standins import runner
from tests.standins.github import is_write
from triage.github.transport import Transport
from triage.model.errors import FixInput

STEPS = (
    "Close #2 as a duplicate of #1",
    "Label #2 `bug`",
    "Close #3 as resolved by the fix for #4",
    "Label #1 `bug`, `p2`",
    "Assign #1 to `ada`",
)


def test_a_plan_is_previewed_and_then_done_once(repo):
    issues, before = inherit(repo), repo.state()
    text = plan(repo)[1]
    assert len(carry_out(repo, text, write=False).records) == 4 and repo.state() == before
    assert not carry_out(repo, text).failed
    assert [issue.duplicate_of for issue in issues.values()] == [None, 1, 4, None, None, None]
    assert (issues[1].labels, issues[1].assignees) == (["bug", "p2", "auto-triaged"], [])
    assert "older issues" in issues[2].comments[0] and "the fix for #4" in issues[3].comments[0]
    again = carry_out(repo, text)
    assert (again.records, again.skipped, repo.github.writes) == ((), {}, [])
    assert carry_out(repo, text, assign=True).records[0].assignee == "ada"


@pytest.mark.parametrize("triaged", [False, True])
@pytest.mark.parametrize("number", [2, 3])
def test_reopen_works(repo, number, triaged):
    issue = inherit(repo)[number]
    if triaged:
        repo.world.label(issue, "auto-triaged", by="github-actions[bot]", at=issue.created_at)
    text = written(repo, *STEPS)
    carry_out(repo, text)
    assert (issue.is_open, "auto-triaged" in issue.labels) == (False, True)
    repo.clock.advance(days=1)
    repo.world.comment(issue, "/reopen", issue.author)
    repo.run(runner.commented(issue))
    assert issue.is_open
    assert number in carry_out(repo, text).skipped and issue.is_open


def test_a_teams_own_wording_wins(repo):
    issues = inherit(repo)
    repo.configure("comments: {closed: 'See {original}.'}")
    carry_out(repo, written(repo, STEPS[0]))
    assert "\nSee #1.\n" in issues[2].comments[0]


CHANGES = {
    "comment": lambda world, issues: world.comment(issues[2], "Mine differs.", "second"),
    "edit": lambda world, issues: world.edit(issues[2], "Something else."),
    "label": lambda world, issues: world.label(issues[2], "wontfix"),
    "original closed": lambda world, issues: world.close(issues[1]),
    "original edited": lambda world, issues: world.edit(issues[1], "Something else."),
    "deleted": lambda world, issues: world.delete(issues[2]),
}


@pytest.mark.parametrize("while_running", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_what_people_changed_is_skipped(repo, change, while_running):
    issues = inherit(repo)
    twin, text = issues[2], written(repo, STEPS[0])

    def act(*said):
        CHANGES[change](repo.world, issues)

    outcome = carry_out(repo, text, say=act) if while_running else act() or carry_out(repo, text)
    assert list(outcome.skipped) == [2] and twin.is_open and not repo.github.writes


def test_a_persons_labels_and_removals_beat_a_ticked_line(repo):
    issues = inherit(repo)
    repo.world.label(issues[1], "p2")
    repo.world.unlabel(issues[1], "p2")
    repo.clock.advance(minutes=1)
    outcome = carry_out(repo, written(repo, "Label #1 p2", "Label #6 question, p1 in place of bug"))
    assert list(outcome.skipped) == [1, 6] and not repo.github.writes


def test_native_types_and_priorities_are_planned_and_set(repo):
    issue = inherit(repo)[1]
    repo.world.types, repo.world.priorities = ["Bug", "Feature"], ["Urgent", "High", "Medium", "Low"]
    repo.configure("native-types: true\nnative-priority: true")
    text = plan(repo)[1]
    carry_out(repo, text)
    assert (issue.type, issue.priority, issue.labels) == ("Bug", "Medium", ["auto-triaged"])
    assert not carry_out(repo, text).skipped and not repo.github.writes


def test_a_plan_from_a_file_closes_nothing_that_is_being_worked_on(repo):
    issue = inherit(repo)[2]
    repo.world.assign(issue, "ada", at=issue.created_at)
    text = written(repo, STEPS[0])
    assert "assignee" in carry_out(repo, text.replace("UTC", "UTC in a tracker file")).skipped[2]
    assert carry_out(repo, text).records[0].closed


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("Close #1 as a duplicate of #6", "line 3: #1 is itself closed on line 4"),
        ("Close #2 as a duplicate of #6", "line 4: #2 gets another original on line 3"),
        ("Close #6 as a duplicate of #6", "line 4: #6 is itself closed"),
        ("Label #1 bug, question", "line 4: #1 gets another type"),
        ("Label #1 bgu", "line 4: the repository has no label `bgu`"),
    ],
)
def test_lines_that_cannot_be_obeyed_stop_the_whole_plan(repo, step, said):
    inherit(repo)
    with pytest.raises(FixInput, match=said):
        carry_out(repo, written(repo, STEPS[0], step))
    assert not repo.github.writes


def test_a_plan_for_another_repository_is_refused(repo):
    with pytest.raises(FixInput, match="a plan for acme/gadgets, not for acme/widgets"):
        carry_out(repo, written(repo, *STEPS).replace("widgets", "gadgets"))
    assert not repo.github.requests


@pytest.mark.parametrize("identity", ["GITHUB_TOKEN", "personal"])
def test_a_kill_after_any_request_is_made_good(tmp_path, monkeypatch, identity):
    send = Transport._send

    def outcome_after(kill_at):
        with Harness(tmp_path) as repo:
            inherit(repo)
            repo.act_as(identity)
            text, sent, killed = written(repo, *STEPS), count(1), False

            def dying(*arguments, **named):
                reply = send(*arguments, **named)
                if next(sent) == kill_at:
                    raise KeyboardInterrupt
                return reply

            monkeypatch.setattr(Transport, "_send", dying)
            try:
                carry_out(repo, text, assign=True)
            except KeyboardInterrupt:
                killed = True
                repo.clock.advance(minutes=5)
                outcome = carry_out(repo, text, assign=True)
                assert not (outcome.failed or outcome.skipped), kill_at
            events = [e for issue in repo.world.issues.values() for e in issue.timeline]
            return killed, repo.state(), sum(e["actor"] == IDENTITIES[identity] for e in events)

    _, *whole = outcome_after(0)
    for kill_at in count(1):
        killed, *found = outcome_after(kill_at)
        assert found == whole, kill_at
        if not killed:
            break
    assert kill_at > 15


def test_the_limits_hold_across_runs(repo, monkeypatch):
    monkeypatch.setattr("triage.backlog.pace.WRITES_AN_HOUR", 100)
    for _ in range(130):
        repo.crash(days=9)
    for name in ("bug", "auto-triaged"):
        repo.world.create_label(name)
    closes = (f"Close #{number} as a duplicate of #1" for number in range(2, 11))
    text, times = written(repo, *closes, *(f"Label #{number} bug" for number in range(11, 131))), []
    repo.github.intercept = lambda request: times.append(repo.clock.now()) if is_write(request) else None
    for _ in range(2):
        stopped = carry_out(repo, text, seconds=600)
        assert len(times) == 100 and "room for more at" in stopped.errors[0] and stopped.left
    assert not carry_out(repo, text).failed and len(times) == 9 * 3 + 120
    for most, span in ((80, timedelta(minutes=1)), (100, timedelta(hours=1))):
        assert all(later - at >= span for at, later in zip(times, times[most:], strict=False))


def test_it_stops_before_the_points_run_out(repo):
    for _ in range(30):
        repo.crash(days=9)
    repo.github.limit = 70
    text = written(repo, *(f"Label #{number} bug" for number in range(1, 31)))
    stopped = carry_out(repo, text)
    assert stopped.left and not stopped.failures and "run the same command again" in stopped.errors[0]
    repo.clock.advance(hours=1)
    assert len(carry_out(repo, text).records) == len(stopped.left)
