"""The command line, and `check`, `audit` and `backtest` from the workflow's button."""

import json
import subprocess
import sys
from datetime import timedelta

import pytest

from tests.harness import CRASH
from tests.standins.runner import ROOT, button, commented
from triage.replay.format import read_tracker

DEMO = ROOT / "examples/demo"
ON_DEMO = (
    "--issues",
    DEMO / "issues.jsonl",
    "--tree",
    DEMO / "tree.txt",
    "--codeowners",
    DEMO / "CODEOWNERS",
)
LOCAL = ("--provider", "local")


def rows(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_help_imports_nothing_heavy():
    script = (
        "import sys, triage.entry.cli; print([*{'anthropic', 'github', 'numpy', 'rich'} & {*sys.modules}])"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True).stdout
        == "[]\n"
    )


def test_the_demo_needs_no_key_and_gets_the_obvious_right(live):
    records = rows(live.cli("run", *ON_DEMO, *LOCAL, "--json", ANTHROPIC_API_KEY="", GITHUB_TOKEN=""))
    assert [(r["number"], r["type"]) for r in records] == [
        (13, "bug"),
        (14, "bug"),
        (15, "feature"),
        (16, "question"),
    ]
    assert (records[0]["similar"][0], records[0]["closed"]) == (6, False)
    assert "restor" in records[0]["file"], "a few unrelated fixes must not outvote the issue's own words"
    assert (records[1]["file"], records[1]["assignee"]) == ("stowaway/storage/s3.py", "demo-storage-1")
    assert live.github.requests == live.claude.requests == live.slack.requests == []
    assert "#14 Crash when the bucket name has a dot" in live.cli("run", *ON_DEMO, *LOCAL).stdout


def test_a_checkout_stands_in_for_the_repository_but_its_links_are_not_followed(live, tmp_path):
    checkout = tmp_path / "checkout"
    files = {
        "CODEOWNERS": "*.py @inside",
        ".github/triage.yml": "priority: false",
        "stowaway/storage/s3.py": "",
    }
    for path, text in files.items():
        (checkout / path).parent.mkdir(parents=True, exist_ok=True)
        (checkout / path).write_text(text)
    (tmp_path / "outside").write_text("* @outside")
    (checkout / ".github/CODEOWNERS").symlink_to(tmp_path / "outside")
    (record,) = rows(live.cli("run", "14", *ON_DEMO[:2], "--checkout", checkout, *LOCAL, "--json"))
    assert (record["assignee"], record["priority"]) == ("inside", None)


def test_a_named_issue_is_shown_as_it_arrived(live):
    (record,) = rows(live.cli("run", "#12", *ON_DEMO, "--json"))
    assert record["labels_added"][:2] == ["bug", "p2"] and max(record["similar"]) < 12


def test_it_writes_only_with_apply(live):
    _, twin = live.twins()
    assert rows(live.cli("run", "--repo", "acme/widgets", "--json"))[0]["closed"]
    assert (live.github.writes, live.slack.requests) == ([], [])
    assert live.cli("run", "--repo", "https://github.example/acme/widgets.git", "--apply").returncode == 0
    assert (twin.duplicate_of, len(live.slack.messages)) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        (("run",), 2, "--repo OWNER/NAME or --issues FILE"),
        (("run", "--repo", "widgets"), 2, "expected OWNER/NAME"),
        (("run", "--repo", "acme/gadgets"), 1, "Check its name"),
        (("run", "--issues", "nowhere.jsonl"), 2, "No such file"),
        (("run", "99", *ON_DEMO), 2, "has no issue 99"),
        (("run", *ON_DEMO, "--apply"), 2, "needs --repo"),
        (("run", "--repo", "acme/widgets", *LOCAL, "--apply"), 2, "only previews"),
        (("backtest", *ON_DEMO), 2, "--last N"),
        (("backtest", *ON_DEMO, "--last", "0"), 2, "last is not valid"),
        (("run", *ON_DEMO, "--max-issues", "0"), 2, "max-issues is not valid"),
        (("run", *ON_DEMO, "--model-dir", "examples"), 2, "Put tokenizer.json"),
        (("export", "--repo", "acme/widgets", "-o", "no/such/folder/x"), 2, "Cannot write"),
    ],
)
def test_mistakes_get_a_status_and_advice(live, arguments, status, advice):
    done = live.cli(*arguments)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
    assert advice in " ".join((done.stderr + done.stdout).split())


