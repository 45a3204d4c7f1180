"""The backtest's scores, the reasons for its misses, and the config that it suggests."""

import html
import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.harness import CRASH
from tests.standins.runner import button
from triage.evaluate.advice import advise
from triage.evaluate.advice_report import config_advice
from triage.evaluate.findings import Findings, Tally
from triage.evaluate.linked_duplicates import LinkedDuplicates
from triage.evaluate.score_report import score_report
from triage.model.issues import Issue
from triage.model.repository import Label, Repository
from triage.model.verdicts import Evidence, Similar
from triage.project.config import parse_config
from triage.project.project import Project
from triage.replay.format import TrackerFile
from triage.rules.duplicates import NOT_QUOTED, NOT_SURE
from triage.run.outcome import Outcome, Record
from triage.text.job_summary import render_markdown

START = datetime(2026, 1, 1, tzinfo=UTC)


def plain(markdown):
    return html.unescape(markdown).replace("\u2060", "")


def issue(number, *labels, **details):
    return Issue(number, f"Issue {number}", "", START + timedelta(days=number), labels=labels, **details)


def project(config="", labels=()):
    return Project(Repository("a/b", labels=tuple(map(Label, labels))), parse_config(config))


def report(cases, config="", local=False):
    """Each case is an issue, and the fields of its record."""
    issues = [each for each, _ in cases]
    records = tuple(Record(each.number, each.title, **fields) for each, fields in cases)
    file = TrackerFile()
    file.issues.extend(issues)
    known = project(config, sorted({name for each in issues for name in each.labels}))
    return plain(render_markdown(score_report(file, Outcome(records), known, local), str))


def advised(found, config="", labels=()):
    shown = render_markdown(config_advice(advise(found, project(config, labels))), str)
    return parse_config("\n".join(map(html.unescape, re.findall("<code>(.*)</code>", shown))))


def pointed(chance, *kept_open_by):
    return {
        "evidence": Evidence((Similar(issue(1), 0.8),)),
        "suspect": 1,
        "relation": "same",
        "duplicate_confidence": chance,
        "duplicate_of": 1,
        "kept_open_by": kept_open_by,
        "reasons": {"duplicate": "The same trace."},
    }


def test_types_priorities_and_extra_labels_are_scored_with_reasons(repo):
    repo.world.types = ["Bug", "Feature"]
    repo.configure("native-types: true\nextra-labels: [windows, linux]")
    crash, hang, unseen = (
        repo.crash(days=3),
        repo.hang(days=2),
        repo.world.open("Nobody has read this", days=1),
    )
    repo.world.set_type(crash, "Feature"), repo.world.label(crash, "p0", "linux")
    repo.world.set_type(hang, "Bug"), repo.world.label(hang, "p2", "windows")
    for each in (crash, hang, unseen):
        repo.claude.verdicts[each.title] = {"extra_labels": ["windows"]}
    summary = plain(repo.run(button(command="backtest", last="3")).summary)
    why = "The stand-in read the title as bug."
    assert "| bug | 1 | 2 | 50% | 100% |" in summary and "| feature | 1 | 0 | – | 0% |" in summary
    assert "| windows | 1 | 2 | 50% | 100% |" in summary and "| linux | 1 | 0 | – | 0% |" in summary
    for miss in ("feature | bug (90%)", "p0 | p2", "linux | windows"):
        assert f"{CRASH}</a> | {miss} | {why} |" in summary
    assert "more urgent for 0, and less urgent for 1" in summary and "the evidence is too thin" in summary


@pytest.mark.parametrize("running", [False, True])
def test_corrections_of_the_running_action_are_no_ground_for_advice(repo, running):
    if running:
        repo.installed()
    for number in range(6):
        repo.world.label(repo.world.open(f"Fault {number}", days=2), "question")
    summary = plain(repo.run(button(command="backtest", last="6")).summary)
    assert ("already running for 6" in summary, "type: false" in summary) == (running, not running)


def test_a_finer_type_counts_as_its_broad_one_and_a_shared_label_as_both():
    cases = [
        (issue(1, "kind/flake"), {"type": "bug"}),
        (issue(2, "kind/bug", "kind/feature"), {"type": "bug"}),
        (issue(3, "kind/feature"), {"type": "docs"}),
    ]
    assert "on 50% of 2." in report(cases)
    assert "on 100% of 2." in report(cases, "labels: {docs: kind/feature, feature: kind/feature}")


