"""`triage init`: what it proposes, and that it overwrites nothing."""

import json
import re
from datetime import timedelta

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.standins import runner
from tests.standins.runner import ROOT
from tests.wired import call
from triage.judge.claude.prices import estimate
from triage.model.errors import FixInput
from triage.model.repository import Label
from triage.project.config import parse_config
from triage.setup.check import check
from triage.setup.init.choices import ConfigChoice
from triage.setup.init.command import init
from triage.setup.init.config_text import config_text
from triage.setup.init.topics import topics_among
from triage.setup.init.workflow_text import BUTTON_ONLY
from triage.setup.init.workflows import running_the_action
from triage.text.terminal import show

CONFIG, WORKFLOW = ".github/triage.yml", ".github/workflows/triage.yml"
FULL = (ROOT / "examples/workflows/full.yml").read_text()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "clone"


def written(repo, folder):
    assert call(repo, init, folder).outcome.exit_status == 0
    return (folder / CONFIG).read_text() if (folder / CONFIG).exists() else ""


def chosen(repo, folder):
    return yaml.safe_load(written(repo, folder)) or {}


def printed(repo, folder, capsys):
    show(call(repo, init, folder).report(), str)
    return " ".join(capsys.readouterr().out.split())


def commits(repo, days=1, **counts):
    for login, count in counts.items():
        for place in range(count):
            repo.world.commit(login, "README.md", days=days, minutes=place)


def labelled(repo, *names, times=3, by="maintainer", after=timedelta(hours=3)):
    issues = [repo.crash(days=2) for _ in range(times)]
    for issue in issues:
        repo.world.label(issue, *names, by=by, at=issue.created_at + after)
    return issues


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_it_writes_a_config_that_check_and_a_run_accept_with_a_reason_for_each_key(repo, folder):
    labelled(repo, "kind/bug", "area/parser", "area/network")
    text = written(repo, folder)
    assert yaml.safe_load(text) == {"assign-suggested": True, "priority": ["bug"], "extra-labels": ["area/*"]}
    assert len(re.findall(r"(?m)^# .+\n\w", text)) == text.count("#") == 3 and repo.claude.requests == []
    repo.configure(text)
    assert call(repo, check).outcome.errors == ()
    assert {"kind/bug", "p2"} <= set(repo.triage(repo.hang()).records[0]["labels_added"])


def test_a_project_that_the_defaults_suit_gets_no_config(repo, folder):
    repo.world.set_codeowners("* @ada")
    commits(repo, ada=20)
    labelled(repo, "kind/bug", "priority/high", "priority/low", "question", "needs-mre")
    assert written(repo, folder) == "" and (folder / WORKFLOW).exists()


def test_one_stray_priority_label_is_no_scale(repo, folder):
    labelled(repo, "priority:medium")
    assert chosen(repo, folder)["priority"] == ["bug"]


def test_a_team_whose_members_cannot_be_read_is_a_warning(repo, folder):
    repo.world.set_codeowners("* @acme/hidden")
    (warning,) = call(repo, init, folder).outcome.warnings
    assert "acme/hidden" in warning


def test_a_repository_that_calls_the_shared_workflow_gets_no_second_one(repo, folder):
    repo.world.files[WORKFLOW] = (runner.ROOT / "examples/workflows/caller.yml").read_text()
    call(repo, init, folder)
    assert not (folder / ".github/workflows").exists()


def test_init_writes_at_the_top_of_the_clone(repo, folder, monkeypatch):
    for name in (".git", "src"):
        (folder / name).mkdir(parents=True)
    monkeypatch.setattr(runner, "ROOT", folder / "src")  # where the harness starts the command
    assert repo.cli("init", "--repo", repo.world.name).returncode == 0
    assert (folder / WORKFLOW).exists()


def test_an_empty_repository_gets_a_valid_config(repo, folder, capsys):
    repo.world.files.clear()
    assert "under one new issue" in printed(repo, folder, capsys)
    assert parse_config((folder / CONFIG).read_text()).assign_suggested


@pytest.mark.parametrize(
    "counts, owner",
    [
        ({"maintainer": 20}, "maintainer"),
        ({"maintainer": 20, "ada": 1}, "maintainer"),
        ({"maintainer": 5, "outsider": 30, "release-bot": 30}, "maintainer"),
        ({"maintainer": 20, "ada": 5}, None),
        ({"outsider": 20}, None),
    ],
)
def test_gaps_in_codeowners_go_to_the_sole_committer_or_else_to_recent_authors(repo, folder, counts, owner):
    repo.world.assignable.add("release-bot")
    commits(repo, **counts)
    config = chosen(repo, folder)
    assert (config.get("fallback-owner"), "assign-suggested" in config) == (owner, owner is None)


def test_a_maintainer_who_left_long_ago_does_not_count(repo, folder):
    commits(repo, days=900, ada=60)
    commits(repo, days=400, maintainer=10)
    assert chosen(repo, folder)["fallback-owner"] == "maintainer"


