"""The action knows its own writes, whatever GitHub's order and lag, and finishes those that half failed."""

import pytest

from tests.backlog.helpers import carry_out, inherit, written
from tests.harness import CRASH, IDENTITIES, P0
from tests.run.scenarios import DETAILS, DONE, MORE, VAGUE, WAITING_REPLY, closed_twin, vague_issue
from tests.standins.github import is_write, operation
from tests.standins.mutations import Mutations
from tests.standins.quirks import LABEL_ORDERS, Quirks
from tests.standins.resolvers import error
from tests.standins.runner import button, commented
from tests.standins.server import Reply

RATE_LIMIT = Reply(403, {"message": "You have exceeded a secondary rate limit."}, {"retry-after": 60})
RAISED = {"bug", "p0", "auto-triaged"}


def break_mutation(monkeypatch, name, times=1, fault=("INTERNAL", "Something went wrong.")):
    """The first calls of one mutation in a Classify request fail, and the rest of their request runs."""
    real, left = getattr(Mutations, name), iter(range(times))

    def fail(self, info, input):
        if info.operation.name.value == "Classify" and next(left, None) is not None:
            raise error(*fault)
        return real(self, info, input)

    monkeypatch.setattr(Mutations, name, fail)


@pytest.mark.parametrize("identity", IDENTITIES)
@pytest.mark.parametrize("order", LABEL_ORDERS)
def test_its_labels_are_its_own_in_any_order_and_with_lag(repo, identity, order):
    repo.act_as(identity)
    repo.world.quirks = Quirks(label_order=order, lag=4, delay=8, shows_readded_labels=False)
    repo.configure(WAITING_REPLY)
    issue = vague_issue(repo, replies=["more"])
    assert "needs-info" in issue.labels
    repo.says(issue, DETAILS)
    assert set(issue.labels) == RAISED
    repo.morning()
    assert repo.claude.calls == []


@pytest.mark.parametrize("write", [1, 2])
def test_a_rate_limit_before_any_write_leaves_the_labels_its_own(repo, write):
    repo.configure(WAITING_REPLY)
    for name in ("support", "p3", "low-confidence", "needs-triage", "needs-info"):
        repo.world.create_label(name)
    repo.github.intercept = lambda r: RATE_LIMIT if is_write(r) and len(repo.github.writes) == write else None
    issue = vague_issue(repo, replies=["more"])
    assert len(repo.github.writes) == 3
    repo.github.intercept = lambda request: None
    repo.says(issue, DETAILS)
    assert set(issue.labels) == RAISED


def test_one_triage_is_one_request_after_the_comment_and_the_close(repo):
    repo.world.create_label("bug"), repo.world.create_label("p2")
    closed_twin(repo)
    assert list(map(operation, repo.github.writes)) == ["Comment", "Close", "Classify"]
    repo.triage(issue := repo.hang())
    assert (list(map(operation, repo.github.writes)), issue.assignees) == (["Classify"], ["bo"])


@pytest.mark.parametrize("closed_with", IDENTITIES)
@pytest.mark.parametrize("run_with", IDENTITIES)
@pytest.mark.parametrize("triaged_before", [False, True])
def test_reopen_works_whichever_token_made_the_close(repo, closed_with, run_with, triaged_before):
    issue = inherit(repo)[2]
    if triaged_before:
        repo.world.label(issue, "auto-triaged", by=IDENTITIES[run_with], at=issue.created_at)
    repo.act_as(closed_with)
    carry_out(repo, written(repo, "Close #2 as a duplicate of #1"))
    assert not issue.is_open
    repo.act_as(run_with)
    repo.says(issue, "/reopen")
    assert issue.is_open


def test_a_reporter_who_pastes_the_marker_and_closes_has_made_no_close_of_ours(repo):
    _, twin = repo.twins()
    repo.world.comment(twin, "<!-- issue-triage-action v1 closed 1 -->", by=twin.author)
    repo.world.close(twin, by=twin.author, duplicate_of=1)
    repo.says(twin, "/reopen")
    assert (twin.is_open, repo.github.writes) == (False, [])


@pytest.mark.parametrize("identity", IDENTITIES)
@pytest.mark.parametrize("part", ["addLabelsToLabelable", "removeLabelsFromLabelable"])
@pytest.mark.parametrize("look", [1, 2])
def test_the_next_run_finishes_a_request_that_half_failed(repo, monkeypatch, identity, part, look):
    repo.act_as(identity)
    if look == 1:
        repo.form("labels: [question, p3]")
        repo.claude.verdicts[VAGUE] = P0
        issue = repo.world.open(VAGUE, DETAILS, labels=["question", "p3"], minutes=10)
    else:
        issue = vague_issue(repo)
        repo.clock.advance(minutes=20)
        repo.world.comment(issue, DETAILS, by=issue.author)
    break_mutation(monkeypatch, part)
    assert (repo.sweep().status, "auto-triaged" in issue.labels) == (1, False)
    assert (repo.morning().status, set(issue.labels)) == (0, RAISED)


def test_a_write_that_always_fails_is_not_tried_for_ever(repo, monkeypatch):
    repo.form("labels: [question]")
    issue = repo.crash(labels=["question"])
    break_mutation(monkeypatch, "removeLabelsFromLabelable", times=99)
    assert [repo.morning(since="12d").status for _ in range(9)] == [1] * 8 + [0]
    assert "auto-triaged" in issue.labels


