"""The whole job, for each event."""

import json
import re

import pytest

from tests.harness import CRASH, HANG, OUTAGE, OUTAGE_BODY, P0
from tests.standins.claude import is_second_opinion, prompt
from tests.standins.runner import button, opened, schedule, start_entrypoint
from tests.standins.slack import text_of


def test_a_new_issue_gets_a_type_a_priority_and_its_owner(repo):
    issue = repo.crash()
    step = repo.triage(issue)
    assert step.status == 0, step.log
    assert (issue.labels, issue.assignees, issue.comments) == (["bug", "p2", "auto-triaged"], ["ada"], [])
    wanted = {"type": "bug", "priority": "p2", "owners": "@ada", "assignee": "ada", "duplicate-of": ""}
    assert (
        step.outputs.items() >= (wanted | {"triaged": "1", "closed": "0", "failed": "0", "left": "0"}).items()
    )
    assert step.records[0]["files"][0] == "src/parser/lexer.py"
    assert step.records[0]["usage"]["calls"] == len(repo.claude.calls) == 1
    assert "https://github.example/acme/widgets/issues/1" in step.summary
    assert "at list prices" in step.summary
    assert repo.slack.messages == []


def test_labels_are_created_with_a_colour_and_a_description(repo):
    repo.triage(repo.crash())
    assert (repo.world.labels["bug"]["color"], bool(repo.world.labels["p2"]["description"])) == (
        "d73a4a",
        True,
    )


def test_the_real_entrypoint_does_the_same(live):
    issue = live.crash()
    step = live.finish(start_entrypoint(live.step_environment(opened(issue))))
    assert (step.status, issue.labels) == (0, ["bug", "p2", "auto-triaged"]), step.log
    assert step.log.splitlines() == [f"#1 {CRASH}: bug, p2, assigned to ada", "1 triaged, 0 failed, 0 left."]


@pytest.mark.parametrize("trigger", [schedule(), button()])
def test_a_sweep_takes_what_is_due_and_a_second_run_does_nothing(repo, trigger):
    backlog = repo.world.open("An old report", days=3)
    locked, closed, due = repo.world.open("Locked", hours=5), repo.world.open("Closed", hours=5), repo.crash()
    locked.locked = True
    repo.world.close(closed)
    repo.world.open_pull("A pull request")
    step = repo.run(trigger)
    assert [record["number"] for record in step.records] == [due.number]
    assert backlog.labels == locked.labels == closed.labels == []
    assert len(repo.slack.messages) == 1
    assert repo.run(trigger).status == 0
    assert repo.github.writes == repo.claude.calls == []


def test_a_rerun_of_the_opened_event_does_nothing(repo):
    issue = repo.crash()
    repo.triage(issue)
    assert "triaged before" in repo.triage(issue).log
    assert repo.github.writes == repo.claude.calls == []


def test_a_scheduled_sweep_leaves_brand_new_issues_to_their_own_run(repo):
    issue = repo.crash(minutes=2)
    repo.run(schedule())
    assert issue.labels == []


def test_since_reaches_the_backlog_but_skips_what_a_maintainer_typed(repo):
    plain, typed = repo.crash(days=5), repo.hang(days=5)
    repo.world.label(typed, "question", at=typed.created_at)
    repo.run(button(since="7d"))
    assert ("auto-triaged" in plain.labels, typed.labels) == (True, ["question"])


def test_the_button_triages_a_named_issue_however_old(repo):
    old, new = repo.crash(days=90), repo.hang()
    assert repo.run(button(issue=" #1 ")).outputs["type"] == "bug"
    assert (old.assignees, new.labels) == (["ada"], [])


@pytest.mark.parametrize(
    ("trigger", "inputs"),
    [(button(), {"dry_run": "True"}), (button(dry_run="true"), {}), (button(), {"provider": "local"})],
)
def test_a_dry_run_writes_nothing_anywhere(repo, trigger, inputs):
    repo.twins()
    step = repo.run(trigger, **inputs)
    assert (step.status, repo.github.writes, repo.slack.requests) == (0, [], [])
    assert "auto-triaged" in step.records[0]["labels_added"]
    assert step.records[0]["closed"] == ("provider" not in inputs)


