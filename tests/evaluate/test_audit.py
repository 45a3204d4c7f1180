"""The audit counts what people changed, and nothing else."""

import html
import re

import pytest

from tests.harness import CRASH, HANG
from tests.standins.runner import button, commented

FORM = "name: Bug\ndescription: A bug\nlabels: [bug, p2]\nbody: []\n"
OTHER_BOT = "labeler[bot]"
MORE_DETAIL = (
    "It also fails on every file that our build makes, and nothing gets past it on any machine we own." * 2
)


def audited(repo, **inputs):
    step = repo.run(button(command="audit", **inputs))
    assert (step.status, repo.github.writes) == (0, [])
    return html.unescape(step.summary).replace("\u2060", "")


def triaged(repo, issue):
    assert repo.triage(issue).status == 0
    repo.clock.advance(hours=1)
    return issue


def swap(repo, issue, old, new, by="maintainer"):
    repo.world.unlabel(issue, old, by=by), repo.world.label(issue, new, by=by)


def test_a_forms_choice_that_the_action_kept_counts(repo):
    repo.world.files[".github/ISSUE_TEMPLATE/bug.yml"] = FORM
    issue = triaged(repo, repo.crash(labels=["bug", "p2"]))
    swap(repo, issue, "bug", "question")
    summary = audited(repo)
    assert "| type | bug (the form's) | question |" in summary and "| priority | 1 | 0 |" in summary


@pytest.mark.parametrize("typed_by_a_person", [False, True])
def test_what_people_set_before_the_action_looked_is_not_its_decision(repo, typed_by_a_person):
    issue = repo.crash()
    if typed_by_a_person:
        repo.world.label(issue, "bug")
    swap(repo, triaged(repo, issue), "bug", "question")
    summary = audited(repo)
    assert "| priority | 1 | 0 |" in summary
    assert ("| type |" in summary) is not typed_by_a_person


@pytest.mark.parametrize(("by", "count"), [("maintainer", 1), (OTHER_BOT, 0)])
def test_only_peoples_changes_count(repo, by, count):
    repo.configure("extra-labels: [windows]")
    repo.claude.verdicts[CRASH] = {"extra_labels": ["windows"]}
    _, twin = repo.twins()
    triaged(repo, twin)
    triaged(repo, hang := repo.hang())
    swap(repo, twin, "bug", "question", by), swap(repo, twin, "p2", "p1", by)
    repo.world.unlabel(twin, "windows", by=by), repo.world.reopen(twin, by=by)
    repo.world.unassign(hang, hang.assignees[0], by=by), repo.world.close(hang, by=by, duplicate_of=1)
    changed = dict(re.findall(r"^\| ([a-z ]+) \| \d+ \| (\d+) \| \d+% \|$", audited(repo), re.MULTILINE))
    kinds = ("type", "priority", "extra labels", "owner", "close", "left open")
    assert changed == dict.fromkeys(kinds, str(count))


def test_a_second_look_is_no_correction(repo):
    issue = triaged(repo, repo.crash())
    repo.claude.verdicts[CRASH] = {"type": "feature", "priority": "p1"}
    repo.world.comment(issue, MORE_DETAIL, by=issue.author)
    repo.run(commented(issue))
    assert "p1" in issue.labels and "bug" not in issue.labels
    summary = audited(repo)
    assert "| type | 1 | 0 |" in summary and "| priority | 1 | 0 |" in summary
    swap(repo, issue, "p1", "p2")
    assert "| priority | p1 | p2 |" in audited(repo)


@pytest.mark.parametrize(("native_type", "changed"), [("Defect", 0), ("Feature", 1)])
def test_moving_a_type_to_githubs_field_is_a_correction_only_if_it_means_another(repo, native_type, changed):
    issue = triaged(repo, repo.crash())
    repo.world.types = ["Defect", "Feature"]
    repo.configure("native-types: {bug: Defect, feature: Feature}")
    repo.world.unlabel(issue, "bug")
    repo.world.set_type(issue, native_type)
    assert f"| type | 1 | {changed} |" in audited(repo)


@pytest.mark.parametrize(("label", "changed"), [("kind/flake", 0), ("kind/feature", 1)])
def test_a_finer_type_is_no_correction(repo, label, changed):
    for name in ("kind/bug", "kind/feature", "kind/flake"):
        repo.world.create_label(name)
    repo.configure("labels: {bug: kind/bug, feature: kind/feature}")
    issue = triaged(repo, repo.crash())
    swap(repo, issue, "kind/bug", label)
    assert f"| type | 1 | {changed} |" in audited(repo)


def test_a_change_that_people_took_back_is_no_correction(repo):
    issue = triaged(repo, repo.crash())
    swap(repo, issue, "p2", "p1")
    assert "| priority | 1 | 1 |" in audited(repo)
    swap(repo, issue, "p1", "p2")
    summary = audited(repo)
    assert "| priority | 1 | 0 |" in summary and "Changes" not in summary


def test_native_types_and_priorities(repo):
    repo.world.types, repo.world.priorities = ["Bug", "Feature", "Task"], ["Urgent", "High", "Medium", "Low"]
    repo.configure("native-types: true\nnative-priority: true")
    issue = triaged(repo, repo.crash())
    repo.world.set_type(issue, "Task"), repo.world.set_priority(issue, "High")
    summary = audited(repo)
    assert "| type | Bug | Task |" in summary and "| priority | Medium | High |" in summary


