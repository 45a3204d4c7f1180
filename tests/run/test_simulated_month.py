"""A month on an unkind GitHub, with dropped events, outages, caps and overlapping runs, loses no issue.

Replies, second looks, `apply` and people's corrections are in play together. TRIAGE_TEST_SEEDS=N tries more.
"""

import os
import random
import re
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from tests.backlog.helpers import carry_out, written
from tests.harness import IDENTITIES
from tests.run.scenarios import MORE, WAITING_REPLY
from tests.run.test_races import overlap
from tests.standins.claude import failure, message, prompt, titles
from tests.standins.quirks import Quirks
from tests.standins.runner import commented, opened, schedule
from tests.standins.server import Reply
from tests.standins.stack import TOKEN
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
    times = sorted(start + timedelta(seconds=dice.randrange(30 * 86_400)) for _ in range(50))
    return [(at, " ".join(("The", *map(dice.choice, (SUBJECTS, SYMPTOMS, INPUTS)))), "") for at in times]


SEEDS = range(int(os.environ.get("TRIAGE_TEST_SEEDS", len(IDENTITIES))))
POISON = {11: "FIREWALL", 23: "ENDLESS", 37: "BROKEN"}  # the titles of issues that cannot be judged, by place


class Month:
    """Plays the reporters, the maintainers and the other workflows, and notes what each of them did."""

    def __init__(self, repo, seed):
        self.repo, self.world, self.dice, self.start = repo, repo.world, random.Random(seed), repo.clock.now()
        self.cached = {"cache_dir": repo.folder / "cache"}
        self.backlog = [repo.world.open(f"Old report {n}", author=f"old-{n}", days=400) for n in range(30)]
        self.new, self.answered, self.corrected, self.appealed = [], [], [], []
        self.judged, self.seen = Counter(), Counter()
        repo.installed(days=0), repo.form("labels: [bug]"), repo.configure(WAITING_REPLY)
        repo.world.quirks = Quirks.unkind(seed)
        repo.claude.intercept = self.model

    @property
    def in_outage(self):
        return timedelta(days=9) <= self.repo.clock.now() - self.start < timedelta(days=10)

    def model(self, request):
        if self.in_outage:
            return failure(529, "overloaded_error", "Overloaded")
        if "FIREWALL" in prompt(request):
            return Reply(403, "<html>Blocked</html>")
        return message("{", "max_tokens") if titles(request) == ["ENDLESS"] else None

    def run(self, trigger, **inputs):
        step = self.repo.run(trigger, **self.cached, **inputs)
        self.seen.update(red=step.status, capped=step.outputs["left"] != "0")
        self.judged.update(record["number"] for record in step.records if record["confidence"] is not None)

    def arrive(self, title, body):
        """One issue in five says too little, and is a p1 once its reporter has answered."""
        poison, is_vague = POISON.get(len(self.new)), len(self.new) % 5 == 0
        title = poison or (f"Vague report {len(self.new)}" if is_vague else title)
        issue = self.world.open(title, body, f"reporter-{len(self.new)}")
        self.new.append(issue)
        issue.broken = poison == "BROKEN"
        if is_vague:
            self.repo.claude.verdicts[title] = lambda shown: (
                {"priority": "p1"} if "<comment>" in shown else {"priority": "p3", "replies": ["more"]}
            )
        if self.dice.random() < 0.3:  # a form
            self.world.label(issue, "bug", by=issue.author, at=issue.created_at)
        if self.dice.random() < 0.3:  # a labeler and a greeter, under the account that all workflows share
            self.world.label(issue, "area/core", by=BOT), self.world.comment(issue, "Welcome!", by=BOT)
        self.repo.clock.advance(seconds=20)
        luck = self.dice.random()
        if luck < 0.2 and not (poison or is_vague or self.in_outage):
            self.triage_twice_at_once(issue)
        elif luck < 0.6:  # otherwise its event is dropped
            self.run(opened(issue))

    def triage_twice_at_once(self, issue):
        """No write fails meanwhile. Two runs that disagree while one half fails are a known limit."""
        quirks = self.world.quirks
        self.world.quirks = replace(quirks, failure_rate=0)
        self.seen.update(overlaps=overlap(self.repo, issue, 1, {"type": "docs", "priority": "p3"}))
        self.world.quirks, self.repo.github.intercept = quirks, lambda request: None

    def comment(self, issue, text):
        self.world.comment(issue, text, by=issue.author)
        self.repo.clock.advance(seconds=20)
        if self.dice.random() < 0.5:
            self.run(commented(issue))

    def people_act(self):
        self.world.comment(self.dice.choice(self.backlog[10:]), "This is stale.", by=BOT)
        for issue in self.new + self.backlog:
            is_done = "auto-triaged" in issue.labels and issue.title not in POISON.values()
            if "needs-info" in issue.labels and issue not in self.answered:
                self.answered.append(issue)
                self.comment(issue, MORE[0])
            elif not issue.is_open and issue.number % 2:
                self.appealed.append(issue)
                self.comment(issue, "/reopen")
            elif is_done and "p2" in issue.labels and issue.number % 7 == 0:
                self.corrected.append(issue)
                self.world.unlabel(issue, "p2"), self.world.label(issue, "p3")
                self.repo.claude.verdicts[issue.title] = {"priority": "p1"}
                self.repo.clock.advance(minutes=3)
                self.comment(issue, MORE[1])

    def clean_up_the_backlog(self):
        """A maintainer applies a plan with their own token, again until no write fails."""
        token = self.world.tokens[TOKEN]
        steps = [f"Close #{number} as a duplicate of #1" for number in range(2, 6)]
        plan = written(self.repo, *steps, *(f"Label #{number} `bug`" for number in range(1, 9)))
        self.repo.act_as("personal")
        while carry_out(self.repo, plan).failed:
            self.repo.clock.advance(minutes=1)
        self.world.tokens[TOKEN] = token

    def play(self):
        arrivals = a_month_of_issues(self.start)
        weekdays = [at for day in range(45) if (at := self.start + timedelta(days=day)).weekday() < 5]
        late = (at + timedelta(minutes=self.dice.choice((0, 4, 50, 170))) for at in weekdays)
        sweeps = [(at,) for at in late if self.dice.random() > 0.15]
        for at, *report in sorted([*arrivals, *sweeps], key=lambda item: item[0]):
            self.repo.clock.time = max(self.repo.clock.time, at)
            if report:
                self.arrive(*report)
                continue
            if at > self.start + timedelta(days=14) and not self.backlog[0].labels:
                self.clean_up_the_backlog()
            self.people_act()
            self.run(schedule(), max_issues=len(arrivals) // 16)


def story(issue):
    """Returns the timeline in a form that can be read in a failure."""
    shown = ("at", "actor", "kind", "label", "assignee", "body")
    return "\n".join(
        " ".join(f"{event[key]!s:.60}" for key in shown if key in event) for event in issue.timeline
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bad_month_triages_every_issue_once_and_fights_nobody(repo, seed):
    repo.act_as(list(IDENTITIES)[seed % len(IDENTITIES)])
    month = Month(repo, seed)
    month.play()

    assert all(month.seen[what] for what in ("red", "capped", "overlaps")), month.seen
    assert month.answered and month.corrected and month.appealed
    assert max(month.judged.values()) in (2, 3)
    assert [issue.labels for issue in month.backlog[8:]] == [[]] * 22
    assert [issue.is_open for issue in month.backlog[:5]] == [True, False, True, False, True]
    for issue in month.new:
        labels, ours = set(issue.labels), [text for text in issue.comments if text.startswith("<!--")]
        assert "auto-triaged" in labels and len(issue.assignees) <= 1, story(issue)
        if issue.title in POISON.values():
            assert "needs-triage" in labels, story(issue)
        else:
            assert [len(labels & set(family)) for family in (TYPES, PRIORITIES)] == [1, 1], story(issue)
        assert sum("Tell us more" in c for c in ours) <= 1 and sum(" reply 0 " not in c for c in ours) <= 1
    for issue in month.answered:
        assert "p1" in issue.labels and "needs-info" not in issue.labels, story(issue)
    assert all("p3" in issue.labels for issue in month.corrected)
    assert all(issue.is_open for issue in month.appealed)
    counts = re.findall(r"(\d+) issues? triaged", " ".join(sent["text"] for sent in repo.slack.messages))
    assert 0.9 * len(month.new) < sum(map(int, counts))