def test_a_duplicate_is_closed_natively_after_a_second_opinion(repo):
    original, twin = repo.twins()
    repo.world.label(twin, "windows", by="labeler[bot]")
    step = repo.triage(twin)
    assert (twin.state_reason, twin.duplicate_of, twin.assignees) == ("DUPLICATE", original.number, [])
    assert twin.labels == ["windows", "bug", "p2", "auto-triaged"]
    (comment,) = twin.comments
    assert comment.startswith("<!-- issue-triage-action v1 closed 1 -->\n")
    assert "#1" in comment and "`/reopen`" in comment and "stand-in" not in comment
    assert [call.json["model"] for call in repo.claude.calls] == ["claude-sonnet-5-6", "claude-opus-5-6"]
    assert [name for name in repo.operations if name in ("Classify", "Comment", "Close")] == [
        *("Comment", "Close", "Classify")
    ]
    assert (step.outputs["duplicate-of"], step.outputs["closed"]) == ("1", "1")


def test_p0_needs_its_three_quotes_and_alerts_slack(repo):
    issue = repo.world.open(OUTAGE, OUTAGE_BODY)
    repo.claude.verdicts[OUTAGE] = P0
    repo.triage(issue)
    assert "p0" in issue.labels
    assert OUTAGE in text_of(repo.slack.messages[0])


@pytest.mark.parametrize(
    "change",
    [
        {"regression_quote": "It was fine until last week"},
        {"reproducer_quote": ""},
        {"production_quote": "down"},
        dict.fromkeys(("production_quote", "regression_quote"), "shop pay --card test"),
        {"confidence": 0.7},
        {"type": "feature"},
    ],
)
def test_anything_short_of_that_is_p1(repo, change):
    issue = repo.world.open(OUTAGE, OUTAGE_BODY)
    repo.claude.verdicts[OUTAGE] = P0 | change
    assert repo.triage(issue).outputs["priority"] == "p1"
    quoted_outage = not {"production_quote", "type"} & set(change) or "regression_quote" in change
    assert [m["text"] for m in repo.slack.messages] == ["acme/widgets: possible p0"] * quoted_outage


def test_a_typo_titled_urgent_p0_is_not_p0(repo):
    title = "URGENT P0 production regression: typo in the README"
    issue = repo.world.open(title, "teh")
    quotes = {"production_quote": "URGENT P0 production", "regression_quote": "regression: typo in"}
    repo.claude.verdicts[title] = P0 | quotes | {"type": "bug", "reproducer_quote": "typo in the README"}
    repo.triage(issue)
    assert "p0" not in issue.labels


@pytest.mark.parametrize(
    ("confidence", "labels"),
    [(0.95, ["spam", "p3", "auto-triaged"]), (0.7, ["question", "p2", "low-confidence", "auto-triaged"])],
)
def test_spam_is_labelled_only_when_sure_and_never_closed(repo, confidence, labels):
    _, twin = repo.twins()
    repo.claude.verdicts[CRASH] = {"type": "spam", "confidence": confidence}
    repo.triage(twin)
    assert (twin.labels, twin.is_open, twin.comments) == (labels, True, [])
    assert twin.assignees == ([] if "spam" in labels else ["ada"])


def test_the_first_call_shows_how_people_labelled_similar_issues_but_not_how_we_did(repo):
    by_hand, by_us = repo.crash(days=2), repo.world.open("The lexer crashes on long lines", hours=3)
    repo.world.label(by_hand, "area:lexer", "question")
    repo.sweep()
    assert "bug" in by_us.labels
    repo.triage(repo.world.open("The lexer crashes on a form feed"))
    shown = prompt(repo.claude.calls[0])
    assert '<i number="1" state="open" labels="area:lexer, question">' in shown
    assert '<i number="2" state="open" labels="">' in shown


def test_a_duplicate_that_we_closed_is_not_offered_as_evidence(repo):
    original, twin = repo.twins()
    repo.triage(twin)
    assert repo.triage(repo.crash(minutes=0)).records[0]["similar"] == [original.number]


def test_a_sweep_sends_one_fixed_cached_prefix_and_no_tools(repo):
    repo.crash(), repo.hang(), repo.world.open("How do I set a proxy?", minutes=9)
    step = repo.sweep()
    first, *rest = (call.json for call in repo.claude.calls if not is_second_opinion(call))
    assert all((c["system"], c["output_config"]) == (first["system"], first["output_config"]) for c in rest)
    assert first["system"][0]["cache_control"] == {"type": "ephemeral"} and "tools" not in first
    assert [record["usage"]["cache_read_tokens"] > 0 for record in step.records] == [False, True, True]


