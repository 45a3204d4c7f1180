"""Times `backlog`: with the local judge on a tracker and on copies of it, and with the Claude stand-in.

python -m benchmarks.backlog FOLDER [speed] [scale] [claude]
"""

import argparse
import re
import resource
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.rig import MODEL_DELAY, measure, multiplied
from tests.standins.claude import is_second_opinion
from tests.standins.stack import Stack
from tests.standins.world import World
from triage.replay.format import read_tracker, write_tracker


def backlog(issues, folder, *more, environment=None):
    """The process's measures, and its seconds of CPU time."""
    command = [sys.executable, "-c", "from triage.entry.cli import main; main()", "backlog"]
    options = ["--issues", issues, "-o", folder / "plan.md", "--cache-dir", folder, *more]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    where = {"PYTHONPATH": str(Path(__file__).parents[1])}
    measured = measure([*command, *options], where | (environment or {}), folder)
    return measured, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def speed(issues, folder, times=1):
    tracker = read_tracker(issues)
    if times > 1:
        size, tracker, issues = len(tracker.issues), multiplied(tracker, times), folder / "copies.jsonl"
        # Each copy gets a word of its own, or its embeddings would be free.
        tracker.issues = [
            replace(issue, title=f"{issue.title} copy{place // size}")
            for place, issue in enumerate(tracker.issues)
        ]
        tracker.updated = {issue.number: issue.created_at for issue in tracker.issues}
        write_tracker(tracker, issues)
    measured, cpu = backlog(issues, folder, "--provider", "local")
    count = sum(issue.is_open for issue in tracker.issues)
    print(f"{count:,} open: {measured.seconds:.0f} s, {cpu:.0f} s of CPU, {measured.megabytes:.0f} MB")


def claude(issues, folder):
    """At 2 s a call. The stand-in suspects only equal titles, so two issues in five are given suspects."""
    stack = Stack(World())
    stack.claude.delay = MODEL_DELAY
    open_issues = [issue for issue in read_tracker(issues).issues if issue.is_open]
    for issue in open_issues[::5] + open_issues[2::5]:
        stack.claude.verdicts[issue.title] = lambda shown: {
            "suspects": [int(n) for n in re.findall(r'<i number="(\d+)" state="open"', shown)[:3]]
        }
    measured, cpu = backlog(
        issues, folder, "--tree", issues.with_name("tree.txt"), environment=stack.environment
    )
    stack.close()
    second = sum(map(is_second_opinion, stack.claude.calls))
    calls = f"{len(stack.claude.calls) - second:,} verdicts and {second:,} second opinions"
    print(f"{calls}: {measured.seconds:.0f} s, {cpu:.0f} s of CPU, {measured.megabytes:.0f} MB")


def main():
    cases = {"speed": speed, "scale": lambda *where: speed(*where, times=10), "claude": claude}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds issues.jsonl.gz and tree.txt")
    parser.add_argument("cases", nargs="*", default=list(cases))
    given = parser.parse_args()
    for case in given.cases:
        with tempfile.TemporaryDirectory() as folder:
            cases[case](next(given.folder.resolve().glob("issues.jsonl*")), Path(folder))


if __name__ == "__main__":
    main()
