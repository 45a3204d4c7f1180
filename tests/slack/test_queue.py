"""Each open issue has one reason at most why it needs a person, and keeps it until a maintainer responds."""

import re
from urllib.parse import unquote_plus

import pytest

from tests.backlog.helpers import carry_out, written
from tests.harness import CRASH, HANG, IDENTITIES, OUTAGE
from tests.run.scenarios import DONE, WAITING_REPLY, vague_issue
from tests.standins.runner import changed, schedule
from tests.standins.slack import text_of

RESPONSES = {
    "comments": lambda world, issue: world.comment(issue, "I'll look.", by="ada"),
    "comments as a private member": lambda world, issue: world.comment(issue, "I'll look.", by="bo"),
    "relabels": lambda world, issue: world.label(issue, "area/cli"),
    "assigns": lambda world, issue: world.assign(issue, "cy"),
}


def listed(repo):
    """The numbers that start the lines of the last message."""
    return [
        int(n) for sent in repo.slack.messages[-1:] for n in re.findall(r"• <\S+\|#(\d+)>", text_of(sent))
    ]


@pytest.mark.parametrize("identity", IDENTITIES)
@pytest.mark.parametrize("response", [*RESPONSES, None])
def test_the_flags_come_off_once_a_maintainer_responds(repo, identity, response):
    repo.act_as(identity)
    repo.world.private_members.add("bo")
    issue = vague_issue(repo)
    repo.clock.advance(hours=1)
    RESPONSES.get(response, lambda world, issue: world.comment(issue, "+1", by="passer-by"))(
        repo.world, issue
    )
    repo.morning()
    flags = set() if response else {"low-confidence", "needs-triage"}
    assert (set(issue.labels) - {"support", "p3", "auto-triaged", "area/cli"}, repo.claude.calls) == (
        flags,
        [],
    )
    assert listed(repo) == ([] if response else [1])


def test_a_flag_comes_off_however_long_ago_the_response_was(repo):
    issue = vague_issue(repo)
    repo.clock.advance(hours=1)
    repo.world.assign(issue, "cy")
    repo.morning(days=90)
    assert issue.labels == ["support", "p3", "auto-triaged"]


def test_someone_elses_needs_triage_stays_on_but_leaves_the_queue(repo):
    issue = repo.crash()
    repo.world.label(issue, "needs-triage", by="labeler[bot]", at=issue.created_at)
    repo.morning(days=0)
    assert listed(repo) == [1]
    repo.says(issue, "On it.", by="ada"), repo.crash(minutes=0, author="ada"), repo.morning()
    assert "needs-triage" in issue.labels and 1 not in listed(repo)


@pytest.mark.parametrize(("author", "flagged"), [("ada", False), ("bo", False), ("reporter", True)])
def test_a_maintainers_own_issue_does_not_wait_for_an_owner(repo, author, flagged):
    repo.world.private_members.add("bo")
    repo.triage(issue := repo.world.open("Colours are wrong", "See src/misc/colours.py", author))
    assert (issue.assignees, "needs-triage" in issue.labels) == ([], flagged)


def test_each_issue_is_listed_once_the_most_urgent_first_with_its_age_and_owner(repo):
    repo.twins()
    repo.claude.opinions[CRASH] = {"confidence": 0.8}
    repo.claude.verdicts |= {CRASH: {"confidence": 0.5}, HANG: {"priority": "p1", "confidence": 0.5}}
    repo.morning(days=0)
    repo.clock.advance(days=5)
    repo.hang(), repo.world.open("Colours are wrong", "See src/misc/colours.py", minutes=10), repo.outage()
    repo.morning()
    lines = re.sub(r"<\S+\|(#\d+)>", r"\1", text_of(repo.slack.messages[0])).splitlines()
    assert lines[1:8] == [
        "*:rotating_light: Now*",
        f"• #5 {OUTAGE} · p0: “Our production shop is down” · 24 h · no owner",
        f"• #3 {HANG} · p1, unanswered · 24 h · bo",
        "*New*",
        "• #4 Colours are wrong · needs an owner · 24 h",
        "*Older*",
        f"• #2 {CRASH} · may duplicate #1 · 6 d · ada",
    ]


