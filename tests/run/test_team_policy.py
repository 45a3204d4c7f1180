"""Each part of `.github/triage.yml`, and each way of finding an owner, through the action."""

import pytest

from tests.harness import CRASH
from tests.standins.runner import button
from tests.standins.slack import text_of


def bucket_report(repo):
    return repo.world.open("Buckets leak handles", "It happens in src/cloud/bucket.py", minutes=10)


@pytest.mark.parametrize(
    ("config", "labels", "assignees"),
    [
        ("type: false", ["p2"], ["ada"]),
        ("priority: false", ["bug"], ["ada"]),
        ("assignment: false", ["bug", "p2"], []),
        ("labels: {bug: defect report, p2: soon}", ["defect report", "soon"], ["ada"]),
        ("labels: {bug: null}", ["p2"], ["ada"]),
        ("labels: {bug: problem, support: problem}", ["problem", "p2"], ["ada"]),
        ("thresholds: {low-confidence: 0.95}", ["bug", "p2", "low-confidence"], ["ada"]),
        ("away: ['@Ada']", ["bug", "p2", "needs-triage"], []),
        ("away: [ada]\nfallback-owner: '@CY'", ["bug", "p2"], ["cy"]),
    ],
)
def test_the_config_shapes_what_is_written(repo, config, labels, assignees):
    repo.configure(config)
    issue = repo.crash()
    assert repo.triage(issue).status == 0
    assert (issue.labels, issue.assignees) == ([*labels, "auto-triaged"], assignees)


def test_a_config_saved_as_yaml_is_found(repo):
    repo.world.files[".github/triage.yaml"] = "priority: false"
    assert repo.triage(repo.crash()).outputs["priority"] == ""


@pytest.mark.parametrize("config", ["ignore: {authors: ['Renovate[bot]']}", "ignore: {labels: [Internal]}"])
def test_ignored_issues_are_left_alone(repo, config):
    repo.configure(config)
    issue = repo.crash(author="renovate[bot]", labels=["internal"])
    repo.triage(issue), repo.sweep()
    assert (issue.labels, repo.github.writes, repo.claude.calls) == (["internal"], [], [])
    repo.configure("")
    repo.sweep()
    assert "auto-triaged" in issue.labels


def test_guidance_and_extra_labels_reach_the_model_and_up_to_three_come_back(repo):
    repo.configure("guidance: Heredocs are legacy.\nextra-labels: {Windows: Only on Windows, a: , b: , c: }")
    repo.claude.verdicts[CRASH] = {"extra_labels": ["windows", "unknown", "A", "a", "b", "c"]}
    issue = repo.crash()
    repo.triage(issue)
    assert issue.labels == ["bug", "p2", "Windows", "a", "b", "auto-triaged"]
    rules = repo.claude.calls[0].json["system"][0]["text"]
    assert "Heredocs are legacy." in rules and "- Windows: Only on Windows\n- a\n" in rules


@pytest.mark.parametrize(
    ("config", "author", "calls", "closed", "says"),
    [
        ("duplicates: off", "reporter", 1, False, None),
        ("duplicates: suggest", "reporter", 2, False, "may be the same as #1"),
        ("thresholds: {close: 0.99}", "reporter", 2, False, "may be the same as #1"),
        ("close-maintainers-duplicates: true", "ada", 2, True, "closing it"),
        ("comments: {closed: 'Siehe {original}. {x}'}", "reporter", 2, True, "Siehe #1. {x}\n\nIf yours is"),
    ],
)
def test_duplicate_settings(repo, config, author, calls, closed, says):
    repo.configure(config)
    _, twin = repo.twins(author=author)
    repo.triage(twin)
    assert (len(repo.claude.calls), not twin.is_open) == (calls, closed)
    assert says in twin.comments[0] if says else not twin.comments


def test_the_repositorys_own_spellings_are_used_even_past_the_first_page(repo):
    for name in [*(f"area/{number}" for number in range(150)), "kind/bug", "P2"]:
        repo.world.create_label(name)
    issue = repo.crash()
    repo.triage(issue)
    assert issue.labels == ["kind/bug", "P2", "auto-triaged"]


def test_where_two_labels_could_be_meant_it_says_so_and_does_not_guess(repo):
    repo.world.create_label("bug"), repo.world.create_label("type: bug")
    issue = repo.crash()
    step = repo.triage(issue)
    assert issue.labels == ["p2", "needs-triage", "auto-triaged"] and "could mean bug" in step.summary


def test_a_label_that_another_run_just_created_is_used(repo):
    issue = repo.crash()
    repo.while_thinking(lambda: repo.world.create_label("BUG"))
    assert (repo.triage(issue).status, issue.labels) == (0, ["BUG", "p2", "auto-triaged"])