@pytest.mark.parametrize(
    ("fields", "fate"),
    [
        ({}, "not among the similar issues"),
        (pointed(0) | {"suspect": None}, "among the similar issues, but not suspected"),
        (pointed(0) | {"suspect": None, "reasons": {"refusal": "Refused."}}, "the judge gave no answer"),
        (pointed(0.95) | {"suspect": 7, "duplicate_of": 7}, "another issue was preferred"),
        (pointed(0) | {"relation": "related", "duplicate_of": None}, "suspected, then turned down"),
        (pointed(0.7) | {"duplicate_of": None}, "under the threshold to point to it (0.7)"),
        (pointed(0.8, NOT_SURE), "pointed to, but under the threshold to close (0.9)"),
        (pointed(0.95, "it is p0"), "pointed to, but kept open: it is p0"),
        (pointed(0.9), "found, and fit to close"),
    ],
)
def test_it_says_where_a_duplicate_was_lost(fields, fate):
    assert f"| {fate} | 1 | 100% |" in report([(issue(1), {}), (issue(2, duplicate_of=1), fields)])


def test_a_duplicate_of_a_later_issue_is_no_miss():
    summary = report([(issue(1, duplicate_of=2), {}), (issue(2), {})])
    assert "| no earlier issue to find | 1 |" in summary and "Missed" not in summary


@pytest.mark.parametrize(("config", "listed"), [("", ["3"]), ("thresholds: {close: 0.8}", ["3", "2"])])
def test_no_pair_under_the_threshold_is_listed_as_closed(config, listed):
    summary = report([(issue(1), {}), (issue(2), pointed(0.85, NOT_SURE)), (issue(3), pointed(0.9))], config)
    assert re.findall(r"\| #(\d) Issue \d \| #1 Issue 1 \| \d+% \| The same trace", summary) == listed


def test_likeness_is_not_shown_as_a_close_and_supports_no_config():
    cases = [(issue(1), {}), *((issue(n), pointed(0.99, NOT_QUOTED)) for n in range(2, 30))]
    summary = report(cases, local=True)
    assert "| 0.90 | 28 | 0 | 28 |" in summary and "Would" not in summary and "<code>" not in summary


@pytest.mark.parametrize(
    ("closes", "config", "expected"),
    [
        ({0.9: (2, 4)}, "", {}),
        ({0.9: (3, 40)}, "", {}),
        ({0.9: (15, 40), 0.95: (9, 20)}, "", {"duplicates": "suggest"}),
        ({0.9: (15, 40), 0.95: (0, 3)}, "", {"duplicates": "suggest"}),
        (
            {0.9: (15, 40), 0.95: (1, 20)},
            "thresholds: {suggest: 0.6}",
            {"thresholds": {"suggest": 0.6, "close": 0.95}},
        ),
        ({0.8: (0, 80), 0.9: (0, 40)}, "", {"thresholds": {"close": 0.8}}),
        ({0.8: (5, 410), 0.9: (0, 400)}, "", {}),
        ({0.9: (0, 40)}, "duplicates: suggest", {"duplicates": "close"}),
        ({0.9: (0, 8)}, "duplicates: suggest", {}),
    ],
)
def test_advice_on_closes(closes, config, expected):
    found = Findings(closes={threshold: Tally(*counts) for threshold, counts in closes.items()})
    assert advised(found, config).model_dump(exclude_unset=True) == expected


def test_two_thresholds_share_one_line():
    found = Findings(sure_types={0.7: Tally(40, 100), 0.8: Tally(5, 50)}, pointers=Tally(18, 20))
    assert advised(found).thresholds.model_dump(exclude_unset=True) == {"low_confidence": 0.8, "suggest": 0.8}


def test_dropping_a_label_spells_out_its_pattern():
    found, labels = Findings(extra_labels={"area/a": Tally(9, 9)}), ["area/a", "area/b", "os/x"]
    assert advised(found, "extra-labels: [area/*, os/*]", labels).extra_labels == {"area/b": "", "os/*": ""}


@given(st.text("zq :#,[]{}'\"&!|é🐛\u200d\xa0", min_size=1, max_size=12).map(lambda text: f"z{text}q"))
def test_a_suggested_line_parses_to_what_was_meant(name):
    quoted = name.replace("'", "''")
    config = f"extra-labels: {{wrong: '', '{quoted}': 'no'}}"
    kept = {key: text for key, text in parse_config(config).extra_labels.items() if key != "wrong"}
    suggested = advised(Findings(extra_labels={"wrong": Tally(9, 9)}), config)
    assert suggested.extra_labels == ({} if "  " in next(iter(kept)) else kept)


@given(st.dictionaries(st.integers(1, 8), st.integers(1, 9)))
def test_linked_issues_share_a_group_even_in_a_circle(links):
    twins = LinkedDuplicates(links)
    assert all(twins.linked(number, original) for number, original in links.items())
    assert all(twins.group(number) == number for number in range(1, 10) if number not in links)
