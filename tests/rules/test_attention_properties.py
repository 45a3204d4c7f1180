"""For any timeline, the queue and the daily limits keep their promises."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from triage.model.issues import Issue
from triage.model.repository import Label, Repository
from triage.model.timeline import FullIssue, TimelineEvent
from triage.project.config import Config
from triage.project.labels import FLAGS, MARK
from triage.project.project import Project
from triage.rules.attention import Reason, answered_flags, need_of
from triage.rules.history import History
from triage.rules.limits import LOOKS_AN_OUTSIDER, daily_use
from triage.rules.states import Scope
from triage.run.allowance import Allowance

US, START = "github-actions[bot]", datetime(2027, 1, 5, tzinfo=UTC)
PROJECT = Project(Repository("a/b", account=US, labels=(Label(MARK),)), Config())
MINUTE = timedelta(minutes=1)

flag_sets = st.lists(st.sampled_from(FLAGS), unique=True)
priorities = st.sampled_from(["p0", "p1", "p2"])
bystanders = st.lists(
    st.tuples(st.just("commented"), st.sampled_from(["reporter", "passer-by", "stale[bot]"]), st.just("Hi"))
    | st.sampled_from([("labeled", "stale[bot]", "stale"), ("assigned", "rota[bot]", "bo")]),
    max_size=6,
)
responses = st.sampled_from(
    [("commented", "ada", "On it"), ("labeled", "ada", "area/cli"), ("assigned", "ada", "bo")]
)


def opened(number=1, author="reporter", at=START):
    return FullIssue(Issue(number, "A crash", "", at, author))


def triaged(issue, labels, at=START + MINUTE):
    events = [TimelineEvent("labeled", at, US, name) for name in (*labels, MARK)]
    return replace(issue, labels=(*labels, MARK), events=(*issue.events, *events))


def then(issue, *deeds):
    for kind, actor, subject in deeds:
        event = TimelineEvent(kind, issue.events[-1].at + 60 * MINUTE, actor, subject)
        labels = (*issue.labels, subject) if kind == "labeled" else issue.labels
        issue = replace(issue, labels=labels, events=(*issue.events, event))
    return issue


def history(issue):
    return History(issue, PROJECT, maintainers=frozenset({"ada"}))


def reason(issue):
    need = need_of(history(issue), START)
    return need.reason if need else None


@given(priorities, flag_sets, bystanders)
def test_nobody_but_a_maintainer_takes_an_issue_out_of_the_queue(priority, flags, deeds):
    issue = triaged(opened(), [priority, *flags])
    assert (reason(issue) is None) == (priority == "p2" and not flags)
    assert reason(then(issue, *deeds)) is reason(issue)
    assert answered_flags(history(then(issue, *deeds))) == []


@given(priorities, flag_sets, bystanders, responses, bystanders)
def test_a_response_ends_every_reason_but_p0(priority, flags, before, response, later):
    issue = then(triaged(opened(), [priority, *flags]), *before, response, *later)
    assert reason(issue) is (Reason.P0 if priority == "p0" else None)
    assert answered_flags(history(issue)) == flags


@given(priorities, flag_sets)
def test_the_reason_is_the_most_urgent_of_those_that_each_label_gives(priority, flags):
    alone = [reason(triaged(opened(), [label])) for label in (priority, *flags)]
    most_urgent = min(filter(None, alone), key=lambda each: each.rank, default=None)
    issue = triaged(opened(), [priority, *flags])
    assert reason(issue) is most_urgent
    assert reason(replace(issue, closed_at=START + 2 * MINUTE)) is None


@given(st.sampled_from(FLAGS), responses)
def test_a_flag_that_goes_on_after_a_response_waits_for_the_next(flag, response):
    answered = then(triaged(opened(), ["p2"]), response)
    flagged = triaged(answered, [flag], at=answered.events[-1].at + MINUTE)
    assert reason(flagged) is not None and reason(then(flagged, response)) is None


class Timelines:
    """What an `Allowance` reads of a tracker."""

    def __init__(self):
        self.time, self.marked = START, []

    def now(self):
        return self.time

    def recently_marked(self, mark, since):
        return self.marked

    def is_maintainer(self, login):
        return login == "ada"


arrivals = st.tuples(
    st.sampled_from(["eve", "eve", "eve", "bo", "ada"]), st.sampled_from([1, 1, 1, 7, 400]), st.booleans()
)


@settings(max_examples=50)
@given(st.lists(arrivals, min_size=25, max_size=50), st.sampled_from([5, 15, 500]))
def test_a_look_is_held_back_exactly_when_the_last_day_has_reached_a_limit(issues, most_a_day):
    tracker, looks = Timelines(), []
    for number, (author, minutes, closes_it) in enumerate(issues, 1):
        tracker.time += minutes * MINUTE
        now = tracker.time
        today = Counter(login for login, at in looks if at > now - timedelta(days=1))
        assert daily_use(tracker.marked, PROJECT, START, now).looks == today

        issue = opened(number, author, now)
        allowance = Allowance(tracker, PROJECT, Scope(START, START), most_a_day, just_changed=())
        has_room = today.total() < most_a_day and (author == "ada" or today[author] < LOOKS_AN_OUTSIDER)
        assert allowance.take_look(history(issue)) == has_room
        assert allowance.held_back == ({} if has_room else {number: author})
        if has_room:
            looks.append((author, now))
            tracker.marked.append(replace(triaged(issue, ["p2"], now), closed_at=now if closes_it else None))
