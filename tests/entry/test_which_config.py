"""Which config the action and the command line read, shared ones included, and what they say of it."""

import shutil

import pytest
import yaml

from tests.standins import runner
from tests.standins.claude import KEY
from tests.standins.server import Reply
from tests.standins.stack import TOKEN

PATH = ".github/triage.yml"
DEMO = runner.ROOT / "examples/demo/issues.jsonl"
EXAMPLES = runner.ROOT / "examples/workflows"


@pytest.fixture
def org(repo):
    repo.world.other_repositories["acme/policy"] = {
        PATH: "labels: {bug: defect, p2: normal}",
    }
    repo.configure("extends: acme/policy\nlabels: {p2: medium}")
    return repo


def said(done):
    return " ".join(done.stderr.split())


def test_a_run_uses_both_files_for_one_more_request(org):
    org.triage(issue := org.crash())
    assert set(issue.labels) == {"defect", "medium", "auto-triaged"}
    assert org.operations.count("SharedConfig") == 1


def test_a_private_repository_needs_a_token_that_can_see_it(org):
    org.world.private_repositories.add("acme/policy")
    step = org.triage(issue := org.crash())
    assert (step.status, org.github.writes, org.claude.calls) == (2, [], [])
    assert "reads only its own repository and public ones" in step.log
    org.world.tokens[TOKEN].private_repositories.add("acme/policy")
    assert org.triage(issue).status == 0 and "defect" in issue.labels


def test_nothing_is_written_while_github_fails_to_show_the_shared_file(org):
    org.fail_github("SharedConfig", Reply(500, {}), times=4)
    assert (org.triage(issue := org.crash()).status, org.github.writes) == (1, [])
    assert org.triage(issue).status == 0 and "defect" in issue.labels


@pytest.mark.parametrize("command", ["run", "check", "audit", "backlog", "backtest"])
def test_every_command_reads_the_shared_file_once_and_fails_without_it(org, command):
    org.crash()
    inputs = {"command": command, "cache_dir": org.folder / "cache"}
    assert org.sweep(**inputs).status == 0 and org.operations.count("SharedConfig") == 1
    org.configure("extends: acme/policy:gone.yml")
    step = org.sweep(**inputs)
    assert step.status and "acme/policy:gone.yml: it is not on the default branch" in step.log
    assert org.github.writes == []


def test_apply_reads_the_shared_file(org):
    issue, plan = org.crash(days=30), org.folder / "plan.md"
    org.cli("backlog", "--repo", org.world.name, "-o", plan)
    org.world.private_repositories.add("acme/policy")
    assert org.cli("apply", plan, "--repo", org.world.name, "--apply").returncode == 2 and not issue.labels
    org.world.private_repositories.clear()
    org.cli("apply", plan, "--repo", org.world.name, "--apply")
    assert {"defect", "medium"} <= set(issue.labels)


def test_check_passes_over_the_teams_and_people_of_other_repositories(org):
    listed = "teams: {acme/cloud: [ada], acme/mobile: [zed]}\nslack-ids: {zed: U012AB3CD}"
    org.world.other_repositories["acme/policy"][PATH] = listed
    step = org.sweep(command="check")
    assert step.status == 0 and "zed" not in step.summary
    org.configure(listed)
    step = org.sweep(command="check")
    assert step.status == 1 and "zed" in step.summary


def test_a_tracker_file_alone_cannot_extend(org):
    (own := org.folder / "own.yml").write_text("extends: acme/policy")
    done = org.cli("run", "--issues", DEMO, "--config", own, "--provider", "local")
    assert done.returncode == 2 and "Use --repo, or pass --config" in said(done)
    assert org.github.requests == []


def test_the_command_line_names_the_files_that_it_read(org):
    def audit(*options):
        return said(org.cli("audit", "--repo", org.world.name, *options))

    assert (
        audit() == f"Config: {PATH} on the default branch of acme/widgets. Shared config: acme/policy:{PATH}."
    )
    del org.world.files[PATH]
    assert audit() == "Config: none, so the defaults apply."


def test_the_command_line_notes_a_different_config_in_the_clone(repo, monkeypatch):
    clone = repo.folder / "clone"
    for folder in (".git", ".github", "src"):
        (clone / folder).mkdir(parents=True)
    monkeypatch.setattr(runner, "ROOT", clone / "src")  # where the harness starts the command
    repo.configure("type: true\npriority: false\n")

    def notes(text, *options):
        (clone / PATH).write_bytes(text)
        done = repo.cli("audit", "--repo", repo.world.name, *options)
        assert done.returncode == 0
        return f"To use it, add --config {clone / PATH}" in done.stderr

    assert notes(b"priority: [bug]") and notes(b"\xff")
    assert not notes(b"type: true\r\npriority: false")
    assert not notes(b"priority: [bug]", "--config", shutil.copy(clone / PATH, clone / "other.yml"))


def test_an_error_names_a_config_that_ends_in_yaml(repo):
    repo.world.files[".github/triage.yaml"] = "tpye: true"
    assert ".github/triage.yaml, line 1" in repo.triage(repo.crash()).log


def test_the_reusable_workflow_and_its_caller_triage_a_repository_with_a_one_line_config(repo, monkeypatch):
    caller, shared = (
        yaml.safe_load((EXAMPLES / name).read_text()) for name in ("caller.yml", "organisation.yml")
    )
    assert set(caller["jobs"]["triage"]["secrets"]) == set(shared[True]["workflow_call"]["secrets"])
    assert caller["permissions"] == shared["permissions"]
    inputs = shared["jobs"]["triage"]["steps"][-1]["with"]
    inputs |= {"anthropic-api-key": KEY, "slack-webhook-url": repo.slack.webhook, "github-token": TOKEN}
    repo.configure("extends: my-org/.github")
    repo.world.other_repositories["my-org/.github"] = {PATH: "labels: {bug: defect}"}
    repo.world.files[runner.WORKFLOW] = (EXAMPLES / "caller.yml").read_text()  # GITHUB_WORKFLOW_REF names it
    monkeypatch.chdir(repo.folder)
    issue = repo.crash()
    assert repo.run(runner.schedule(caller[True]["schedule"][0]["cron"]), **inputs).status == 0
    assert "defect" in issue.labels and len(repo.slack.messages) == 1
