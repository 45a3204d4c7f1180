"""Times `backlog --provider local` on a tracker and on copies of it, and prices its requests to Claude.

python -m benchmarks.backlog FOLDER [speed] [scale] [cost]
"""

import argparse
import json
import re
import resource
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.rig import measure, multiplied
from tests.standins.claude import BYTES_A_TOKEN, is_second_opinion, prompt
from tests.standins.stack import Stack
from tests.standins.world import World
from triage.judge.claude import prices
from triage.judge.claude.bulk import BATCH_DISCOUNT
from triage.model.settings import Settings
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


def cost(issues, folder):
    """The stand-in suspects only equal titles, so here some issues are given three open suspects."""
    stack = Stack(World())
    for place, issue in enumerate(each for each in read_tracker(issues).issues if each.is_open):
        if place % round(1 / prices.SHARE_COMPARED) == 0:
            stack.claude.verdicts[issue.title] = lambda shown: {
                "suspects": [int(n) for n in re.findall(r'<i number="(\d+)" state="open"', shown)[:3]]
            }
    backlog(issues, folder, "--tree", issues.with_name("tree.txt"), environment=stack.environment)
    stack.close()
    requests, settings, per_call = stack.claude.batches.requests, Settings(), []
    for second, model, usual in (
        (False, settings.model, prices.FIRST_CALL),
        (True, settings.duplicate_model, prices.SECOND_CALL),
    ):
        sizes = [_size(request) for request in requests if is_second_opinion(request) == second]
        size = sum(sizes) / len(sizes)
        usage = replace(usual, input_tokens=size / BYTES_A_TOKEN, cache_read_tokens=0)
        per_call.append(prices.cost(model, usage) * BATCH_DISCOUNT)
        print(f"{model}: {len(sizes):,} requests of {size:,.0f} bytes, ${per_call[-1]:.4f} each")
    total = 100 * (per_call[0] + prices.SHARE_COMPARED * per_call[1])
    print(f"100 issues, {prices.SHARE_COMPARED:.0%} compared, with no prompt cache: ${total:.2f}")


def _size(request):
    fixed = request.json["system"][0]["text"] + json.dumps(request.json["output_config"])
    return len((fixed + prompt(request)).encode())


def main():
    cases = {"speed": speed, "scale": lambda *where: speed(*where, times=10), "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds issues.jsonl.gz and tree.txt")
    parser.add_argument("cases", nargs="*", default=list(cases))
    given = parser.parse_args()
    for case in given.cases:
        with tempfile.TemporaryDirectory() as folder:
            cases[case](next(given.folder.resolve().glob("issues.jsonl*")), Path(folder))


if __name__ == "__main__":
    main()