def test_the_rest_of_a_long_list_is_a_link_to_a_search(repo):
    repo.installed(days=30)
    for days in range(22, 0, -1):
        repo.world.open(f"Nobody owns {days}", days=days)
    repo.morning(days=0), repo.world.open("Nor this"), repo.morning()
    assert listed(repo) == [23, 1, 2, 3]
    (url,) = re.findall(r"<(\S+)\|19 more>, the oldest 20 d", repo.told["Older"])
    assert unquote_plus(url).endswith(
        'is:open label:"needs-triage" created:2026-12-17..2027-01-04 sort:created-asc'
    )


@pytest.mark.parametrize("verdict", [{"priority": "p1"}, {"data_loss_quote": "never gives up"}])
def test_what_is_urgent_stays_however_old_until_it_is_answered(repo, verdict):
    repo.claude.verdicts[HANG] = verdict
    repo.triage(issue := repo.hang())
    repo.morning(days=200)
    assert "200 d · bo" in repo.told["Now"]
    repo.world.comment(issue, "Looking into it.", by="bo")
    repo.morning()
    assert repo.slack.messages == [] and len(issue.labels) == len(DONE)


@pytest.mark.parametrize("corrected", [True, False])
def test_the_audit_line_comes_only_with_a_correction(repo, corrected):
    repo.triage(issue := repo.crash())
    repo.clock.advance(hours=1)
    if corrected:
        repo.world.unlabel(issue, "bug"), repo.world.label(issue, "question")
    repo.hang(), repo.morning()
    assert (
        "Changed by people in the last 7 days: type 1 of 2." in text_of(repo.slack.messages[0])
    ) == corrected


def test_the_work_of_apply_is_no_news_and_no_burst(repo):
    repo.installed()
    for number in range(4):
        repo.crash(days=100, minutes=-number)
    repo.hang(days=100), repo.outage(), repo.morning(days=0), repo.world.close(repo.world.issues[6])
    repo.clock.advance(hours=1)
    steps = [f"Close #{number} as a duplicate of #1" for number in (2, 3, 4)]
    assert len(carry_out(repo, written(repo, *steps, "Label #5 `bug`, `p1`")).records) == 4
    repo.morning()
    assert repo.slack.messages == []


def test_a_broken_config_is_a_failure_that_slack_hears_of(repo):
    repo.configure("prioritty: false")
    assert repo.run(schedule()).status == 2 and "prioritty" in repo.told["Failures"]


@pytest.mark.parametrize(
    ("by", "said", "stays_on"),
    [("reporter", "3.12", False), ("passer-by", "3.12 here", False), ("reporter", "Will do", True)],
)
@pytest.mark.parametrize("asked_by", ["the action", "a maintainer"])
def test_a_waiting_label_comes_off_for_an_answer_whoever_asked_and_whoever_answers(
    repo, by, said, stays_on, asked_by
):
    repo.configure(WAITING_REPLY)
    issue, request = vague_issue(repo, replies=["more"] if asked_by == "the action" else []), "Tell us more."
    if asked_by == "a maintainer":
        repo.clock.advance(days=20)
        repo.world.comment(issue, request := "Which version?"), repo.world.label(issue, "needs-info")
    repo.says(issue, said, by)
    assert f"<request>{request}</request>" in repo.claude.calls[0].body.decode()
    assert ("needs-info" in issue.labels) == stays_on


@pytest.mark.parametrize(("by", "enters"), [("reporter", True), ("passer-by", False)])
def test_a_report_that_its_reporter_withdraws_enters_the_queue(repo, by, enters):
    issue = vague_issue(repo)
    repo.morning()
    repo.world.comment(issue, "Can you say more?")
    repo.clock.advance(hours=1)
    repo.world.comment(issue, "Never mind, it was my own mistake.", by=by)
    for _ in range(2):
        repo.world.open("Other news", author="ada"), repo.morning()
        assert ("withdrawn by its reporter" in text_of(repo.slack.messages[0])) == enters
    assert ("needs-triage" in issue.labels, issue.is_open) == (enters, True)


@pytest.mark.parametrize("action", ["closed", "deleted", "pinned", "typed", "transferred", "unheard_of"])
def test_no_event_on_an_issue_is_an_error_and_each_does_what_is_due(repo, action):
    issue, gone = repo.crash(), repo.hang()
    repo.world.delete(gone)
    assert (repo.run(changed(issue, action)).status, issue.labels) == (0, DONE)
    assert (repo.run(changed(gone, action)).status, repo.github.writes) == (0, [])