def test_a_choice_between_labels_that_is_left_open_is_a_warning(repo, folder):
    repo.world.set_codeowners("* @ada")
    labelled(repo, "kind/feature")
    assert call(repo, init, folder).outcome.warnings == ()
    labelled(repo, "kind/enhancement")
    (warning,) = call(repo, init, folder).outcome.warnings
    assert "kind/feature" in warning and "kind/enhancement" in warning


def test_the_workflow_holds_only_what_the_project_needs(repo, folder):
    def parts(name):
        written(repo, folder / name)
        text = (folder / name / WORKFLOW).read_text()
        return {part for part in ("checkout", "cache", "SLACK", "labeled") if part in text}

    del repo.world.files[".github/CODEOWNERS"]
    commits(repo, maintainer=10)
    assert parts("lone") == set()
    for place in range(301):
        repo.world.open("Something", days=400 + place)
    assert parts("old") == {"cache"}
    commits(repo, ada=10)
    assert parts("shared") == {"cache", "checkout"}
    for place in range(100):
        repo.world.open("Something", hours=place)
    assert parts("busy") == {"cache", "checkout", "SLACK", "labeled"}


def test_the_output_ends_with_what_to_do_next(repo, folder, capsys):
    steps = printed(repo, folder, capsys).partition(" Next ")[2]
    assert 'replace "org" with' in steps and "ANTHROPIC_API_KEY --repo acme/widgets" in steps
    assert steps.endswith(BUTTON_ONLY) and (folder / WORKFLOW).read_text().count(BUTTON_ONLY) == 1
    (folder / CONFIG).unlink()
    assert printed(repo, folder, capsys).endswith("1. Commit the config, and push it to the default branch.")


def test_one_label_alone_is_not_taken_for_an_area(repo, folder):
    labelled(repo, "rollup")
    assert "extra-labels" not in chosen(repo, folder)


def test_extra_labels_are_the_topics_that_people_add(repo, folder):
    world = repo.world
    world.create_label("area/unused")
    world.create_label("linux")
    world.files[".github/ISSUE_TEMPLATE/bug.yml"] = "name: Bug\nlabels: [web]"
    labelled(repo, "area/cli", "area/parser", "windows", "os/mac", "help wanted", "status/new", "bug", "old")
    labelled(repo, "rare", times=2)
    labelled(repo, "python", by="labeler[bot]", after=timedelta(seconds=20))
    labelled(repo, "storage", by="prow-robot")
    for _ in range(3):
        repo.crash(labels=["web"])
    world.archived.add("old")
    assert set(parse_config(written(repo, folder)).extra_labels) == {"area/*", "windows", "os/mac", "storage"}


def test_a_family_too_large_to_offer_is_cut_to_its_used_members(repo, folder):
    for place in range(150):
        repo.world.create_label(f"service/s{place}x")
    labelled(repo, "service/s7x", "service/s99x")
    assert set(parse_config(written(repo, folder)).extra_labels) == {"service/s7x", "service/s99x"}


def test_native_types_and_the_priority_field_are_proposed_only_where_they_are_used(repo, folder):
    repo.world.types, repo.world.priorities = ["Task", "Bug", "Feature"], ["P0", "P1", "P2", "P3"]
    repo.world.create_label("bug")
    assert set(chosen(repo, folder / "before")) == {"assign-suggested", "priority"}
    issues = labelled(repo)
    for issue in issues:
        repo.world.set_type(issue, "Bug"), repo.world.set_priority(issue, "P1")
    assert chosen(repo, folder / "used") == {
        "assign-suggested": True,
        "native-types": {"bug": "Bug", "feature": "Feature"},
        "native-priority": {f"p{level}": f"P{level}" for level in range(4)},
    }
    for issue in issues:
        repo.world.label(issue, "bug")
    assert chosen(repo, folder / "both")["labels"] == {"bug": "bug"}
    repo.world.delete_label("bug")
    repo.world.create_label("question")
    assert "native-types" not in chosen(repo, folder / "no type labels")


def test_a_team_is_filled_with_its_people_only_if_the_token_can_read_it(repo, folder):
    repo.world.teams["acme/cloud"] = ["fay", "deploy-bot"]
    assert "teams" not in chosen(repo, folder / "unread")
    repo.act_as("personal", members="read")
    assert parse_config(written(repo, folder)).team("acme/cloud").members == ["fay"]


def test_the_labels_of_a_robot_that_the_existing_config_lists_are_not_proposed(repo, folder):
    labelled(repo, "windows", "linux", times=6, by="greetbot", after=timedelta(seconds=9))
    assert set(chosen(repo, folder / "unlisted")["extra-labels"]) == {"windows", "linux"}
    repo.configure("robots: [greetbot]")
    _, config_file = call(repo, init, folder).rows
    assert "extra-labels" not in config_file["text"]


@pytest.mark.parametrize("issues, hours_apart, a_month", [(200, 24, 30), (400, 2, 365), (4, 24, 4)])
def test_the_cost_follows_the_rate_of_new_issues(repo, folder, capsys, issues, hours_apart, a_month):
    for place in range(issues, 0, -1):
        repo.world.open("Something", hours=place * hours_apart)
    shown = printed(repo, folder, capsys)
    rate, dollars = re.search(r"about (\d+) new issues a month.*?\$([\d.]+)", shown).groups()
    assert int(rate) == a_month
    assert float(dollars) == pytest.approx(
        estimate("claude-sonnet-5-6", "claude-opus-5-6", a_month), abs=0.01
    )