@pytest.mark.parametrize(
    ("config", "existing", "by_form", "verdict", "native", "labels"),
    [
        ("native-types: true", None, False, "bug", "Bug", []),
        ("native-types: true", None, False, "question", None, ["question"]),
        ("native-types: {docs: task}", None, False, "docs", "Task", []),
        ("native-types: true\nlabels: {bug: bug}", None, False, "bug", "Bug", ["bug"]),
        ("native-types: {bug: Defect}", None, False, "bug", None, ["bug"]),
        ("native-types: true", "Task", False, "bug", "Task", []),
        ("", "Feature", False, "bug", "Feature", []),
        ("native-types: true", "Bug", True, "feature", "Feature", []),
        ("native-types: true", "Bug", True, "question", None, ["question"]),
    ],
)
def test_native_issue_types(repo, config, existing, by_form, verdict, native, labels):
    repo.world.types = ["Bug", "Feature", "Task"]
    repo.world.files[".github/ISSUE_TEMPLATE/bug.yml"] = "type: bug"
    repo.configure(config)
    issue = repo.crash(type=existing if by_form else None)
    if existing and not by_form:
        repo.world.set_type(issue, existing)
    repo.claude.verdicts[CRASH] = {"type": verdict}
    repo.triage(issue)
    assert (issue.type, issue.labels) == (native, [*labels, "p2", "auto-triaged"])


@pytest.mark.parametrize("dry_run", [False, True])
def test_load_breaks_ties(repo, dry_run):
    repo.world.open("Old work", days=9).assignees.append("bo")
    for number in range(3):
        repo.world.open(f"Retry fault {number}", "In src/network/retry.py", hours=3 - number)
    assert [record["assignee"] for record in repo.sweep(dry_run=dry_run).records] == ["cy", "bo", "cy"]


def test_an_owner_who_cannot_be_assigned_is_passed_over(repo):
    repo.world.assignable = {"cy", "bob"}
    issue = repo.hang()
    repo.triage(issue)
    assert issue.assignees == ["cy"]


def test_a_team_without_known_members_waits_and_the_report_says_how_to_fix_that(repo):
    repo.world.teams["acme/cloud"] = ["cy"]
    issue = bucket_report(repo)
    step = repo.sweep()
    assert (issue.assignees, "needs-triage" in issue.labels) == ([], True)
    assert (
        step.records[0]["owners"] == ["@acme/cloud"]
        and "under `teams`" in step.records[0]["reasons"]["owner"]
    )


@pytest.mark.parametrize("config", ["", "teams: {'@Acme/Cloud': [cy]}"])
def test_a_teams_members_come_from_the_config_or_from_github(repo, config):
    repo.configure(config)
    repo.world.teams["acme/cloud"] = ["cy"]
    repo.act_as("app", members=None if config else "read")
    issue = bucket_report(repo)
    repo.triage(issue)
    assert issue.assignees == ["cy"]


def test_a_team_can_be_a_label(repo):
    repo.configure("teams: {acme/cloud: {label: team/cloud}}\nfallback-owner: ada")
    issue = bucket_report(repo)
    repo.sweep()
    assert (issue.labels, issue.assignees) == (["bug", "p2", "team/cloud", "auto-triaged"], [])
    assert "waits for its team" in text_of(repo.slack.messages[0])


@pytest.mark.parametrize(
    ("codeowners", "assignees"), [("* @bo", ["bo"]), ("* @bo\n/docs/ @cy", ["bo"]), (None, [])]
)
def test_with_no_file_only_a_catch_all_rule_gives_an_owner(repo, codeowners, assignees):
    del repo.world.files[".github/CODEOWNERS"]
    repo.world.files |= {"docs/CODEOWNERS": codeowners} if codeowners else {}
    repo.claude.verdicts[CRASH] = {"file": 0}
    issue = repo.crash()
    (record,) = repo.triage(issue).records
    assert issue.assignees == assignees and ("needs-triage" in issue.labels) == (not assignees)
    assert assignees or "`fallback-owner`" in record["reasons"]["owner"]


def test_a_codeowners_file_too_long_for_graphql_is_read_whole(repo):
    repo.world.set_codeowners("# padding\n" * 60_000 + "/src/parser/ @cy\n")
    assert repo.triage(repo.crash()).outputs["assignee"] == "cy"


def test_an_empty_repository_is_triaged(repo):
    repo.world.files.clear()
    assert repo.triage(repo.crash()).records[0]["labels_added"] == [
        "bug",
        "p2",
        "needs-triage",
        "auto-triaged",
    ]


def test_past_fixes_lead_to_the_owner(repo):
    fixed = repo.world.open("Downloads stall on flaky hotel Wi-Fi", days=20)
    repo.world.close(fixed, fixed_files=["tests/test_x.py", "CHANGELOG.md", "src/parser/lexer.py"])
    repo.world.files |= {"tests/test_x.py": "", "CHANGELOG.md": ""}
    (record,) = repo.triage(repo.world.open("Download stalls whenever the Wi-Fi is flaky")).records
    assert (record["files"][0], record["assignee"]) == ("src/parser/lexer.py", "ada")
    assert not {"tests/test_x.py", "CHANGELOG.md"} & set(record["files"])


def test_a_checkout_adds_search_in_contents(repo):
    workspace = repo.folder / "workspace"
    for path in (".git/HEAD", *repo.world.files):
        (workspace / path).parent.mkdir(parents=True, exist_ok=True)
        (workspace / path).write_text("pass\n")
    (workspace / "src/network/retry.py").write_text(
        'raise GaveUp("quota_window_exhausted for upstream mirror")\n'
    )
    repo.world.open("It stops", "I get `GaveUp: quota_window_exhausted for upstream mirror`.")
    assert repo.run(button(issue="1")).records[0]["files"][0] == "src/network/retry.py"
