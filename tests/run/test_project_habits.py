"""With no config, the action follows the labels, issue types and habits that the project has."""

import pytest

from tests.harness import CRASH, HANG
from triage.project.labels import ROLES


def has_labels(repo, *names):
    for name in names:
        repo.world.create_label(name)


def has_our_label(repo, name, role):
    repo.world.create_label(name, description=ROLES[role].description)


@pytest.mark.parametrize("by_form", [False, True])
@pytest.mark.parametrize(
    ("existing", "verdict"), [("kind/support", "question"), ("kind/question", "support")]
)
def test_one_label_serves_questions_and_support(repo, existing, verdict, by_form):
    has_labels(repo, "kind/bug", existing)
    repo.form(f"labels: [{existing}]", name="question.yml")
    repo.claude.verdicts[CRASH] = {"type": verdict}
    repo.triage(issue := repo.crash(labels=[existing] * by_form))
    assert issue.labels == [existing, "p2", "auto-triaged"]


def test_the_config_can_keep_questions_and_support_apart(repo):
    has_labels(repo, "question")
    repo.configure("labels: {support: support}")
    repo.claude.verdicts[CRASH] = {"type": "support"}
    repo.triage(issue := repo.crash())
    assert issue.labels == ["support", "p2", "auto-triaged"]


@pytest.mark.parametrize("by_form", [False, True])
@pytest.mark.parametrize(
    ("label", "gets_type"),
    [
        ("refactor", False),
        ("✅ Test", False),
        ("リファクタリング", False),
        ("area/parser", True),
        ("help wanted", True),
        ("p2", True),
    ],
)
def test_a_maintainers_own_kind_of_issue_gets_no_second_type(repo, label, gets_type, by_form):
    if by_form:
        repo.form(f"labels: [{label}]", name="work.yml")
    repo.triage(issue := repo.crash(author="ada", labels=[label]))
    assert set(issue.labels) == {label, "p2", "auto-triaged", *["bug"] * gets_type}


def test_a_label_from_an_outsiders_form_or_a_robot_is_not_a_maintainers_kind(repo):
    repo.form("labels: [refactor]", name="work.yml")
    outsiders, maintainers = repo.crash(labels=["refactor"]), repo.hang(author="ada")
    repo.world.label(maintainers, "test", by="labeller[bot]")
    repo.triage(outsiders), repo.triage(maintainers)
    assert "bug" in outsiders.labels and "bug" in maintainers.labels


def test_the_state_that_a_question_form_applies_is_no_type(repo):
    has_labels(repo, "バグ", "要議論")
    repo.form("name: 質問・相談\nlabels: [要議論]", name="question.yml")
    repo.claude.verdicts[HANG] = {"type": "question"}
    bug, question = repo.crash(labels=["要議論"]), repo.hang()
    repo.triage(bug), repo.triage(question)
    assert (bug.labels[:2], question.labels[0]) == (["要議論", "バグ"], "question")


@pytest.mark.parametrize(
    ("existing", "config", "native", "labels"),
    [
        ([], "", "Bug", []),
        (["question", "documentation"], "", "Bug", []),
        (["bug"], "", None, ["bug"]),
        (["enhancement"], "", None, ["bug"]),
        ([], "native-types: false", None, ["bug"]),
        ([], "labels: {bug: defect}", None, ["defect"]),
    ],
)
def test_issue_types_are_set_where_there_are_no_type_labels(repo, existing, config, native, labels):
    repo.world.types = ["Task", "Bug", "Feature"]
    has_labels(repo, *existing), repo.configure(config)
    repo.triage(issue := repo.crash())
    assert (issue.type, issue.labels) == (native, [*labels, "p2", "auto-triaged"])


def test_a_bug_label_that_the_action_created_stays_in_use(repo):
    repo.world.types = ["Bug", "Feature"]
    has_our_label(repo, "bug", "bug")
    repo.triage(issue := repo.crash())
    assert (issue.type, issue.labels[0]) == (None, "bug")