@pytest.mark.parametrize(
    ("shell", "status", "said"),
    [('ulimit -v 600000; "$@"', 0, ""), ('"$@" > /dev/full', 1, "The disk is full")],
)
def test_a_tight_machine_gets_no_traceback(shell, status, said):
    command = [sys.executable, "-c", "from triage.entry.cli import main; main()", "run", *ON_DEMO, *LOCAL]
    done = subprocess.run(["bash", "-c", shell, "bash", *command], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, said in done.stderr, "Traceback" in done.stderr) == (status, True, False), (
        done.stderr
    )


def test_a_missing_key_is_never_a_switch_to_the_local_judge(live):
    done = live.cli("run", *ON_DEMO, "--json", ANTHROPIC_API_KEY="")
    assert (done.returncode, done.stdout) == (2, "") and "ANTHROPIC_API_KEY" in done.stderr


def test_a_backtest_knows_nothing_of_the_future(live, tmp_path):
    """The same records, whether or not later issues, closes, links and fixes are in the file."""
    whole = rows(live.cli("backtest", *ON_DEMO, *LOCAL, "--json"))
    issues = [json.loads(line) for line in (DEMO / "issues.jsonl").read_text().splitlines()[:10]]
    for issue in issues:
        if (issue["closed_at"] or "") > issues[-1]["created_at"]:
            issue |= {"closed_at": None, "state": "open", "fixed_files": []}
    (tmp_path / "cut.jsonl").write_text("\n".join(map(json.dumps, issues)))
    cut = rows(live.cli("backtest", "--issues", tmp_path / "cut.jsonl", *ON_DEMO[2:], *LOCAL, "--json"))
    assert len(whole) == 16 and cut == whole[:10]
    (named,) = rows(live.cli("run", "10", *ON_DEMO, *LOCAL, "--json"))
    assert (named["similar"], named["files"]) == (whole[9]["similar"], whole[9]["files"])


def history(repo):
    """Three twins, of which maintainers linked one; two labelled issues and a fix."""
    original, linked, _ = (repo.crash(days=days, author=f"reporter-{days}") for days in (9, 8, 7))
    repo.world.label(original, "bug"), repo.world.close(linked, duplicate_of=original.number)
    repo.world.label(hang := repo.hang(days=6), "question")
    repo.world.close(hang, fixed_files=["src/network/retry.py"])


def test_a_backtest_with_claude_shows_the_cost_and_then_scores(live):
    history(live)
    done = live.cli("backtest", "--repo", "acme/widgets", "--last", "4")
    report = " ".join(done.stdout.split())
    assert "Asking claude-sonnet-5-6 about 4 issues will cost about $0.0" in done.stderr
    assert "Agrees with the maintainers on 50% of 2" in report and "bug 1 question 1" in report
    assert "Of 1 known duplicate, the original came first for 100%" in report and " 0.90 2 1 1 " in report
    assert "Named a right owner for 100% of the 1" in report and "6 model calls" in report
    assert live.github.writes == live.slack.requests == []


def test_the_buttons_backtest_is_free_unless_last_is_given(repo):
    history(repo)
    step = repo.run(button(command="backtest"), anthropic_api_key="")
    assert (step.status, repo.claude.calls, "backtest of 4 issues" in step.summary) == (0, [], True)
    assert "backtest of 1 issue" in repo.run(button(command="backtest", last="1")).summary
    assert (len(repo.claude.calls), repo.github.writes) == (1, [])


def test_export_has_peoples_labels_links_and_fixes_but_not_ours(live, tmp_path):
    history(live)
    live.installed()
    live.world.label(ours := live.crash(), "windows", by="labeler[bot]")
    live.triage(ours)
    assert ours.duplicate_of == 1
    assert live.cli("export", "--repo", "acme/widgets", "-o", tmp_path / "out.jsonl.gz").returncode == 0
    tracker = read_tracker(tmp_path / "out.jsonl.gz")
    assert [(issue.labels, issue.duplicate_of) for issue in tracker.issues] == [
        *((("bug",), None), ((), 1), ((), None), (("question",), None), (("windows",), None))
    ]
    assert tracker.fixes == {4: ("src/network/retry.py",)}
    assert len(rows(live.cli("export", "--repo", "acme/widgets"))) == 5


