"""`check`: each quiet failure is named, and a sound setup is not."""

import json

import pytest

from tests.wired import call
from triage.setup.check import check
from triage.setup.check.label_renames import likely_new_name


def found(repo, text, **files):
    """The levels of the findings that say `text`."""
    return [row["level"] for row in call(repo, check, **files).rows if text in row["message"]]


def create(repo, *names):
    for name in names:
        repo.world.create_label(name)


def test_a_team_that_codeowners_does_not_name(repo):
    repo.configure(
        "teams: {acme/clouds: [ada], acme/help: [bo], acme/web: {label: web}}\nfallback-owner: ACME/help"
    )
    assert found(repo, "does not name the team") == ["problem", "warning"]
    assert found(repo, "`acme/clouds`, so it gets no issues. Did you mean `acme/cloud`?") == ["problem"]


def test_unknown_members_are_no_problem_and_cost_few_requests(repo):
    repo.world.set_codeowners("\n".join(f"* @acme/team{place}" for place in range(200)))
    assert found(repo, "has lately worked on the likely files is assigned") == ["ok"]
    assert sum("/teams/" in operation for operation in repo.operations) == 3


def test_a_team_that_the_token_can_read_is_not_reported_as_unknown(repo):
    repo.world.teams["acme/cloud"] = ["ada"]
    assert found(repo, "No members are known for `acme/cloud`") == ["ok"]
    repo.act_as("personal", members="read")
    assert found(repo, "No members are known") == []


def test_a_codeowners_line_with_no_pattern(repo):
    repo.world.set_codeowners("@ada @bo\n")
    assert found(repo, "Line 1 is skipped: it has owners but no pattern") == ["problem"]


@pytest.mark.parametrize(
    "config, old, new",
    [
        ("labels: {bug: defect}", "defect", "kind/bug"),
        ("labels: {feature: [kind/feature, Rule]}", "Rule", "rules"),
        ("extra-labels: [windows]", "windows", "os: Windows"),
        ("teams: {acme/cloud: {label: team-cloud}}", "team-cloud", "team/cloud"),
        ("replies: {mre: {when: a, say: b, label: needs-mre}}", "needs-mre", "needs MRE"),
        ("ignore: {labels: [internal]}", "internal", "meta: internal"),
    ],
)
def test_a_renamed_label_is_named_with_its_likely_new_name(repo, config, old, new):
    create(
        repo, "kind/bug", "kind/feature", "rules", "os: Windows", "team/cloud", "needs MRE", "meta: internal"
    )
    repo.configure(config)
    assert found(repo, f"`{old}`, which does not exist. If it was renamed to `{new}`") == ["warning"]
    create(repo, old)
    assert found(repo, "does not exist") == []


@pytest.mark.parametrize(
    "old, sibling, new",
    [
        ("sev-level-1", "sev-level-2", "sev-levels-1"),
        ("component/gui", "component/api", "component/guis"),
    ],
)
def test_a_sibling_is_not_a_new_name(old, sibling, new):
    assert likely_new_name(old, [sibling]) is None
    assert likely_new_name(old, [sibling, new]) == new


def test_one_emoji_is_not_the_new_name_of_another():
    assert likely_new_name("🐛 bug", ["🚀 bug"]) == "🚀 bug"
    assert likely_new_name("🐛", ["🚀"]) is None


def test_archived_labels(repo):
    create(repo, "bug", "auto-triaged", "windows", "cloud")
    repo.world.archived |= {"bug", "auto-triaged", "windows", "cloud"}
    repo.configure("extra-labels: [windows]\nteams: {acme/cloud: {label: cloud}}")
    assert found(repo, "`bug` is archived") == found(repo, "added: `auto-triaged`, `cloud`") == ["problem"]
    assert found(repo, "`windows` is left out of `extra-labels`: it is archived") == ["warning"]


def test_extra_labels_that_add_nothing(repo):
    create(repo, "kind/bug", "area/cli")
    repo.configure("extra-labels: [area/*, areas/*, kind/*, kind/bug]")
    assert found(repo, "`extra-labels`") == ["warning"] * 3 and found(repo, "`area/*`") == []
    create(repo, *(f"area/part{place}" for place in range(104)))
    assert found(repo, "leaves out 5 labels") == ["warning"]


def test_a_priority_option_that_does_not_exist(repo):
    repo.configure("native-priority: {p0: Now, p1: high}")
    assert found(repo, "There is no Priority field") == ["problem"]
    repo.world.priorities = ["Urgent", "High"]
    assert found(repo, "lacks `Now`, so labels are used. It has `Urgent`, `High`") == ["problem"]


def test_a_repository_where_only_maintainers_report(repo):
    repo.world.private_members.add("ada")
    for author in ("ada", "bo", "cy", "ada", "bo", "renovate[bot]"):
        repo.crash(author=author)
    assert found(repo, "all of the last 5 issues") == ["warning"]
    repo.configure("close-maintainers-duplicates: true")
    assert found(repo, "nothing would ever close") == []
    repo.configure("")
    repo.crash(author="stranger")
    assert found(repo, "nothing would ever close") == []


@pytest.mark.parametrize("by_maintainer, levels", [(True, ["warning"]), (False, [])])
def test_a_tracker_file_shows_its_reporters_too(repo, tmp_path, by_maintainer, levels):
    row = {"title": "A", "author": "ada", "maintainer": by_maintainer, "created_at": "2026-01-01T00:00:00Z"}
    file = tmp_path / "issues.jsonl"
    file.write_text("\n".join(json.dumps(row | {"number": number}) for number in range(1, 7)))
    assert found(repo, "nothing would ever close", issues=file) == levels


@pytest.mark.parametrize(
    "setting, switch, key",
    [
        ("fallback-owner: ada", "assignment: false", "fallback-owner"),
        ("assign-suggested: true", "assignment: []", "assign-suggested"),
        ("close-maintainers-duplicates: true", "duplicates: suggest", "close-maintainers-duplicates"),
        ("comments: {fixed: 'See {original}'}", "duplicates: off", "comments.fixed"),
    ],
)
def test_a_setting_that_another_switches_off(repo, setting, switch, key):
    repo.configure(setting)
    assert found(repo, "has no effect") == []
    repo.configure(f"{setting}\n{switch}")
    assert found(repo, f"`{key}` has no effect") == ["warning"]


def test_a_placeholder_that_nothing_fills(repo):
    repo.configure(
        "comments: {closed: '{author}, see {original}'}\nreplies: {ask: {when: a, say: 'See {original}'}}"
    )
    assert found(repo, "as it stands") == ["warning"] * 2
    assert found(repo, "`comments.closed` is posted with `{author}` as") == ["warning"]


def test_slack_ids_that_no_issue_leads_to(repo):
    names = ("Ada", "oncall", "acme/Cloud", "acme/clowd", "'*'")
    repo.configure("slack-ids:\n" + "".join(f"  {name}: U012AB3CD\n" for name in names))
    assert found(repo, "never mentioned: `oncall`.") == found(repo, "`teams`: `acme/clowd`.") == ["warning"]


def test_a_webhook_for_a_team_that_is_named_nowhere(repo):
    repo.configure("teams: {acme/web: {label: web}}")
    webhooks = "\n".join(f"acme/{team}: {repo.slack.webhook}" for team in ("Cloud", "web", "clowd"))
    log = repo.sweep(command="check", slack_team_webhooks=webhooks).summary
    (line,) = [line for line in log.splitlines() if "in neither CODEOWNERS nor" in line]
    assert "clowd" in line and "Cloud" not in line and "acme/web" not in line