def test_duplicates_that_people_closed_and_the_pointers(repo):
    repo.configure("duplicates: suggest")
    original, right = repo.twins()
    other = repo.world.open("Something else", days=2, number=3)
    wrong, fixed, _, missed, early = issues = [*(repo.crash() for _ in range(3)), repo.hang(), repo.hang()]
    repo.claude.verdicts[HANG] = {"suspects": []}
    for issue in (right, *issues):
        triaged(repo, issue)
    repo.world.close(right, duplicate_of=original.number), repo.world.close(wrong, duplicate_of=other.number)
    repo.world.close(fixed, fixed_files=["src/parser/lexer.py"]), repo.world.close(missed, duplicate_of=1)
    repo.world.close(early, duplicate_of=repo.hang().number)  # the action could not have known of that one
    summary = audited(repo)
    assert (
        "People closed 3 duplicates" in summary and "missed 1, and suggested another issue for 2" in summary
    )
    assert "1 right, 2 wrong, and 1 not ruled on" in summary
    assert "| left open | no duplicate | duplicate of #1 |" in summary
    assert "| left open | suggested #1 | duplicate of #3 |" in summary
    assert "| suggestion | suggested #1 | fixed |" in summary and summary.count("| suggestion |") == 1


def test_extra_and_team_labels(repo):
    repo.configure(
        "extra-labels: [windows, linux]\nteams: {acme/cloud: {label: cloud}, acme/web: {label: web}}"
    )
    issue = repo.world.open("Uploads fail", "See src/cloud/bucket.py", minutes=9)
    repo.claude.verdicts[issue.title] = {"extra_labels": ["windows"]}
    triaged(repo, issue)
    swap(repo, issue, "windows", "linux"), swap(repo, issue, "cloud", "web")
    repo.world.label(issue, "good first issue")
    summary = audited(repo)
    assert "| extra labels | windows | linux |" in summary and "| team label | cloud | web |" in summary
    assert "| windows | 1 | 1 | 0 |" in summary and "| linux | 0 | 0 | 1 |" in summary


@pytest.mark.parametrize(("chosen", "changed"), [(["one", "two", "three"], 0), (["one", "two"], 1)])
def test_a_label_that_the_action_had_no_room_for_is_no_miss(repo, chosen, changed):
    repo.configure("extra-labels: [one, two, three, four]")
    repo.claude.verdicts[CRASH] = {"extra_labels": chosen}
    repo.world.label(triaged(repo, repo.crash()), "four")
    assert f"| extra labels | 1 | {changed} |" in audited(repo)


def test_only_the_latest_issues_are_read_and_the_report_says_so(repo, monkeypatch):
    swap(repo, triaged(repo, repo.crash()), "bug", "question")
    triaged(repo, repo.hang())
    summary = audited(repo)
    assert "| type | 2 | 1 |" in summary and "leaves out" not in summary
    monkeypatch.setattr("triage.evaluate.audit.MAX_ISSUES", 1)
    summary = audited(repo)
    assert "| type | 1 | 0 |" in summary and "This leaves out the oldest 1 issue." in summary


def test_an_old_decision_is_left_out_even_if_people_changed_it_lately(repo):
    issue = triaged(repo, repo.crash())
    repo.clock.advance(days=31)
    swap(repo, issue, "bug", "question")
    assert "The action has decided nothing in this time." in audited(repo)
    assert "| type | 1 | 1 |" in audited(repo, since="40d")


@pytest.mark.parametrize("enabled", [True, False])
def test_a_forms_type_is_no_decision_if_the_config_turns_types_off(repo, enabled):
    repo.form(FORM)
    repo.configure(f"type: {enabled}")
    triaged(repo, repo.crash(labels=["bug", "p2"]))
    assert ("kept the issue form's type" in audited(repo)) is enabled


@pytest.mark.parametrize("typed_by_a_person", [False, True])
def test_a_forms_type_is_no_decision_if_a_person_also_chose_one(repo, typed_by_a_person):
    repo.form(FORM)
    issue = repo.crash(labels=["bug", "p2"])
    if typed_by_a_person:
        repo.world.label(issue, "question")
    triaged(repo, issue)
    assert ("kept the issue form's type" in audited(repo)) is not typed_by_a_person


@pytest.mark.parametrize("already_assigned", [False, True])
def test_a_team_label_is_no_miss_on_an_issue_that_had_an_owner(repo, already_assigned):
    repo.configure("teams: {acme/web: {label: web}}")
    issue = repo.crash()
    if already_assigned:
        repo.world.assign(issue, "bo")
    repo.world.label(triaged(repo, issue), "web")
    assert ("| team label | none | web |" in audited(repo)) is not already_assigned


def test_a_label_from_a_second_look_is_not_counted_as_peoples(repo):
    repo.configure("extra-labels: [windows, linux]")
    issue = triaged(repo, repo.crash())
    repo.world.label(issue, "linux")
    repo.claude.verdicts[CRASH] = {"extra_labels": ["windows"]}
    repo.says(issue, MORE_DETAIL)
    summary = audited(repo)
    assert "| windows | 1 | 0 | 0 |" in summary and "| linux | 0 | 0 | 1 |" in summary