@pytest.mark.parametrize("identity", ["GITHUB_TOKEN", "personal"])
def test_audit_lists_what_people_changed(repo, identity):
    repo.act_as(identity)
    original, twin = repo.twins()
    retyped, kept = repo.hang(), repo.world.open("Lexer is slow", "In src/parser/lexer.py", minutes=9)
    repo.sweep()
    repo.clock.advance(hours=1)
    repo.world.unlabel(retyped, "bug"), repo.world.label(retyped, "question")
    repo.world.unassign(retyped, retyped.assignees[0]), repo.world.assign(retyped, "ada")
    repo.world.label(kept, "p1")
    repo.world.comment(twin, "/reopen", by=twin.author)
    repo.run(commented(twin))
    summary = repo.run(button(command="audit", since="2d")).summary
    assert all(
        row in summary
        for row in ("| type | 3 | 1 | 33% |", "| priority | 3 | 1 |", "| close | 1 | 1 | 100% |")
    )
    assert "| type | bug | question |" in summary and "| owner | bo | ada |" in summary
    assert f'/issues/{original.number}"' not in summary and repo.github.writes == []


def test_our_link_is_not_exported_after_a_person_overrules_it(live):
    _, twin = live.twins()
    live.triage(twin)
    live.world.reopen(twin), live.world.close(twin, fixed_files=["src/parser/lexer.py"])
    assert rows(live.cli("export", "--repo", "acme/widgets"))[1]["duplicate_of"] is None


def test_audit_from_a_laptop_recognises_the_bots_decisions(live):
    live.triage(issue := live.crash())
    live.world.unlabel(issue, "p2")
    live.act_as("personal")
    assert rows(live.cli("audit", "--repo", "acme/widgets", "--json")) == [
        {"number": 1, "title": CRASH, "kind": "priority", "decided": "p2", "now": "none"}
    ]


def test_check_finds_what_would_fail_quietly(repo):
    repo.crash()
    repo.configure("priorty: false")
    repo.world.create_label("feature"), repo.world.create_label("enhancement")
    repo.world.files[".github/CODEOWNERS"] += "/docs/ ada\n/gone/ @left-long-ago dev@example.com\n"
    repo.act_as("GITHUB_TOKEN", issues="read", pull_requests=None)
    retires = (repo.clock.now() + timedelta(days=40)).isoformat()
    repo.claude.models["claude-opus-5-6"] = {"lifecycle": "deprecated", "retires_at": retires}
    step = repo.run(button(command="check"))
    assert (step.status, repo.github.writes, repo.slack.requests) == (1, [], [])
    for finding in (
        *("Did you mean <code>priority", "could mean feature", "Will be created", "Line 4 is skipped"),
        *(
            "Cannot be assigned: <code>left-long-ago",
            "Addresses cannot",
            "No members are known for <code>acme/cloud",
        ),
        *(
            "50% of files (3 of 6) have no owner",
            "issues: write",
            "pull-requests: read",
            "retires on 2027-02-14",
        ),
    ):
        assert finding in step.summary


def test_check_passes_a_healthy_repository_and_names_a_rejected_key(live):
    live.world.set_codeowners("* @ada")
    assert {row["level"] for row in rows(live.cli("check", "--repo", "acme/widgets", "--json"))} == {
        "ok",
        "warning",
    }
    done = live.cli("check", "--repo", "acme/widgets", ANTHROPIC_API_KEY="sk-ant-revoked-key")
    assert done.returncode == 1 and "rejected" in done.stdout and "sk-ant-revoked-key" not in done.stdout


def test_init_writes_a_config_that_check_accepts(live, tmp_path):
    live.crash()
    assert live.cli("init", "--repo", "acme/widgets", "--dir", tmp_path).returncode == 0
    assert "issue-triage-action" in (tmp_path / ".github/workflows/triage.yml").read_text()
    checked = live.cli(
        "check", "--repo", "acme/widgets", "--config", tmp_path / ".github/triage.yml", *LOCAL, "--json"
    )
    assert {"level": "ok", "area": "config", "message": "It is valid."} in rows(checked)