def test_a_forms_issue_type_gives_way_to_another_with_no_config(repo):
    repo.world.types = ["Bug", "Feature"]
    repo.form("type: Bug\nlabels: [未確認]")
    repo.claude.verdicts[CRASH] = {"type": "feature"}
    repo.triage(issue := repo.crash(type="Bug", labels=["未確認"]))
    assert (issue.type, issue.labels) == ("Feature", ["未確認", "p2", "auto-triaged"])


@pytest.mark.parametrize("set_by_a_person", [False, True])
def test_the_top_of_a_numbered_scale_alerts(repo, set_by_a_person):
    has_labels(repo, "sev1", "sev2", "sev3")
    issue = repo.crash() if set_by_a_person else repo.outage()
    if set_by_a_person:
        repo.world.label(issue, "sev1")
    step = repo.triage(issue)
    assert (step.outputs["priority"], len(repo.slack.messages)) == ("p0", 1)
    assert "sev1" in issue.labels and "sev0" not in repo.world.labels


def test_a_minor_issue_gets_the_bottom_of_the_scale(repo):
    has_labels(repo, "sev1", "sev2", "sev3")
    repo.claude.verdicts[CRASH] = {"priority": "p3"}
    repo.triage(issue := repo.crash())
    assert issue.labels == ["bug", "sev3", "auto-triaged"]


@pytest.mark.parametrize(
    ("scale", "config"),
    [
        (["priority: high", "priority: medium", "priority: low"], ""),
        (["sev1", "sev2", "sev3"], "labels: {p1: sev1, p2: sev2, p3: sev3}"),
    ],
)
def test_where_the_top_label_means_p1_an_outage_gets_it_and_alerts(repo, scale, config):
    has_labels(repo, *scale), repo.configure(config)
    repo.triage(issue := repo.outage())
    assert {scale[0], "possible-p0"} <= set(issue.labels) and len(repo.slack.messages) == 1
    assert not {"priority: critical", "sev0"} & set(repo.world.labels)


def test_a_top_level_that_the_action_created_stays_in_use(repo):
    has_labels(repo, "sev1", "sev2", "sev3"), has_our_label(repo, "sev0", "p0")
    outage, crash = repo.outage(), repo.crash()
    repo.triage(outage), repo.triage(crash)
    assert "sev0" in outage.labels and "sev2" in crash.labels


@pytest.mark.parametrize(
    ("author", "verdict", "label", "config", "assignees"),
    [
        ("ada", "feature", None, "", []),
        ("ada", "bug", "kind/cleanup", "", []),
        ("cy", "feature", None, "", ["cy"]),
        ("ada", "bug", None, "", ["bo"]),
        ("reporter", "feature", None, "", ["bo"]),
        ("ada", "feature", None, "assignment: [bug, feature, docs, question, support]", ["bo"]),
    ],
)
def test_a_maintainers_own_task_goes_to_nobody_else(repo, author, verdict, label, config, assignees):
    has_labels(repo, "kind/bug"), repo.configure(config)
    repo.claude.verdicts[HANG] = {"type": verdict}
    repo.triage(issue := repo.hang(author=author, labels=[label] if label else []))
    assert issue.assignees == assignees and "needs-triage" not in issue.labels


def test_an_issue_type_set_with_no_config_is_revised_on_a_second_look(repo):
    repo.world.types = ["Bug", "Feature"]
    repo.claude.verdicts[CRASH] = {"type": "feature", "confidence": 0.5}
    repo.triage(issue := repo.crash())
    assert issue.type == "Feature"
    repo.claude.verdicts[CRASH] = {"type": "bug"}
    repo.says(issue, "Here is the traceback, and the input that makes the lexer fail every time.")
    assert issue.type == "Bug"


def test_a_private_members_own_task_goes_to_nobody_else(repo):
    repo.world.private_members.add("ada")
    repo.claude.verdicts[HANG] = {"type": "feature"}
    repo.triage(issue := repo.hang(author="ada"))
    assert issue.assignees == []