def test_a_large_repository_takes_few_requests_and_gets_a_short_config(repo, folder):
    world = repo.world
    world.set_codeowners("\n".join(f"/part{place}/ @acme/team{place}" for place in range(300)))
    for place in range(300):
        world.create_label(f"part {place}")
        world.open("Something", hours=place)
        world.teams[f"acme/team{place}"] = ["maintainer"]
    repo.act_as("personal", members="read")
    text = written(repo, folder)
    assert len(parse_config(text).teams) == 8
    assert len(text.splitlines()) < 20 and len(repo.github.requests) <= 22


@pytest.mark.parametrize("config", [CONFIG, ".github/triage.yaml"])
@pytest.mark.parametrize("where", ["on disk", "on GitHub"])
def test_what_is_there_is_left_and_the_proposal_is_shown(repo, folder, capsys, config, where):
    there = {
        config: "labels: {bug: defect}",
        ".github/workflows/bots.yaml": "\ufeff" + FULL.replace("\n", "\r\n"),
    }
    repo.world.create_label("defect")
    for path, text in there.items():
        put(folder / path, text) if where == "on disk" else repo.world.files.update({path: text})
    before = {path: path.read_bytes() for path in folder.rglob("*.y*")}
    show(call(repo, init, folder).report(), str)
    assert {path: path.read_bytes() for path in folder.rglob("*.y*")} == before
    shown = capsys.readouterr().out
    assert "0 files written" in shown and "Left the workflow bots.yaml" in shown
    indents = [len(re.search(rf"(?m)^( *){line}", shown)[1]) for line in ("jobs:", "runs-on", "priority:")]
    assert [indent - indents[0] for indent in indents] == [0, 4, 0]


def test_another_tools_files_are_left_too(repo, folder):
    put(folder / WORKFLOW, "jobs: {label: {steps: [{uses: actions/labeler@v6}]}} # issue-triage-action")
    repo.configure("area/cli: [src/cli/**]")
    result = call(repo, init, folder)
    assert "labeler" in (folder / WORKFLOW).read_text() and not (folder / CONFIG).exists()
    assert BUTTON_ONLY in (folder / ".github/workflows/issue-triage.yml").read_text()
    assert "another tool's" in result.outcome.warnings[0]


KEYS = st.sampled_from(["jobs", "steps", "uses", "with", "run", "name"])
SHAPES = st.recursive(
    KEYS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3)
)


@given(SHAPES)
def test_the_action_is_found_in_a_workflow_of_any_shape(part):
    odd_jobs = {"odd": part, "odder": {"steps": [part, {"name": "issue-triage-action"}]}}
    running = json.dumps({"jobs": odd_jobs | {"plain": {"steps": [{"uses": "fork/Issue-Triage-Action@v1"}]}}})
    workflows = {
        "broken.yml": "issue-triage-action: [",
        "only-names-it.yml": json.dumps({"jobs": odd_jobs}),
        "runs-it.yml": running,
        "runs-it.yml.disabled": running,
    }
    assert running_the_action(workflows) == ["runs-it.yml"]


def test_it_does_not_write_through_a_link_and_explains_a_folder_that_it_cannot_use(repo, folder):
    (folder / ".github").mkdir(parents=True)
    (folder / CONFIG).symlink_to(folder / "elsewhere")
    call(repo, init, folder)
    assert not (folder / "elsewhere").exists()
    with pytest.raises(FixInput, match="Not a directory"):
        call(repo, init, folder / WORKFLOW)


AWKWARD = (
    "yes",
    "No",
    "null",
    "1.0",
    "a: b",
    "x #y",
    '"\\',
    "*a",
    "a\nb: c",
    "a\xa0b",
    "a\u2028b",
    "🐛",
    "\x85x",
)
NAMES = st.one_of(st.sampled_from(AWKWARD), st.text(min_size=1, max_size=50)).filter(lambda n: n == n.strip())


@given(NAMES, NAMES)
def test_names_stay_text(name, other):
    choices = [
        ConfigChoice("labels", {"bug": name}, "A reason."),
        ConfigChoice("native-types", {"feature": other}, "A reason."),
        ConfigChoice("extra-labels", [other], "A reason."),
    ]
    config = parse_config(config_text(choices))
    assert config.model_fields_set == {"labels", "native_types", "extra_labels"}
    assert (config.labels.configured(), config.extra_labels) == ({"bug": (name,)}, {other: ""})
    assert config.native_types == {"feature": other}


def test_labels_about_handling_are_no_topics():
    topics = ["area/review", "windows", "target/vm", "os: mac", "error messages", "lib:http"]
    others = [
        "wontfix",
        "good first issue",
        "v1.2",
        "size/L",
        "release-note",
        "design:accepted",
        "design:needed",
    ]
    labels = [*map(Label, [*topics, *others, "design:draft", "flakybot: quiet"]), Label("go", "Marks a PR")]
    assert topics_among(labels) == set(topics)
