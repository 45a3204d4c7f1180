"""Refits the weights of the file ranking, and prints how each tracker does under the others' weights.

    python -m benchmarks.fit_files FOLDER...

A folder holds a tracker file, `issues.jsonl.gz`, and the repository's paths, `tree.txt`.
"""

from __future__ import annotations

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.fitting import others, print_table
from triage.replay.format import read_tracker
from triage.search.files.finder import CONTENT_WEIGHTS, WEIGHTS_FILE, chances
from triage.search.files.signals import FileCandidates, FileSignals
from triage.search.files.tree import SourceTree
from triage.search.issues.embedding import Embedder, default_model_folder, fetch_model
from triage.search.issues.index import IssueIndex
from triage.search.issues.postings import Floats

FITTED, SCORED = 1500, 500  # the last so many fixed issues of each tracker
PENALTY = 5


@dataclass(frozen=True)
class FileExample:
    found: FileCandidates
    paths: list[str]
    changed: set[str]


def replay(folder: Path, embedder: Embedder) -> list[FileExample]:
    tracker = read_tracker(folder / "issues.jsonl.gz")
    tree = SourceTree((folder / "tree.txt").read_text(encoding="utf-8").splitlines())
    changed = {
        number: {path for path in paths if path in tree.position} for number, paths in tracker.fixes.items()
    }
    wanted = set([issue.number for issue in tracker.issues if changed.get(issue.number)][-FITTED:])
    signals, index, examples = FileSignals(tree, None), IssueIndex(), []
    for issue in tracker.issues:
        if issue.number in wanted:
            found = signals.measure(
                issue.as_it_arrived(), index, embedder, issue.created_at, lambda _: tracker.fixes
            )
            examples.append(
                FileExample(found, [tree.paths[file] for file in found.files], changed[issue.number])
            )
        index.add([issue])
    return examples


def fit(examples: list[FileExample]) -> dict[str, float]:
    """A softmax over each issue's candidates and "elsewhere", by Newton's method.

    Signals are not scaled and steps are capped: some are so rare that `fit_choices` diverges on them.
    """
    names = [name for name in examples[0].found.signals if name not in CONTENT_WEIGHTS]
    blocks, changed = [], []
    for each in examples:
        blocks.append(np.pad(np.column_stack([each.found.signals[name] for name in names]), (0, 1)))
        blocks[-1][-1, -1] = 1
        changed += [*(path in each.changed for path in each.paths), each.changed.isdisjoint(each.paths)]
    rows, right, sizes = np.vstack(blocks), np.array(changed, float), [len(block) for block in blocks]
    starts = np.cumsum([0, *sizes[:-1]])

    def shares(values: Floats) -> Floats:
        totals: Floats = np.add.reduceat(values, starts)
        return values / np.repeat(totals, sizes)

    weights = np.zeros(len(names) + 1)
    for _ in range(15):
        chance = shares(np.exp(rows @ weights))
        # Halfway between finding any one changed file and finding all of them.
        wanted = (shares(right * chance) + shares(right)) / 2
        weighed = rows * chance[:, None]
        means = np.add.reduceat(weighed, starts)
        curvature = rows.T @ weighed - means.T @ means + PENALTY * np.eye(len(weights))
        step = np.linalg.solve(curvature, rows.T @ (chance - wanted) + PENALTY * weights)
        weights -= step / max(1, np.abs(step).max())
    return dict(zip([*names, "elsewhere"], weights.round(3).tolist(), strict=True))


def accuracy(examples: list[FileExample], weights: dict[str, float]) -> list[float]:
    """file@1, file@5, and how often the first file shares its two top folders with a changed one."""
    hits = np.zeros(3)
    for each in examples:
        if each.paths:
            order = np.argsort(-chances(each.found, weights | CONTENT_WEIGHTS), kind="stable")
            best = [each.paths[at] for at in order[:5]]
            in_area = _area(best[0]) in map(_area, each.changed)
            hits += best[0] in each.changed, not each.changed.isdisjoint(best), in_area
    return list(hits / len(examples))


def _area(path: str) -> list[str]:
    return path.split("/")[:-1][:2]


def main(folders: list[Path]) -> None:
    embedder = Embedder(fetch_model(default_model_folder()))
    trackers = {folder: replay(folder, embedder) for folder in folders}
    if len(trackers) > 1:
        rows = {f.name: accuracy(trackers[f][-SCORED:], fit(others(trackers, f))) for f in trackers}
        print_table(["file@1", "file@5", "area"], rows)
    WEIGHTS_FILE.write_text(json.dumps(fit(others(trackers, None)), indent=2) + "\n")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(argument) for argument in sys.argv[1:]])
