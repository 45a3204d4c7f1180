"""Times the action and the command line, with and without network delays, and prints a Markdown table.

    python -m benchmarks.speed FOLDER [small large follow sweep checkout backtest huge]

FOLDER holds issues.jsonl (or .gz) and tree.txt. Its newest issues play the new ones.
"""

import itertools
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.rig import Rig, measure, multiplied, typical
from tests.backlog.helpers import ORIGIN
from tests.standins.claude import is_second_opinion
from tests.standins.runner import commented, opened, schedule
from triage.github.transport import WRITE_GAP
from triage.replay.format import TrackerFile, read_tracker, write_tracker
from triage.search.issues.embedding import default_model_folder, fetch_model

RUNS = 7
HELD_BACK = 200
APPLIED = 20
MORE = "It worked in the last release. To see it, make a new project and install twice with the cache off."
REPO = ("--repo", "acme/widgets")


class Benchmark:
    def __init__(self, source, scratch):
        self.scratch = scratch
        self.file, self.tree = next(source.glob("issues.jsonl*")), source / "tree.txt"
        self.paths = self.tree.read_text().splitlines()
        tracker = read_tracker(self.file)
        self.history = TrackerFile(tracker.issues[:-HELD_BACK], tracker.fixes)
        self.new = tracker.issues[-HELD_BACK:]
        self.floor = typical(
            measure([sys.executable, "-c", "import anthropic, github"], {}, scratch) for _ in range(RUNS)
        )
        print("| Case | Seconds | × floor | MB | GitHub requests | Points | Model calls |")
        print("|---" * 7 + "|")
        self.show("Floor: `import anthropic, github`", self.floor)

    def show(self, case, run):
        times = f"{run.seconds:.2f} | {run.seconds / self.floor.seconds:.2f} | {run.megabytes:.0f}"
        print(f"| {case} | {times} | {run.requests} | {run.points} | {run.calls} |", flush=True)

    def rig(self, name, history):
        rig = Rig(self.scratch / name, history, self.paths)
        sweeps = rig.warm()
        self.show(
            f"{len(history.issues):,} issues: filling the cache, each of {len(sweeps)} sweeps",
            typical(sweeps),
        )
        return rig

    def new_issues(self, rig, size, variants):
        arrivals = iter(self.new)
        for name, options in variants.items():
            runs = (
                rig.action(opened(rig.arrive(issue)), **options) for issue in itertools.islice(arrivals, RUNS)
            )
            self.show(f"{size}: `issues.opened`, {name}", typical(runs))
        self.show(f"{size}: sweep with nothing due", typical(rig.action(schedule()) for _ in range(3)))

    def small(self):
        rig = self.rig("small", TrackerFile(self.history.issues[-50:], self.history.fixes))
        self.new_issues(rig, "50 issues", {"warm cache": {}, "warm cache, delays": {"delays": True}})
        self.show("`triage --help`", typical(rig.cli("--help") for _ in range(RUNS)))

    def large(self):
        rig, size = self.rig("large", self.history), f"{len(self.history.issues):,} issues"
        variants = {"warm cache": {}, "warm cache, delays": {"delays": True}, "no cache": {"cached": False}}
        self.new_issues(rig, size, variants | {"no cache, delays": {"cached": False, "delays": True}})
        files = ("--issues", self.file, "--tree", self.tree)
        runs = (rig.cli("run", issue.number, *files) for issue in self.new[-RUNS:])
        self.show("`triage run NUMBER --issues FILE`", typical(runs))
        for command in ("check", "audit", "export"):
            self.show(f"`triage {command}`, delays", rig.cli(command, *REPO, delays=True))

    def follow(self):
        """What comes before and after the first triage."""
        for history in (TrackerFile(self.history.issues[-50:], self.history.fixes), self.history):
            size = f"{len(history.issues):,} issues"
            rig = self.rig(f"follow{len(history.issues)}", history)
            self.show(f"{size}: `triage init`, delays", rig.cli("init", *REPO, delays=True))
            looks = []
            for issue in map(rig.arrive, self.new[:3]):
                rig.action(opened(issue))
                time.sleep(1)  # GitHub's times are whole seconds
                rig.world.comment(issue, MORE, by=issue.author)
                looks.append(rig.action(commented(issue), delays=True))
            self.show(f"{size}: a second look, delays", typical(looks))
            digest = rig.cli("run", *REPO, "--apply", "--digest", "--cache-dir", rig.cache, delays=True)
            self.show(f"{size}: the digest, delays", digest)
            bare = [rig.arrive(issue).number for issue in self.new[-APPLIED:]]
            steps = "".join(f"- [x] Label #{number} `bug`, `p2`\n" for number in bare)
            (rig.folder / "plan.md").write_text(ORIGIN.format(rig.world.now()) + steps)
            applied = rig.cli("apply", "plan.md", *REPO, "--apply", delays=True)
            self.show(f"{size}: `triage apply`, delays, {applied.writes} writes", applied)

    def sweep(self):
        rig = self.rig("sweep", self.history)
        for issue in self.new[-100:]:
            rig.arrive(issue)
        run = rig.action(schedule(), delays=True)
        pacing = run.seconds / (run.writes * WRITE_GAP)
        self.show(f"Sweep of 100 issues, delays: {run.writes} writes, {pacing:.2f} × their pacing", run)
        sizes = [len(call.body) for call in rig.claude.calls if not is_second_opinion(call)]
        print(f"| First call: {statistics.mean(sizes):,.0f} bytes on average, {max(sizes):,} at most |")

    def checkout(self):
        """50,000 files of about 4 KB, made of the tracker's own words."""
        dice, workspace = random.Random(1), self.scratch / "workspace"
        words = [
            word for issue in self.history.issues[-2000:] for word in issue.body.split() if word.isalpha()
        ]
        made = (
            f"lib/part{n % 40}/{dice.choice(words)[:20]}{n % 25}/{dice.choice(words)[:20]}_{n}.py"
            for n in itertools.count()
        )
        self.paths, own = [*self.paths, *itertools.islice(made, 50_000 - len(self.paths))], self.paths
        for path in (workspace / name for name in (".git/HEAD", *self.paths)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(" ".join(dice.choices(words, k=700)))
        variants = {"warm cache": {}, "warm cache and a checkout": {"workspace": workspace}}
        self.new_issues(self.rig("checkout", self.history), "50,000 files", variants)
        self.paths = own

    def backtest(self):
        rig, half = Rig(self.scratch / "backtest", TrackerFile(self.new), []), self.scratch / "half.jsonl"
        total = len(self.history.issues) + HELD_BACK
        write_tracker(TrackerFile(self.history.issues[: total // 2], self.history.fixes), half)
        for file, size in ((half, total // 2), (self.file, total)):
            run = rig.cli("backtest", "--provider", "local", "--issues", file, "--tree", self.tree)
            self.show(f"`triage backtest`, local, {size:,} issues", run)

    def huge(self):
        history = multiplied(self.history, 10)
        self.new_issues(self.rig("huge", history), f"{len(history.issues):,} issues", {"warm cache": {}})


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    fetch_model(default_model_folder())
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(Path(sys.argv[1]).resolve(), Path(scratch))
        for case in sys.argv[2:] or ("small", "large", "follow", "sweep", "checkout", "backtest", "huge"):
            getattr(benchmark, case)()