def test_the_events_of_a_new_issues_labels_leave_it_to_its_own_run(repo):
    issue = repo.crash(minutes=1)
    repo.run(changed(issue, "labeled", "bug"))
    assert (issue.labels, repo.claude.calls) == ([], [])


@pytest.mark.parametrize("age", [{"hours": 5}, {"days": 400}])
def test_a_reopened_issue_gets_a_look(repo, age):
    repo.installed()
    repo.world.close(issue := repo.crash(**age))
    repo.sweep()
    repo.world.reopen(issue)
    repo.run(changed(issue, "reopened"))
    assert (issue.labels, issue.assignees) == (DONE, ["ada"])


def test_a_close_of_ours_that_a_maintainer_undoes_gets_its_owner(repo):
    _, twin = repo.twins()
    repo.triage(twin), repo.clock.advance(hours=1), repo.world.reopen(twin)
    repo.run(changed(twin, "reopened"))
    assert (twin.is_open, twin.assignees, twin.labels) == (True, ["ada"], DONE)
    repo.morning()
    assert repo.claude.calls == []


@pytest.mark.parametrize(("chosen_by_hand", "owner"), [(False, "cy"), (True, "ada")])
def test_a_transferred_issue_gets_its_new_owner(repo, chosen_by_hand, owner):
    issue = repo.crash(days=1)
    if chosen_by_hand:
        repo.world.assign(issue, "ada")
    repo.triage(issue), repo.clock.advance(days=1)
    repo.world.set_codeowners("/src/parser/ @cy")
    repo.world.record(issue, "TransferredEvent", "maintainer")
    repo.triage(issue)
    assert issue.assignees == [owner]
    repo.morning()
    assert repo.claude.calls == []


@pytest.mark.parametrize(
    ("title", "labels"), [("Crash in the dashboard view", DONE), ("CI dashboard", DONE[2:])]
)
def test_the_model_tells_an_apps_report_from_its_bookkeeping(repo, title, labels):
    issue = repo.world.open(title, "See src/parser/lexer.py", "sentry[bot]", minutes=10)
    repo.sweep()
    assert issue.labels == labels
    repo.world.edit(issue, "Three more lines were added here today")
    repo.clock.advance(hours=1), repo.run(changed(issue, "edited"))
    assert repo.claude.calls == []


@pytest.mark.parametrize(("by", "waits"), [("reporter", True), ("maintainer", False)])
def test_a_label_from_a_template_that_has_since_changed_is_no_response(repo, by, waits):
    repo.installed()
    repo.claude.verdicts[HANG] = {"priority": "p1"}
    issue = repo.hang()
    repo.world.label(issue, "from-a-template", by=by, at=issue.created_at)
    repo.morning()
    assert listed(repo) == ([1] if waits else [])


@pytest.mark.parametrize("authors", ["user-{}", "reporter"])
def test_old_p0s_crowd_out_no_new_alert(repo, authors):
    repo.installed()
    for number in range(11):
        old = repo.world.open(f"Outage {number}", author=authors.format(number), days=50)
        repo.world.label(old, "p0", at=old.created_at)
    repo.claude.verdicts[HANG] = {"vulnerability_quote": "never gives up"}
    issue = repo.hang(author="reporter")
    repo.morning()
    assert listed(repo)[-1] == issue.number and " more>" in repo.told["Now"]


@pytest.mark.parametrize(("author", "lines"), [("outsider", 3), ("sentry[bot]", 5)])
def test_only_an_outsiders_urgent_lines_are_cut_short(repo, author, lines):
    repo.installed()
    for number in range(5):
        repo.claude.verdicts[title := f"Crash {number}"] = {"priority": "p1"}
        repo.world.open(title, author=author, hours=1)
    repo.morning()
    assert len(listed(repo)) == lines


@pytest.mark.parametrize(("author", "calls"), [("ada", 0), ("reporter", 1)])
def test_a_maintainers_notes_on_their_own_issue_cost_no_call(repo, author, calls):
    repo.triage(issue := repo.crash(author=author))
    repo.says(issue, "It also happens with two tabs in a row.")
    assert len(repo.claude.calls) == calls


def test_a_long_title_shows_that_it_was_cut(repo):
    repo.installed()
    repo.world.open("Nobody owns this " * 9, hours=1)
    repo.morning()
    assert "Nobody owns… · needs an owner" in repo.told["New"]
