"""A month of dropped events, outages, caps and overlapping runs loses no issue."""

import os
import random
import re
from collections import Counter
from datetime import timedelta
from pathlib import Path

from tests.run.scenarios import WAITING_REPLY
from tests.run.test_races import overlap
from tests.standins.claude import failure, message, prompt, titles
from tests.standins.runner import schedule
from tests.standins.server import Reply
from tests.standins.world import BOT
from triage.model.issues import PRIORITIES, TYPES
from triage.replay.format import read_tracker

SUBJECTS = ("lexer", "retry loop", "bucket", "colour table", "installer", "cache", "logger", "scheduler")
SYMPTOMS = ("crashes on", "hangs on", "ignores", "mangles", "leaks memory on", "is slow on")
INPUTS = (
    "empty input",
    "symlinks",
    "long lines",
    "IPv6",
    "Windows paths",
    "emoji",
    "huge files",
    "a full disk",
)


def a_month_of_issues(start):
    """Set TRIAGE_TEST_TRACKER to a tracker file to replay its last month instead."""
    if path := os.environ.get("TRIAGE_TEST_TRACKER"):
        issues = read_tracker(Path(path)).issues
        shift = start + timedelta(days=30) - issues[-1].created_at
        return [(i.created_at + shift, i.title, i.body) for i in issues if i.created_at + shift > start]
    dice = random.Random(4)
    times = sorted(start + timedelta(seconds=dice.randrange(30 * 86_400)) for _ in range(70))
    return [(at, " ".join(("The", *map(dice.choice, (SUBJECTS, SYMPTOMS, INPUTS)))), "") for at in times]


def other_workflows(repo, issue, dice):
    """A form, a labeler and a greeter, the last two under the action's own account."""
    if dice.random() < 0.3:
        repo.world.label(issue, "bug", by=issue.author, at=issue.created_at)
    if dice.random() < 0.3:
        repo.world.label(issue, "area/core", by=BOT), repo.world.comment(issue, "Welcome!", by=BOT)


def test_a_bad_month_triages_every_issue_once_and_counts_none_twice(repo):
    dice, start, cached = random.Random(7), repo.clock.now(), {"cache_dir": repo.folder / "cache"}
    repo.form("labels: [bug]"), repo.configure(WAITING_REPLY)
    backlog = [repo.world.open(f"Old report {number}", days=400) for number in range(30)]
    arrivals = a_month_of_issues(start)
    firings = [at for day in range(45) if (at := start + timedelta(days=day)).weekday() < 5]
    sweeps = [at + timedelta(minutes=dice.choice((0, 4, 50, 170))) for at in firings if dice.random() > 0.15]
    outage = start + timedelta(days=9), start + timedelta(days=10)
    judged, poisoned, new = Counter(), [], []

    def model(request):
        if outage[0] <= repo.clock.now() < outage[1]:
            return failure(529, "overloaded_error", "Overloaded")
        if "FIREWALL" in prompt(request):
            return Reply(403, "<html>Blocked</html>")
        return message("{", "max_tokens") if titles(request) == ["ENDLESS"] else None

    repo.claude.intercept = model
    cap, reds, capped, overlaps = len(arrivals) // 20, 0, 0, 0
    for at, *report in sorted([*arrivals, *((at,) for at in sweeps)], key=lambda item: item[0]):
        repo.clock.time = max(repo.clock.time, at)
        if report:
            poison = {11: "FIREWALL", 23: "ENDLESS", 37: "BROKEN"}.get(len(new))
            new.append(issue := repo.world.open(poison or report[0], report[1], f"reporter-{at:%j%H}", at=at))
            issue.broken = poison == "BROKEN"
            if poison:
                poisoned.append(issue)
            repo.claude.verdicts[issue.title] = {"replies": ["more"] if len(new) % 5 == 0 else []}
            other_workflows(repo, issue, dice)
            luck = dice.random()
            if luck < 0.15 and not poison and not outage[0] <= at < outage[1]:
                overlaps += overlap(repo, issue, 1, {"type": "docs", "priority": "p3"})
                repo.github.intercept = lambda request: None
            elif luck < 0.5:  # otherwise its event is dropped
                reds += repo.triage(issue, **cached).status
        else:
            repo.world.comment(dice.choice(backlog), "This is stale.", by=BOT)
            for issue in new[-3:]:  # reporters who keep writing
                repo.world.comment(
                    issue,
                    " ".join(f"word{dice.random()}x {dice.choice(INPUTS)}" for _ in range(9)),
                    by=issue.author,
                )
            step = repo.run(schedule(), max_issues=cap, **cached)
            reds, capped = reds + step.status, capped + (step.outputs["left"] != "0")
            judged.update(r["number"] for r in step.records if r["confidence"] is not None)
    assert reds and capped and overlaps, "the month must hold an outage, a capped run and two runs at once"
    assert max(judged.values()) in (2, 3) and all(issue.labels == [] for issue in backlog)
    assert (
        all({"needs-triage", "auto-triaged"} <= set(issue.labels) for issue in poisoned)
        and len(poisoned) == 3
    )
    for issue in (issue for issue in new if issue not in poisoned):
        ours = [comment for comment in issue.comments if comment.startswith("<!--")]
        assert "auto-triaged" in issue.labels and len(issue.assignees) <= 1, issue
        assert [len(set(issue.labels) & set(family)) for family in (TYPES, PRIORITIES)] == [1, 1], issue
        assert sum("Tell us more" in c for c in ours) <= 1 and sum(" reply 0 " not in c for c in ours) <= 1
    counted = sum(
        int(n) for m in repo.slack.messages for n in re.findall(r"(\d+) issues? triaged", m["text"])
    )
    assert 0.9 * len(arrivals) < counted <= len(arrivals)
