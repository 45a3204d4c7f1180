"""Forms, robots and teams, as real repositories have them."""

import pytest

from tests.harness import CRASH, HANG
from tests.standins.claude import prompt
from tests.standins.server import Reply


@pytest.mark.parametrize(("author", "priority"), [("reporter", "priority: p0"), ("ada", "priority: p3")])
def test_a_forms_default_priority_is_a_guess(repo, author, priority):
    repo.form("labels: ['priority: p3']")
    for level in range(4):
        repo.world.create_label(f"priority: p{level}")
    issue = repo.outage(labels=["priority: p3"], author=author)
    repo.triage(issue)
    assert [label for label in issue.labels if label.startswith("priority")] == [priority]
    assert len(repo.slack.messages) == 1


@pytest.mark.parametrize(
    ("stamped", "verdict", "types"),
    [
        (["kind/flake"], "bug", ["kind/flake"]),
        (["kind/flake"], "feature", ["kind/feature"]),
        (["kind/bug", "kind/flake"], "bug", ["kind/bug", "kind/flake"]),
        (["kind/bug", "kind/flake"], "feature", ["kind/feature"]),
    ],
)
def test_a_forms_finer_type_stays_unless_the_verdict_contradicts_it(repo, stamped, verdict, types):
    repo.form(f"labels: {stamped}")
    repo.world.create_label("kind/bug"), repo.world.create_label("kind/feature")
    issue = repo.crash(labels=stamped)
    repo.claude.verdicts[CRASH] = {"type": verdict}
    assert repo.triage(issue).outputs["type"] == verdict
    assert [label for label in issue.labels if label.startswith("kind/")] == types


@pytest.mark.parametrize(("config", "native"), [("native-types: false", "Bug"), ("native-types: true", None)])
def test_spam_through_a_form_with_a_native_type_gets_spam(repo, config, native):
    repo.world.types = ["Bug", "Feature"]
    repo.form("type: Bug"), repo.configure(config)
    issue = repo.world.open("Best casino", type="Bug")
    repo.triage(issue)
    assert (issue.type, issue.labels, issue.assignees) == (native, ["spam", "p3", "auto-triaged"], [])


@pytest.mark.parametrize(
    ("verdict", "stays"), [({}, False), ({"file": 0}, True), ({"confidence": 0.5}, True)]
)
def test_a_forms_needs_triage_comes_off_once_triage_is_complete(repo, verdict, stays):
    repo.form("labels: [needs triage]")
    issue = repo.crash(labels=["needs triage"])
    repo.claude.verdicts[CRASH] = verdict
    repo.triage(issue)
    assert [label for label in issue.labels if "needs" in label] == ["needs triage"] * stays


def test_a_needs_triage_that_a_person_put_on_stays(repo):
    repo.world.label(issue := repo.crash(), "needs triage")
    repo.triage(issue)
    assert "needs triage" in issue.labels


def test_a_forms_assignee_and_a_robots_greeting_do_not_stop_a_close(repo):
    repo.form("assignees: [bo]"), repo.configure("robots: [greeter]")
    _, twin = repo.twins()
    repo.world.assign(twin, "bo", by=twin.author, at=twin.created_at)
    repo.world.comment(twin, "Welcome!", by="acme-ci-robot"), repo.world.label(twin, "new", by="greeter")
    repo.triage(twin)
    assert not twin.is_open


@pytest.mark.parametrize(("own_form", "kind"), [(False, "question"), (True, "bug")])
def test_the_organisations_forms_apply_where_the_repository_has_none(repo, own_form, kind):
    repo.world.inherited_files[".github/ISSUE_TEMPLATE/bug.yml"] = "labels: [bug]"
    if own_form:
        repo.form("labels: [other]")
    repo.claude.verdicts[CRASH] = {"type": "question"}
    assert repo.triage(repo.crash(labels=["bug"])).outputs["type"] == kind


def test_an_apps_bookkeeping_is_left_alone_but_its_crash_report_is_not(repo):
    dashboard = repo.world.open(
        "Dependency Dashboard", " - [ ] <!-- rebase -->All", author="renovate[bot]", hours=1
    )
    crash, human = repo.crash(author="sentry[bot]"), repo.world.open("The dashboard is blank", hours=1)
    repo.sweep()
    assert (dashboard.labels, "bug" in crash.labels, "bug" in human.labels) == ([], True, True)