@pytest.mark.parametrize(("by", "labels"), [("maintainer", {"question", "p3"}), (None, {"bug", "p0"})])
def test_a_tokens_owner_who_ticks_the_labels_by_hand_is_not_overruled(repo, by, labels):
    repo.act_as("personal")
    if by:
        repo.claude.verdicts[VAGUE] = P0
        issue = repo.world.open(VAGUE, "Help")
        repo.world.label(issue, "question", "p3", "auto-triaged", "needs-triage", by=by)
    else:
        issue = vague_issue(repo, type="question")
    repo.says(issue, DETAILS)
    assert set(issue.labels) - {"needs-triage", "possible-p0"} == labels | {"auto-triaged"}


@pytest.mark.parametrize("identity", IDENTITIES)
def test_a_mark_that_a_person_removes_stays_off(repo, identity):
    repo.act_as(identity)
    repo.triage(issue := repo.crash())
    repo.says(issue, "+1")
    repo.clock.advance(days=300)
    repo.world.unlabel(issue, "auto-triaged")
    repo.morning()
    assert issue.labels == ["bug", "p2"]


@pytest.mark.parametrize(
    ("fault", "seconds"), [(RATE_LIMIT, 0), (None, 0), (None, 9)], ids=["limit", "at once", "slow"]
)
@pytest.mark.parametrize("how", ["comment", "edit"])
def test_what_the_reporter_adds_while_a_write_waits_is_read(repo, fault, seconds, how):
    def reporter_adds(request):
        if operation(request) != "Classify":
            return None
        repo.github.intercept = lambda request: None
        issue = repo.world.issues[1]
        repo.world.comment(issue, DETAILS, by=issue.author) if how == "comment" else repo.world.edit(
            issue, DETAILS
        )
        repo.clock.sleep(seconds)
        return fault

    repo.github.intercept = reporter_adds
    issue = vague_issue(repo)
    assert set(issue.labels) == RAISED
    repo.morning()
    assert repo.claude.calls == []


def test_a_comment_that_the_writes_reply_did_not_show_is_read_by_its_own_run(repo):
    issue = vague_issue(repo)
    repo.world.quirks.lag = 1  # so a comment sorts before the events of its second
    repo.world.comment(issue, DETAILS, by=issue.author, at=issue.timeline[-1]["at"])
    repo.run(commented(issue))
    assert set(issue.labels) == RAISED


@pytest.mark.parametrize(("days", "calls"), [(3, 1), (300, 0)])
def test_a_strangers_comment_does_not_wake_an_addition_from_long_ago(repo, days, calls):
    issue = vague_issue(repo)
    repo.clock.advance(days=1)
    repo.world.comment(issue, DETAILS, by=issue.author)
    repo.says(issue, "+1", by="stranger", minutes=days * 1440)
    assert len(repo.claude.calls) == calls


def test_apply_uses_up_no_second_look(repo):
    repo.configure("assignment: false\nextra-labels: [cli, lexer]")
    repo.triage(issue := repo.crash())
    for label in ("cli", "lexer"):
        repo.world.create_label(label), repo.clock.advance(minutes=5)
        carry_out(repo, written(repo, f"Label #1 `{label}`"))
    assert issue.labels == [*DONE, "cli", "lexer"]
    assert [len(repo.says(issue, said).records) for said in MORE * 2] == [1] * 5 + [0]


def test_the_audit_sees_a_correction_when_the_mark_is_the_oldest_label(repo):
    repo.installed()
    repo.triage(issue := repo.crash())
    repo.clock.advance(hours=1)
    repo.world.unlabel(issue, "bug"), repo.world.label(issue, "question")
    summary = repo.run(button(command="audit")).summary
    assert "| type | bug | question |" in summary and CRASH in summary


def test_a_part_that_the_token_may_not_write_leaves_the_issue_due(repo, monkeypatch):
    repo.world.priorities = ["Urgent", "High", "Medium", "Low"]
    repo.configure("native-priority: true")
    break_mutation(monkeypatch, "setIssueFieldValue", fault=("FORBIDDEN", "Resource not accessible"))
    assert repo.triage(issue := repo.crash()).status == 1
    assert (repo.morning().status, issue.priority, issue.labels) == (0, "Medium", ["bug", "auto-triaged"])


@pytest.mark.parametrize("after_a_rate_limit", [False, True])
def test_a_triage_that_is_redone_for_new_words_keeps_its_labels_its_own(repo, after_a_rate_limit):
    def slow_write(request):
        if operation(request) != "Classify":
            return None
        if after_a_rate_limit and repo.operations.count("Classify") == 1:
            return RATE_LIMIT
        repo.github.intercept = lambda request: None
        repo.world.comment(issue, MORE[0], by=issue.author)
        return repo.clock.sleep(9)

    issue, repo.github.intercept = repo.crash(), slow_write
    repo.claude.verdicts[CRASH] = lambda shown: {"priority": "p2" if "<comment>" in shown else "p3"}
    repo.triage(issue)
    assert set(issue.labels) == set(DONE)
    repo.claude.verdicts[CRASH] = {"priority": "p1"}
    repo.says(issue, MORE[1])
    assert set(issue.labels) == {"bug", "p1", "auto-triaged"}