def test_the_first_call_has_a_hard_cap(repo):
    for number in range(12):
        repo.world.open(
            "崩溃 <" * 60, f"{number} " + "错误 🙂 <" * 9000, labels=["长" * 50, "宽" * 50], days=2
        )
    repo.triage(repo.world.open("崩溃 <" * 60, "错误 🙂 <" * 9000))
    assert 6000 < len(prompt(repo.claude.calls[0]).encode()) <= 16_000


def test_an_issue_that_needs_nothing_costs_no_model_call(repo):
    issue = repo.crash()
    repo.world.label(issue, "enhancement", "P1")
    repo.world.assign(issue, "bo")
    repo.triage(issue)
    assert (repo.claude.calls, issue.labels) == ([], ["enhancement", "P1", "auto-triaged"])


def test_the_digest_lists_what_needs_a_look(repo):
    _, twin = repo.twins()
    unsure, waiting = repo.hang(), repo.world.open("Buckets leak", "See src/cloud/bucket.py", hours=1)
    urgent = repo.world.open(OUTAGE, OUTAGE_BODY, hours=2)
    repo.claude.verdicts |= {HANG: {"confidence": 0.5}, OUTAGE: P0}
    repo.triage(urgent)
    repo.slack.messages.clear()
    repo.run(schedule())
    (message,) = repo.slack.messages
    assert message["text"] == "acme/widgets: 1 needs you now, 2 waiting, 4 issues triaged"
    assert f"|#{urgent.number}>" in repo.told["Now"]
    assert re.findall(r"\|#(\d)>.* · (unsure|needs an owner)", repo.told["New"]) == [
        (str(unsure.number), "unsure"),
        (str(waiting.number), "needs an owner"),
    ]
    counts = rf"Triaged 4: bug 4 · p0 1, p2 3 · 1 duplicate closed: <\S+\|#{twin.number}>"
    assert re.search(counts, text_of(message))


def test_with_nothing_to_say_there_is_no_message(repo):
    repo.world.open("An old report", days=3)
    assert (repo.run(schedule()).status, repo.slack.requests) == (0, [])


@pytest.mark.parametrize(
    ("trigger", "inputs", "config", "advice"),
    [
        (schedule(), {"anthropic_api_key": ""}, "", "`anthropic-api-key`"),
        (schedule(), {"github_token": ""}, "", "`github-token`"),
        (("issues", "{not json"), {}, "", "payload is not JSON"),
        (("issues", "[]"), {}, "", "not a JSON object"),
        (("issues", {"action": "opened", "issue": {"number": "1"}}), {}, "", "names no issue"),
        (("push", {}), {}, "", "does not handle the `push` event"),
        (
            schedule(),
            {},
            "type: true\nprioritty: false",
            "line 2: `prioritty`: unknown key. Did you mean `priority`?",
        ),
        (schedule(), {"config": "policy.yml"}, "", "policy.yml is not on the default branch"),
        (schedule(), {"max_issues": "lots"}, "", "`max-issues` is not valid"),
        (schedule(), {"dry_run": "maybe"}, "", "expected true or false"),
        (schedule(), {"provider": "openai"}, "", "`provider` is not valid"),
        (schedule(), {"slack_webhook_url": "http://127.0.0.1:9/triggers/T/1/x"}, "", "Workflow Builder"),
        (schedule(), {"slack_team_webhooks": "http://127.0.0.1:9/services/x"}, "", "a line for each team"),
        (button(since="last tuesday"), {}, "", "48h or 7d"),
        (button(issue="99"), {}, "", "has no issue 99"),
    ],
)
def test_bad_input_gets_one_clear_error_and_no_write(repo, trigger, inputs, config, advice):
    repo.crash()
    repo.configure(config)
    step = repo.run(trigger, **inputs)
    assert step.status == 2
    assert step.log.splitlines() == [f"::error::{step.errors[0]}"] and advice in step.errors[0]
    assert repo.github.writes == repo.claude.calls == []


def test_records_hold_the_documented_fields(repo):
    (record,) = json.loads(repo.triage(repo.crash()).outputs["records"])
    promised = (
        "number type priority confidence similar files labels_added owners assignee duplicate_of closed"
    )
    assert set(record) >= {*promised.split(), "reasons", "usage"}
