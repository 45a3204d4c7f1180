"""The rules, one row a case. Values go in and values come out: no stand-in is involved."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.model.issues import Issue
from triage.model.repository import Form, Repository
from triage.model.timeline import FullIssue, TimelineEvent
from triage.model.verdicts import Comparison, Evidence, IssueText, LikelyFile, SecondOpinion, Similar, Verdict
from triage.project.config import parse_config
from triage.project.project import Project
from triage.project.stored_dates import StoredDates
from triage.project.workflow import last_scheduled_run
from triage.rules.assessment import Assessment, Candidates, Owners
from triage.rules.closing import Fact
from triage.rules.comments import BotComment, read_marker, write_comment
from triage.rules.decide import decide
from triage.rules.decision_input import DecisionInput
from triage.rules.history import History
from triage.rules.owner import choose_owner
from triage.rules.races import pause_before_writing
from triage.rules.states import Scope, State, needs_verdict, state_of
from triage.rules.writes import (
    AddLabels,
    Assign,
    CloseAsDuplicate,
    Mark,
    RemoveLabels,
    Unmark,
    in_requests,
    totals_of,
)

US, OPENED = "github-actions[bot]", datetime(2027, 1, 5, tzinfo=UTC)
TEXT = "The lexer crashes on a tab inside a heredoc"
MORE = "It also happens under sustained load on our arm machines, roughly twice in every hour."
ISSUE, ORIGINAL = (
    Issue(2, TEXT, "", OPENED, "reporter"),
    Issue(1, TEXT, "", OPENED - timedelta(days=9), "other"),
)
SCOPE = Scope(OPENED - timedelta(days=1), OPENED - timedelta(days=1))
TRIAGED = f"{US} +bug, {US} +p2, {US} +auto-triaged"
CLOSED = f"{US} says <!-- issue-triage-action v1 closed 1 -->, {US} closed, {US} +auto-triaged"


def history(story="", config="", issue=ISSUE):
    """`ada +bug, ada -bug, bo says Hello, ada assigned bo, ada closed`, a second apart."""
    events, labels, assignees, closed_at = [], [], (), None
    for at, deed in enumerate(filter(None, story.replace(MORE, "MORE").split(", "))):
        actor, verb, *rest = deed.split(" ", 2)
        kind = {"+": "labeled", "-": "unlabeled"}.get(verb[0]) or {"says": "commented"}.get(verb, verb)
        subject = verb[1:] if "label" in kind else "".join(rest).replace("MORE", MORE)
        events.append(TimelineEvent(kind, issue.created_at + timedelta(seconds=at), actor, subject))
        labels = [name for name in labels if name != subject] + [subject] * (kind == "labeled")
        assignees = {"assigned": (subject,), "unassigned": ()}.get(kind, assignees)
        closed_at = events[-1].at if kind == "closed" else closed_at
    repository = Repository("a/b", account=US, forms=(Form("bug.yml", labels=("bug", "p3")),))
    snapshot = FullIssue(issue, tuple(labels), closed_at=closed_at, events=tuple(events), assignees=assignees)
    return History(snapshot, Project(repository, parse_config(config)))


@pytest.mark.parametrize(
    ("story", "state", "asks_the_model"),
    [
        ("", State.NEW, True),
        ("ada +bug, ada +p1, ada assigned bo", State.NEW, False),
        ("reporter +bug, ada +p1, ada assigned bo", State.NEW, True),
        (f"{US} +bug, {US} +p1, {US} assigned bo", State.NEW, True),
        ("ada closed", State.CLOSED, False),
        (TRIAGED, State.TRIAGED, False),
        (f"{TRIAGED}, reporter says +1", State.TRIAGED, False),
        (f"{TRIAGED}, bo says Same here", State.TRIAGED, False),
        (f"{TRIAGED}, bo says {MORE}", State.FOLLOWED_UP, True),
        (f"{TRIAGED}, bo says {MORE}, ada +cli", State.TRIAGED, False),
        (f"{TRIAGED}, reporter says {MORE}", State.UPDATED, True),
        (f"{TRIAGED}, ada -auto-triaged, reporter says {MORE}", State.TRIAGED, False),
        (f"{TRIAGED}, reporter says {MORE}, {US} -auto-triaged, {US} +auto-triaged", State.TRIAGED, False),
        (CLOSED, State.CLOSED_AS_DUPLICATE, False),
        (CLOSED.rpartition(", ")[0], State.UNFINISHED, True),
        (f"{CLOSED}, reporter says No", State.OBJECTED, True),
        (f"{CLOSED}, reporter says /reopen", State.APPEALED, True),
    ],
)
def test_states(story, state, asks_the_model):
    issue = history(story)
    assert (state_of(issue, SCOPE), needs_verdict(issue, state, SCOPE)) == (state, asks_the_model)


@pytest.mark.parametrize(
    ("story", "verdict", "added", "removed"),
    [
        ("", ("docs", "p3", 0.9), "docs p3", ""),
        ("", ("docs", "p3", 0.7), "docs p3 low-confidence", ""),
        ("", ("bug", "p0", 0.9), "bug p1", ""),
        ("", ("spam", "p1", 0.9), "spam p3", ""),
        ("ada +bug", ("docs", "p3", 0.9), "p3", ""),
        ("ada +docs, ada -docs", ("docs", "p3", 0.9), "p3", ""),
        ("ada +p1, ada -p1", ("docs", "p3", 0.9), "docs", ""),
        ("reporter +bug, reporter +p3", ("docs", "p1", 0.9), "docs p1", "bug p3"),
        ("reporter +bug, reporter +p3", ("docs", "p1", 0.7), "low-confidence", ""),
        ("reporter +bug, labeler[bot] +docs", ("docs", "p2", 0.9), "p2", "bug"),
        ("reporter +bug, labeler[bot] +docs", ("feature", "p2", 0.9), "p2", ""),
        (f"{TRIAGED}, reporter says {MORE}", ("docs", "p1", 0.9), "docs p1", "bug p2"),
        (f"{TRIAGED}, reporter says {MORE}", ("bug", "p3", 0.9), "", ""),
        (f"{TRIAGED}, reporter says {MORE}", ("docs", "p1", 0.7), "", ""),
    ],
)
def test_type_and_priority(story, verdict, added, removed):
    assessment = Assessment(IssueText(ISSUE), verdict=Verdict(*verdict))
    totals = totals_of(decide(DecisionInput(history(story), SCOPE), assessment).writes)
    written = [name for name in totals.labels_added if name != "auto-triaged"]
    assert (" ".join(written), " ".join(totals.labels_removed), bool(totals.mark)) == (added, removed, True)


def duplicate(relation="same", confidence=0.95):
    opinion = SecondOpinion(1, relation, confidence, "", TEXT, TEXT)
    evidence = Evidence((Similar(ORIGINAL, 0.5),), (LikelyFile("a.py", 0.5, "named"),))
    owners = Owners(("@bo",), (Candidates("an owner", ("bo",)),))
    compared = Comparison(opinion, IssueText(ISSUE, boilerplate=frozenset({"Steps"})), IssueText(ORIGINAL))
    return Assessment(IssueText(ISSUE), evidence, Verdict("bug", "p2", 0.9), compared, owners)


@pytest.mark.parametrize(
    ("story", "original", "opinion", "closes", "comment"),
    [
        ("", "", ("same", 0.9), 0, "closed"),
        ("", "", ("same", 0.9), 5, "duplicate"),
        ("", "", ("same", 0.8), 0, "duplicate"),
        ("", "", ("same", 0.7), 0, None),
        ("", "", ("related", 1), 0, None),
        ("", "", ("covered", 1), 0, "covered"),
        ("", "ada marked_duplicate Another symptom", ("covered", 1), 0, "closed"),
        ("bo says Me too", "", ("same", 1), 0, "duplicate"),
        ("", "ada +spam", ("same", 1), 0, None),
        ("", "ada closed", ("same", 1), 0, "discussed"),
    ],
)
def test_duplicates(story, original, opinion, closes, comment):
    facts = replace(closable(), history=history(story), original=history(original, issue=ORIGINAL))
    totals = totals_of(decide(replace(facts, recent_closes=closes), duplicate(*opinion)).writes)
    assert (totals.comment and totals.comment.content.kind) == comment
    assert (totals.closed, totals.assignee) == ((True, None) if comment == "closed" else (False, "bo"))


def closable():
    original = history(issue=ORIGINAL)
    return DecisionInput(history(), SCOPE, original, {"bo": 0}, author_is_maintainer=False, recent_closes=0)


@pytest.mark.parametrize(
    ("unread", "fact"), [("author_is_maintainer", Fact.AUTHOR), ("recent_closes", Fact.RECENT_CLOSES)]
)
def test_a_fact_that_was_not_read_blocks_the_close(unread, fact):
    assert decide(closable(), duplicate()).resolution.close
    resolution = decide(replace(closable(), **{unread: None}), duplicate()).resolution
    assert (resolution.close, resolution.fact_to_read, resolution.kept_open_by) == (
        False,
        fact,
        (fact.value,),
    )


def test_a_newer_issue_is_never_pointed_to():
    newer = replace(ORIGINAL, created_at=OPENED + timedelta(hours=1))
    assert decide(closable(), duplicate()).resolution.original == 1
    assert decide(replace(closable(), original=history(issue=newer)), duplicate()).resolution.original is None


@pytest.mark.parametrize(
    ("writes", "requests"),
    [
        ([AddLabels(("bug",)), RemoveLabels(("docs",)), Assign("bo"), Mark("done")], [4]),
        ([CloseAsDuplicate(1), Unmark("done"), AddLabels(("asked",)), Mark("done")], [1, 1, 2]),
    ],
)
def test_the_mark_shares_a_request_with_all_but_the_comment_and_the_close(writes, requests):
    assert [len(request) for request in in_requests(writes)] == requests


@pytest.mark.parametrize(
    ("story", "load", "recent", "assignee"),
    [
        ("", {"ada": 3, "bo": 1}, (), "bo"),
        ("", {"ada": 3, "bo": 1}, ("cy", "Ada"), "ada"),
        ("", {"ada": 12, "bo": 1}, ("ada",), "bo"),
        ("", {"cy": 9}, (), "cy"),
        ("", {}, (), None),
        ("ada assigned cy", {"ada": 0}, (), None),
        ("ada assigned cy, ada unassigned cy", {"ada": 0}, (), None),
    ],
)
def test_owner(story, load, recent, assignee):
    owners = Owners(
        candidates=(Candidates("named", ("ada", "bo")), Candidates("the fallback", ("cy",))), recent=recent
    )
    assert choose_owner(history(story), owners, load).assignee == assignee


@pytest.mark.parametrize(
    ("story", "seconds_later", "pause"),
    [
        (f"{US} +docs", 1, 5),
        (f"{US} +docs", 9, 0),
        (f"{US} +docs", -99, 11),
        (f"{US} +area/core", 1, 0),
        ("reporter says Hello", 2, 4),
        ("ada +docs", 0, 0),
        (TRIAGED, 2, 0),
    ],
)
def test_the_pause_before_writing(story, seconds_later, pause):
    assert pause_before_writing(history(story), OPENED + timedelta(seconds=seconds_later)) == pause


@pytest.mark.parametrize(
    ("cron", "workflow", "previous", "at"),
    [
        ("3 8 * * *", None, "04T08:03", "05T08:03"),
        (
            "3 8 * * *",
            "on: {schedule: [{cron: '3 8 * * *', timezone: America/Denver}]}",
            "03T15:03",
            "04T15:03",
        ),
        ("3 8 * * *", "on: {schedule: [{cron: '3 8 * * *'}, {cron: '0 17 * * *'}]}", "04T17:00", "05T08:03"),
        ("3 8 * * *", "on: {schedule: [{cron: '3 8 * * *', timezone: ../nowhere}]}", "04T08:03", "05T08:03"),
        ("no cron", "[not a workflow", "04T09:00", "05T09:00"),
    ],
)
def test_the_span_of_a_scheduled_run(cron, workflow, previous, at):
    firing = last_scheduled_run(cron, workflow, OPENED + timedelta(hours=9))
    assert [f"{time.astimezone(UTC):%dT%H:%M}" for time in (firing.previous, firing.at)] == [previous, at]


days = st.none() | st.dates(OPENED.date()).map(lambda day: datetime(day.year, day.month, day.day, tzinfo=UTC))


@given(st.text(max_size=100), days, days, days)
def test_stored_dates_read_back_and_replace_the_ones_before(description, since, digest, earlier):
    written = StoredDates(since, digest).written_into(StoredDates(earlier, earlier).written_into(description))
    assert len(written) <= 100 and StoredDates.read(written) == StoredDates(since, digest)


@given(
    st.sampled_from(["closed", "covered", "fixed"]),
    st.sampled_from([(), ("a",), ("a", "b-2")]),
    st.lists(st.integers(1, 10**9), max_size=3),
)
def test_a_comments_marker_reads_back(kind, replies, related):
    config = parse_config("replies: {a: {when: x, say: A}, b-2: {when: x, say: B}}")
    comment = BotComment(kind, 7, replies, tuple(related))
    assert read_marker(write_comment(comment, config)) == comment
