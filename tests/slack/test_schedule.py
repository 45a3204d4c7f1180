"""Each issue is in exactly one digest, however late the scheduled runs start."""

import re
from datetime import timedelta

from tests.standins.runner import WORKFLOW, schedule


def test_a_cron_with_a_time_zone_covers_up_to_its_own_firing(repo):
    repo.installed()
    repo.world.files[WORKFLOW] = 'on:\n  schedule: [{cron: "0 9 * * *", timezone: Asia/Tokyo}]'
    repo.clock.time = repo.clock.now().replace(hour=0, minute=1)
    repo.triage(repo.crash(hours=2))
    repo.run(schedule("0 9 * * *"))
    assert repo.slack.messages[0]["text"].endswith("1 issue triaged")


def test_runs_later_than_their_interval_count_each_issue_once(repo):
    repo.installed()
    start = repo.clock.now().replace(minute=0)
    for minute in (5, 20, 35):
        repo.clock.time = start + timedelta(minutes=minute)
        repo.triage(repo.world.open(f"Report {minute}"))
        if minute == 5:
            repo.clock.time = start + timedelta(minutes=16)
            repo.run(schedule("*/15 * * * *"))
    for minute in (47, 48, 61):  # the run for 8:30 starts after 8:45
        repo.clock.time = start + timedelta(minutes=minute)
        repo.run(schedule("*/15 * * * *"))
    assert [m["text"].rpartition(", ")[2] for m in repo.slack.messages] == [
        "1 issue triaged",
        "2 issues triaged",
    ]


def test_a_dropped_crons_issues_are_in_the_next_digest(repo):
    repo.triage(repo.crash())
    repo.run(schedule("3 8 * * *"))
    repo.clock.advance(hours=1)
    repo.triage(repo.hang())
    repo.morning(days=3)
    assert repo.slack.messages[0]["text"].endswith("1 issue triaged")


def test_digests_partition_the_issues_however_late_they_run(repo):
    repo.installed()
    seen = []
    for lateness in (0, 170, 20, 0):
        firing = repo.clock.now().replace(hour=8, minute=3, second=0) + timedelta(days=1)
        for minutes in (-600, -2, 10, 100):
            if minutes <= lateness:
                repo.clock.time = firing + timedelta(minutes=minutes)
                repo.claude.verdicts[title := f"Report {len(repo.world.issues)}"] = {"confidence": 0.1}
                issue = repo.world.open(title)
                if minutes != 100:
                    repo.triage(issue)
        repo.clock.time = firing + timedelta(minutes=lateness, seconds=30)
        repo.run(schedule("3 8 * * *"))
        seen += re.findall(r"\|#(\d+)>", repo.told["New"])
    assert sorted(map(int, seen)) == list(repo.world.issues)
