"""`triage init`: what it proposes, and that it overwrites nothing."""

import json
import re
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.standins.runner import ROOT
from tests.wired import call
from triage.judge.claude.prices import estimate
from triage.model.errors import FixInput
from triage.model.repository import Label
from triage.project.config import parse_config
from triage.setup.check import check
from triage.setup.init.command import init
from triage.setup.init.config_text import config_text
from triage.setup.init.label_purposes import asks_for, topics_among
from triage.setup.init.proposal import ProposedConfig, ProposedExtraLabel, ProposedRole
from triage.setup.init.workflows import running_the_action
from triage.text.terminal import show

CONFIG, WORKFLOW = ".github/triage.yml", ".github/workflows/triage.yml"
FULL = (ROOT / "examples/workflows/full.yml").read_text()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "clone"


def written(repo, folder):
    assert call(repo, init, folder).outcome.exit_status == 0
    return (folder / CONFIG).read_text()


def labelled(repo, *names, times=3, by="maintainer", after=timedelta(hours=3)):
    issues = [repo.crash(days=2) for _ in range(times)]
    for issue in issues:
        repo.world.label(issue, *names, by=by, at=issue.created_at + after)
    return issues


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def uncommented_replies(text):
    settings, marker, replies = text.partition("# replies:")
    return parse_config(settings + re.sub("(?m)^# ", "", marker + replies)).replies


def test_it_writes_the_full_workflow_and_a_config_that_check_and_a_run_accept(repo, folder):
    labelled(repo, "kind/bug", "priority/high", "area/parser", "area/network")
    repo.configure(written(repo, folder))
    assert (folder / WORKFLOW).read_text() == FULL and repo.claude.requests == []
    assert parse_config((folder / CONFIG).read_text()).labels.configured() == {
        "bug": ("kind/bug",),
        "p1": ("priority/high",),
    }
    assert call(repo, check).outcome.errors == ()
    assert "kind/bug" in repo.triage(repo.hang()).records[0]["labels_added"]


def test_an_empty_repository_gets_a_valid_config(repo, folder):
    repo.world.files.clear()
    text = written(repo, folder)
    assert parse_config(text) == parse_config("") and "under one new issue" in text
    assert "# assign-suggested: true" in text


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
    unused = parse_config(written(repo, folder / "before"))
    assert (unused.native_types, unused.native_priority, unused.labels.bug) == ({}, {}, ["bug"])
    for issue in labelled(repo):
        repo.world.set_type(issue, "Bug"), repo.world.set_priority(issue, "P1")
    used = parse_config(written(repo, folder))
    assert (used.native_types, used.labels.bug) == ({"bug": "Bug", "feature": "Feature"}, None)
    assert used.native_priority == {f"p{level}": f"P{level}" for level in range(4)}


def test_a_team_is_filled_with_its_people_only_if_the_token_can_read_it(repo, folder):
    repo.world.teams["acme/cloud"] = ["fay", "deploy-bot"]
    unread = written(repo, folder / "unread")
    assert parse_config(unread).teams == {} and "  # acme/cloud: [LOGIN]" in unread
    repo.act_as("personal", members="read")
    assert parse_config(written(repo, folder)).team("acme/cloud").members == ["fay"]


def test_robots_come_from_the_existing_config_and_their_own_labels_are_not_proposed(repo, folder):
    labelled(repo, "windows", times=6, by="greetbot", after=timedelta(seconds=9))
    unlisted = parse_config(written(repo, folder / "unlisted"))
    assert (unlisted.robots, list(unlisted.extra_labels)) == ([], ["windows"])
    repo.configure("robots: [greetbot]")
    _, config_file = call(repo, init, folder).rows
    listed = parse_config(config_file["text"])
    assert (listed.robots, list(listed.extra_labels)) == (["greetbot"], [])


def test_replies_are_proposed_in_comments_that_work_once_uncommented(repo, folder):
    labelled(repo, "question", "needs-mre", "S: waiting for author")
    text = written(repo, folder)
    assert parse_config(text).replies == {}
    assert {name: (reply.label, reply.waits) for name, reply in uncommented_replies(text).items()} == {
        "reproducer": ("needs-mre", True),
        "details": ("S: waiting for author", True),
        "forum": (None, False),
    }
    repo.world.archived.add("needs-mre")
    assert set(uncommented_replies(written(repo, folder / "archived"))) == {"details", "forum"}


@pytest.mark.parametrize("issues, hours_apart, a_month", [(200, 24, 30), (400, 2, 365), (4, 24, 4)])
def test_the_cost_follows_the_rate_of_new_issues(repo, folder, issues, hours_apart, a_month):
    for place in range(issues, 0, -1):
        repo.world.open("Something", hours=place * hours_apart)
    rate, dollars = re.search(r"about (\d+) new issues a month.*\$([\d.]+)", written(repo, folder)).groups()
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
    assert len(parse_config(text).teams) == 8 and "# and 287 more" in text
    assert len(text.splitlines()) < 60 and len(repo.github.requests) <= 20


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
    indents = [len(re.search(rf"(?m)^( *){line}", shown)[1]) for line in ("jobs:", "runs-on", "bug: defect")]
    assert [indent - indents[0] for indent in indents] == [0, 4, 2]


def test_another_tools_files_are_left_too(repo, folder):
    put(folder / WORKFLOW, "jobs: {label: {steps: [{uses: actions/labeler@v6}]}} # issue-triage-action")
    repo.configure("area/cli: [src/cli/**]")
    result = call(repo, init, folder)
    assert "labeler" in (folder / WORKFLOW).read_text() and not (folder / CONFIG).exists()
    assert (folder / ".github/workflows/issue-triage.yml").read_text() == FULL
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


@given(NAMES, NAMES, st.one_of(NAMES, st.text()))
def test_names_and_descriptions_stay_text(name, other, description):
    proposal = ProposedConfig(
        issues_read=9,
        roles=[
            ProposedRole("bug", name, exists=True),
            ProposedRole("docs", other),
            ProposedRole("p0", None, candidates=[other]),
        ],
        native_types={"feature": other},
        native_priority={},
        extra_labels=[ProposedExtraLabel(other, 3, description)],
        teams={},
        has_owners=True,
        robots=[],
        replies={"details": name},
    )
    config = parse_config(config_text(proposal, cost_sentence=""))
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


@pytest.mark.parametrize(
    "label, asks",
    [
        ("needs reproduction", "reproducer"),
        ("response-requested", "details"),
        ("triage/needs-information", "details"),
        ("has reproducer", None),
        ("needs-design", None),
        ("no info needed", None),
    ],
)
def test_what_a_label_asks_of_the_reporter(label, asks):
    assert asks_for(label) == asks
