"""For any timeline and any verdict, the policy keeps its promises."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from triage.model.issues import PRIORITIES, TYPES, Issue
from triage.model.repository import Form, Repository
from triage.model.timeline import FullIssue, TimelineEvent
from triage.model.verdicts import Comparison, IssueText, SecondOpinion, Verdict
from triage.project.config import Config
from triage.project.project import Project
from triage.rules.assessment import Assessment, Candidates, Owners
from triage.rules.comments import read_marker
from triage.rules.decide import decide
from triage.rules.decision_input import DecisionInput
from triage.rules.history import History
from triage.rules.states import Scope
from triage.rules.writes import totals_of
from triage.text.markdown import asks_to_reopen

US, OPENED = "github-actions[bot]", datetime(2027, 1, 5, tzinfo=UTC)
TEXT = "The lexer crashes on a tab inside a heredoc"
ISSUE = Issue(2, TEXT, "", OPENED, "reporter")
REPOSITORY = Repository("a/b", account=US, forms=(Form("bug.yml", labels=("bug",)),))
PROJECT = Project(REPOSITORY, Config())

labels = st.sampled_from(["bug", "docs", "p0", "p2", "needs-triage", "low-confidence"])
deeds = st.lists(
    st.tuples(st.sampled_from(["labeled", "labeled", "unlabeled"]), labels)
    | st.tuples(st.sampled_from(["assigned", "unassigned", "commented"]), st.just("ada")),
    max_size=5,
)
verdicts = st.builds(
    Verdict, st.sampled_from(TYPES), st.sampled_from(PRIORITIES), st.sampled_from([0.3, 0.7, 0.9])
)


def after(snapshot, actor, deeds):
    for kind, subject in deeds:
        has, holds = snapshot.labels, snapshot.assignees
        has = {"labeled": (*has, subject), "unlabeled": tuple(n for n in has if n != subject)}.get(kind, has)
        holds = {"assigned": (subject,), "unassigned": ()}.get(kind, holds)
        event = TimelineEvent(kind, OPENED + timedelta(seconds=len(snapshot.events)), actor, subject)
        snapshot = replace(
            snapshot, labels=tuple(dict.fromkeys(has)), assignees=holds, events=(*snapshot.events, event)
        )
    return snapshot


def plan_for(snapshot, verdict, days_older):
    original = Issue(1, TEXT, "", OPENED - timedelta(days=days_older), "other")
    comparison = Comparison(
        SecondOpinion(1, "same", 1.0, "", TEXT, TEXT), IssueText(ISSUE, ""), IssueText(original, "")
    )
    assessment = Assessment(
        IssueText(ISSUE),
        verdict=verdict,
        comparison=comparison,
        owners=Owners(("@bo",), (Candidates("owner", ("bo",)),)),
    )
    facts = DecisionInput(
        History(snapshot, PROJECT),
        Scope(OPENED, OPENED, named=True),
        History(FullIssue(original), PROJECT),
        {"bo": 0},
        author_is_maintainer=False,
        recent_closes=0,
    )
    return totals_of(decide(facts, assessment).writes)


@settings(max_examples=500)
@given(st.booleans(), deeds, verdicts, verdicts, st.sampled_from([1, -1]))
def test_people_win_and_a_second_verdict_changes_nothing(from_form, by_person, verdict, second, days_older):
    arrived = after(FullIssue(ISSUE), "reporter", [("labeled", "bug")] if from_form else [])
    snapshot = after(arrived, "maintainer", by_person)
    plan = plan_for(snapshot, verdict, days_older)

    touched = {subject for _, subject in by_person}
    assert set(plan.labels_removed) <= ({"bug"} if from_form else set()) - touched
    assert not set(plan.labels_added) & {subject for kind, subject in by_person if kind == "unlabeled"}
    ends_with = {*snapshot.labels, *plan.labels_added} - set(plan.labels_removed)
    for group in map(set, (TYPES, PRIORITIES)):
        assert len(ends_with & group) == 1 or not set(plan.labels_added) & group
        assert ends_with & group or touched & group
    assert "p0" not in plan.labels_added and ("spam" not in plan.labels_added or verdict.confidence > 0.7)
    assert not (plan.assignee and any(kind.endswith("assigned") for kind, _ in by_person))
    assert not plan.closed or (days_older > 0 and not by_person and not plan.assignee)
    if plan.comment:
        assert days_older > 0 and read_marker(plan.comment.text) and not asks_to_reopen(plan.comment.text)

    written = [("labeled", name) for name in plan.labels_added if name != "auto-triaged"]
    written += [("unlabeled", name) for name in plan.labels_removed]
    if plan.assignee:
        written.append(("assigned", plan.assignee))
    if plan.comment:
        written.append(("commented", plan.comment.text))
    again = plan_for(after(snapshot, US, [*written, ("labeled", "auto-triaged")]), second, days_older)
    if ends_with & set(TYPES) and "spam" not in ends_with:
        assert replace(again, assignee=None, mark=None) == totals_of([])


@given(st.text())
def test_only_a_comment_that_starts_with_the_marker_is_a_note(text):
    marker = "<!-- issue-triage-action v1 closed 12 -->"  # as released: every later release must read it
    assert read_marker(marker + text).original == 12
    assert read_marker(f"> {marker}{text}") is None