def test_use_settles_feature_against_enhancement(repo):
    repo.world.create_label("feature")
    for number in range(5):
        repo.world.label(repo.world.open(f"Wish {number}", days=9), "enhancement")
    issue = repo.world.open("Please add colours")
    repo.triage(issue)
    assert issue.labels[0] == "enhancement"


def test_a_pattern_offers_a_family_with_githubs_descriptions(repo):
    repo.configure("extra-labels: ['area/*']")
    repo.world.create_label("area/lexer", description="Tokens and heredocs")
    repo.claude.verdicts[CRASH] = {"extra_labels": ["area/lexer", "area/*"]}
    repo.triage(issue := repo.crash())
    assert "- area/lexer: Tokens and heredocs" in repo.claude.calls[0].json["system"][0]["text"]
    assert issue.labels == ["bug", "p2", "area/lexer", "auto-triaged"]


def test_the_model_sees_native_types_but_not_a_forms_unchecked_guess(repo):
    repo.world.types = ["Bug", "Feature"]
    repo.form("labels: [bug]")
    typed, _, checked = (repo.crash(days=days, labels=["bug"] * (days < 9)) for days in (9, 8, 7))
    repo.world.set_type(typed, "Feature"), repo.world.label(checked, "confirmed")
    repo.triage(repo.world.open("The lexer crashes on a form feed"))
    for number, labels in enumerate(("Feature", "", "bug, confirmed"), 1):
        assert f'<i number="{number}" state="open" labels="{labels}">' in prompt(repo.claude.calls[0])


def bucket_report(repo, **details):
    return repo.world.open("Buckets leak handles", "It happens in src/cloud/bucket.py", minutes=10, **details)


def test_an_unknown_teams_issue_goes_to_a_maintainer_who_lately_worked_there(repo):
    for days in range(1, 9):
        repo.world.commit("outsider", "src/cloud/bucket.py", days=days)
    (
        repo.world.commit("cy", "src/cloud/bucket.py", days=9),
        repo.world.commit("ada", "src/cloud/bucket.py", days=150),
    )
    repo.world.commit("bo", "src/parser/lexer.py", days=1)
    repo.triage(issue := bucket_report(repo))
    assert (issue.assignees, issue.labels) == (["cy"], ["bug", "p2", "auto-triaged"])


@pytest.mark.parametrize(("held", "assignee"), [(9, "cy"), (10, "bo")])
def test_among_named_owners_the_recent_author_is_preferred_unless_overloaded(repo, held, assignee):
    repo.world.commit("cy", "src/network/retry.py", days=3)
    for number in range(held):
        repo.world.open(f"Old work {number}", days=9).assignees.append("cy")
    assert repo.triage(repo.hang()).outputs["assignee"] == assignee


@pytest.mark.parametrize(("config", "assignees"), [("", []), ("assign-suggested: true", ["cy"])])
def test_with_no_rule_the_recent_author_is_suggested(repo, config, assignees):
    repo.configure(config)
    repo.world.commit("cy", "src/misc/colours.py", days=3)
    issue = repo.world.open("Wrong colours", "See src/misc/colours.py")
    step = repo.triage(issue)
    assert (issue.assignees, "needs-triage" in issue.labels) == (assignees, not assignees)
    assert assignees or (step.records[0]["suggested_owner"] == "cy" and "perhaps cy" in step.summary)


def test_a_history_that_cannot_be_read_costs_only_the_preference(repo):
    repo.fail_github("Commits", Reply(502, "Timeout"), times=99)
    step = repo.triage(issue := repo.hang())
    assert (step.status, issue.assignees) == (0, ["bo"]) and "commit history" in step.log


def test_a_team_label_that_a_person_set_decides_the_team(repo):
    repo.configure("teams: {acme/cloud: {label: team/cloud}, acme/web: {members: [cy], label: team/web}}")
    repo.world.label(issue := bucket_report(repo), "team/web")
    repo.triage(issue)
    assert (issue.assignees, "team/cloud" in issue.labels) == (["cy"], False)


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_suspected_duplicate_goes_to_its_originals_assignee(repo, dry_run):
    repo.installed()
    for hours in (3, 2, 1):
        repo.hang(hours=hours)
    repo.claude.opinions[HANG] = {"confidence": 0.8}
    assert [record["assignee"] for record in repo.sweep(dry_run=dry_run).records] == ["bo"] * 3


