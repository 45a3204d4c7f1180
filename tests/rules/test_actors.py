"""Whose write is it? Other workflows share the action's account, and so does a personal token's owner."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.harness import CRASH, IDENTITIES
from tests.standins.claude import prompt
from tests.standins.runner import button, schedule
from tests.standins.world import BOT
from triage.model.issues import Issue
from triage.model.repository import Form, Repository
from triage.model.timeline import ListedIssue, TimelineEvent
from triage.project.config import parse_config
from triage.project.project import Project
from triage.rules.authorship import Actor, Authorship

OPENED = datetime(2027, 1, 5, tzinfo=UTC)
MARK = (600, BOT, "labeled", "auto-triaged")
CLOSING = "<!-- issue-triage-action v1 closed 1 -->"


@pytest.mark.parametrize(
    ("events", "actor"),
    [
        ([(90, "ada", "labeled", "bug")], Actor.MAINTAINER),
        ([(90, "ada", "commented", "Hm")], Actor.OTHER_PERSON),
        ([(90, "boss", "commented", "Hm")], Actor.MAINTAINER),
        ([(90, "reporter", "commented", "Hm")], Actor.REPORTER),
        ([(1, "reporter", "labeled", "Bug")], Actor.FORM),
        ([(1, "reporter", "assigned", "ada")], Actor.FORM),
        ([(1, "reporter", "labeled", "docs")], Actor.REPORTER),
        ([(90, "reporter", "labeled", "bug")], Actor.REPORTER),
        ([(90, "labeler[bot]", "labeled", "bug")], Actor.AUTOMATION),
        ([(90, "k8s-ci-robot", "labeled", "bug")], Actor.AUTOMATION),
        ([(90, "Helpful-Bot", "commented", "Hi")], Actor.AUTOMATION),
        ([(90, "jenkins", "commented", "Hi")], Actor.AUTOMATION),
        ([(599, BOT, "labeled", "bug"), MARK], Actor.THE_ACTION),
        ([(599, BOT, "labeled", "bug")], Actor.AUTOMATION),
        ([(590, BOT, "labeled", "bug"), MARK], Actor.AUTOMATION),
        ([(599, BOT, "labeled", "stale"), MARK], Actor.AUTOMATION),
        ([(599, BOT, "labeled", "docs"), (599, BOT, "labeled", "bug"), MARK], Actor.AUTOMATION),
        ([(599, "ada", "labeled", "bug"), (600, "ada", "labeled", "auto-triaged")], Actor.MAINTAINER),
        ([(605, BOT, "labeled", "bug"), MARK], Actor.THE_ACTION),
        ([(606, BOT, "labeled", "bug"), MARK], Actor.AUTOMATION),
        ([(900, BOT, "closed", ""), (91, BOT, "commented", CLOSING)], Actor.THE_ACTION),
        ([(900, BOT, "closed", ""), (91, BOT, "commented", CLOSING), MARK], Actor.AUTOMATION),
        ([(90, BOT, "commented", "Welcome!"), (91, BOT, "commented", CLOSING)], Actor.AUTOMATION),
        ([(90, BOT, "closed", "")], Actor.AUTOMATION),
    ],
)
def test_the_first_events_actor(events, actor):
    timeline = tuple(
        TimelineEvent(kind, OPENED + timedelta(seconds=at), who, what) for at, who, kind, what in events
    )
    repository = Repository("a/b", account=BOT, forms=(Form("bug.yml", labels=("bug",), assignees=("ada",)),))
    listing = ListedIssue(Issue(2, "Title", "", OPENED, "reporter"), events=timeline)
    project = Project(repository, parse_config("robots: [Jenkins]"))
    assert Authorship(listing, project, frozenset({"boss"})).actor(timeline[0]) is actor


@pytest.mark.parametrize(("confidence", "flags"), [(0.9, []), (0.5, ["low-confidence"])])
def test_a_labeler_workflows_label_is_not_the_actions(repo, confidence, flags):
    repo.form("labels: [bug]")
    issue = repo.crash(labels=["bug"])
    repo.world.label(issue, "documentation", by=BOT)
    repo.claude.verdicts[CRASH] = {"confidence": confidence}
    repo.triage(issue)
    assert issue.labels == ["bug", "documentation", "p2", *flags, "auto-triaged"]
    repo.triage(repo.world.open("The lexer crashes on a form feed"))
    assert '<i number="1" state="open" labels="documentation">' in prompt(repo.claude.calls[0])


def test_a_labeler_workflows_label_is_exported(live):
    issue = live.crash()
    live.world.label(issue, "documentation", by=BOT, at=issue.created_at)
    live.triage(issue)
    assert json.loads(live.cli("export", "--repo", "acme/widgets").stdout)["labels"] == ["documentation"]


def test_what_a_personal_tokens_owner_took_is_never_closed(repo):
    repo.act_as("personal")
    _, twin = repo.twins()
    repo.world.label(twin, "bug", "p2", by=IDENTITIES["personal"])
    repo.world.assign(twin, "maintainer", by=IDENTITIES["personal"])
    repo.sweep()
    (record,) = repo.run(button(issue="2")).records
    assert twin.is_open and "someone has engaged with it" in record["kept_open_by"]


def test_a_stale_bots_close_is_not_ours_to_reopen(repo):
    _, twin = repo.twins()
    repo.claude.opinions[CRASH] = {"confidence": 0.8}
    repo.triage(twin)
    repo.clock.advance(days=5)
    repo.world.close(twin, "NOT_PLANNED", by=BOT)
    repo.says(twin, "/reopen")
    assert not twin.is_open


def test_a_priority_field_that_a_person_set_is_the_priority(repo):
    repo.world.priorities = ["Urgent", "High", "Medium", "Low"]
    issue = repo.crash()
    repo.world.set_priority(issue, "High")
    assert (repo.triage(issue).outputs["priority"], issue.labels) == ("p1", ["bug", "auto-triaged"])


def test_native_priority_writes_the_field_and_respects_its_removal(repo):
    repo.world.priorities = ["Urgent", "High", "Medium", "Low"]
    repo.configure("native-priority: true")
    issue = repo.crash()
    assert repo.triage(issue).records[0]["native_priority"] == issue.priority == "Medium"
    repo.clock.advance(hours=1)
    repo.world.set_priority(issue, None)
    repo.run(button(issue="1"))
    assert (issue.priority, issue.labels) == (None, ["bug", "auto-triaged"])


@pytest.mark.parametrize("link", ["ParentIssueAdded", "SubIssueAdded", "BlockedByAdded", "BlockingAdded"])
def test_a_link_to_other_work_is_engagement(repo, link):
    _, twin = repo.twins()
    repo.world.record(twin, f"{link}Event", "maintainer")
    assert repo.triage(twin).records[0]["kept_open_by"] == ["someone has engaged with it"]


def test_someone_with_triage_access_is_a_maintainer(repo):
    _, twin = repo.twins()
    repo.world.triagers.add(twin.author)
    assert repo.triage(twin).records[0]["kept_open_by"] == ["its author is a maintainer"]


def test_a_stale_bot_does_not_wake_the_backlog_and_new_issues_go_first(repo):
    repo.installed()
    old = [repo.world.open(f"Old report {number}", days=400) for number in range(250)]
    for issue in old:
        repo.world.label(issue, "stale", by=BOT), repo.world.comment(issue, "This is stale.", by=BOT)
    repo.world.comment(old[0], "Still happens for me", by="passer-by")
    urgent = repo.outage()
    assert [r["number"] for r in repo.run(schedule()).records] == [urgent.number, old[0].number]
    assert all(issue.labels == ["stale"] for issue in old[1:])


@pytest.mark.parametrize("seen", ["labelled", "commented", "commented in private", "opened"])
def test_a_plus_one_does_not_wake_what_a_maintainer_has_seen(repo, seen):
    repo.installed()
    repo.world.private_members.add("bo")
    issue = repo.crash(days=365, author="ada" if seen == "opened" else "reporter")
    if seen == "labelled":
        repo.world.label(issue, "rule", "help wanted", at=issue.created_at)
    elif seen != "opened":
        repo.world.comment(
            issue, "Makes sense.", by="bo" if "private" in seen else "ada", at=issue.created_at
        )
    repo.world.comment(issue, "+1", by="passer-by")
    assert (repo.run(schedule()).status, repo.github.writes, repo.claude.calls) == (0, [], [])
