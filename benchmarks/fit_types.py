"""Refit the weights with which the local judge guesses a type.

    python -m benchmarks.fit_types TRACKER_FOLDER...

Each folder holds an `issues.jsonl.gz`. For the last 1,000 labelled issues of each tracker it prints the
results of weights fitted on the others, with the earlier labels and without. Then it fits on all of them
and rewrites `triage/judge/local/types.json`.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.fitting import TrainingChoice, Weights, fit_choices, others, print_table, read_issues
from triage.judge.local.guess import WEIGHTS_FILE, TypeFeatures, type_features, weigh
from triage.judge.local.wording import nearness
from triage.model.issues import IssueType
from triage.search.issues.embedding import Embedder, default_model_folder, fetch_model
from triage.search.issues.habits import KINDS, find_habits
from triage.search.issues.index import IssueIndex
from triage.search.issues.similar import find_neighbours

LABELS: dict[str, IssueType] = {
    "bug": "bug",
    "enhancement": "feature",
    "documentation": "docs",
    "doc": "docs",
    "question": "question",
}


@dataclass(frozen=True)
class TypeExample:
    clues: TypeFeatures
    kind: IssueType
    weight: float


def type_of(labels: Sequence[str]) -> IssueType | None:
    kinds = {LABELS.get(label.lower().removeprefix("c-")) for label in labels} - {None}
    return kinds.pop() if len(kinds) == 1 else None


def read_examples(folder: Path, embedder: Embedder) -> list[TypeExample]:
    index, found = IssueIndex(), []
    for issue in read_issues(folder):
        if kind := type_of(issue.labels):
            new = issue.as_it_arrived()
            neighbours = find_neighbours(index, embedder, new, new.created_at)
            habits = find_habits(index, embedder, new, neighbours.alike, type_of)
            found.append((type_features(new, habits, nearness(embedder, habits.profile)), kind))
        index.add([issue])
    return [TypeExample(clues, kind, len(found) ** -0.5) for clues, kind in found]


def fit(examples: list[TypeExample]) -> Weights:
    wording, both = [], []
    for example in examples:
        clues, right = example.clues, np.array(KINDS) == example.kind
        # With "recent", the wording is not blamed for a type that a tracker never labels.
        wording.append(
            TrainingChoice(clues.wording | {"recent": clues.habits["recent"]}, right, example.weight)
        )
        both.append(TrainingChoice(clues.wording | clues.habits, right, example.weight))
    return {"wording": fit_choices(wording), "both": fit_choices(both)}


def results(examples: list[TypeExample], weights: Weights) -> list[float]:
    guesses = [weigh(example.clues, weights) for example in examples]
    right = np.array([kind == example.kind for (kind, _), example in zip(guesses, examples, strict=True)])
    sure = np.array([confidence > 0.7 for _, confidence in guesses])
    return [right.mean(), sure.mean(), right[sure].mean()]


def without_labels(example: TypeExample) -> TypeExample:
    return replace(example, clues=replace(example.clues, labelled=np.zeros(len(KINDS))))


def main(folders: list[Path]) -> None:
    embedder = Embedder(fetch_model(default_model_folder()))
    trackers = {folder: read_examples(folder, embedder) for folder in folders}
    if len(trackers) > 1:
        rows = {}
        for folder, examples in trackers.items():
            weights, last = fit(others(trackers, folder)), examples[-1000:]
            rows[folder.name] = results(last, weights) + results(list(map(without_labels, last)), weights)
        print_table(["right", "sure", "when sure", "no labels", "sure", "when sure"], rows)
    WEIGHTS_FILE.write_text(json.dumps(fit(others(trackers, None)), indent=2) + "\n")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(name) for name in sys.argv[1:]])