@pytest.mark.parametrize(
    ("listed", "assignees"), [("[bug]", ["ada"]), ("[p2]", ["ada"]), ("[feature, p0]", [])]
)
def test_the_config_can_list_what_is_assigned(repo, listed, assignees):
    repo.configure(f"assignment: {listed}")
    repo.triage(issue := repo.crash())
    assert (issue.assignees, issue.labels) == (assignees, ["bug", "p2", "auto-triaged"])


def test_without_a_cache_a_much_discussed_old_issue_is_read(repo):
    tracker = repo.world.open(
        "Meta: heredocs", "The lexer crashes on a tab inside a heredoc, and more.", days=900
    )
    repo.world.comment(tracker, "Me too", by="passer-by", at=tracker.created_at)
    for number in range(700):
        repo.world.open(f"Report {number}", days=5)
    step = repo.triage(repo.world.open("Lexer crash with a tab"))
    assert step.records[0]["similar"] == [1] and "A cache" in step.summary


def test_an_issue_whose_own_run_fails_after_a_quiet_first_schedule_is_not_lost(repo):
    repo.morning(), repo.clock.advance(hours=3)
    issue = repo.crash(minutes=0)
    assert repo.triage(issue, anthropic_api_key="").status == 2
    repo.morning(days=4)
    assert "bug" in issue.labels


@pytest.mark.parametrize(("author", "is_left_alone"), [("ada", True), ("passer-by", False)])
def test_a_maintainers_release_checklist_gets_no_type_or_priority(repo, author, is_left_alone):
    issue = repo.world.open("Release 2.4", "- [ ] Tag\n- [ ] Announce", author=author)
    repo.claude.verdicts[issue.title] = {"bookkeeping": True}
    repo.triage(issue)
    assert (issue.labels == ["auto-triaged"]) == is_left_alone


@pytest.mark.parametrize(
    ("verdict", "stays"),
    [({"duplicate_of": 1}, True), ({"suspects": [], "priority": "p1"}, True), ({"suspects": []}, False)],
)
def test_a_forms_triage_label_stays_on_an_issue_that_a_maintainer_must_see(repo, verdict, stays):
    repo.world.files[".github/ISSUE_TEMPLATE/bug.yml"] = "name: Bug\nlabels: [triage]\nbody: []"
    repo.world.create_label("triage"), repo.installed(), repo.crash(days=3, author="first")
    issue = repo.crash(labels=["triage"])
    repo.claude.verdicts[issue.title], repo.claude.opinions[issue.title] = verdict, {"confidence": 0.8}
    repo.triage(issue)
    assert ("triage" in issue.labels) == stays
    repo.says(issue, "I also see it on Linux.")
    assert ("triage" in issue.labels) == stays


@pytest.mark.parametrize(("words", "is_told"), [("", True), ("#1 was never resolved.", False)])
def test_a_reporter_is_not_sent_to_the_closed_discussion_that_they_cite(repo, words, is_told):
    original, twin = repo.twins()
    repo.world.close(original, reason="NOT_PLANNED")
    twin.body += f" {words}"
    repo.triage(twin)
    assert bool(twin.comments) == is_told


@pytest.mark.parametrize(("file", "assignees"), [(1, ["ada"]), (0, [])])
def test_a_recent_author_is_assigned_only_for_a_file_that_the_model_chose(repo, file, assignees):
    repo.world.set_codeowners(""), repo.configure("assign-suggested: true")
    repo.world.commit("ada", "src/parser/lexer.py", days=2)
    issue = repo.crash()
    repo.claude.verdicts[issue.title] = {"file": file}
    repo.triage(issue)
    assert issue.assignees == assignees


def test_an_issue_that_is_judged_a_checklist_is_still_reopened(repo):
    repo.configure("close-maintainers-duplicates: true")
    _, twin = repo.twins(author="ada")
    repo.triage(twin)
    assert not twin.is_open
    repo.claude.verdicts[twin.title] = {"bookkeeping": True}
    repo.says(twin, "/reopen")
    assert twin.is_open
