"""What the two refit scripts share: reading a tracker, and fitting a score that picks one of many."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from triage.model.issues import Issue
from triage.replay.format import read_tracker
from triage.search.issues.postings import Floats

Weights = dict[str, dict[str, float]]
T = TypeVar("T")


@dataclass(frozen=True)
class TrainingChoice:
    features: dict[str, Floats]  # one value for each option
    right: NDArray[np.bool_]  # the options that would do
    weight: float = 1


def read_issues(folder: Path) -> list[Issue]:
    return read_tracker(folder / "issues.jsonl.gz").issues


def others(trackers: dict[Path, list[T]], held_out: Path | None) -> list[T]:
    return [each for folder, examples in trackers.items() if folder != held_out for each in examples]


def print_table(headings: list[str], rows: dict[str, list[float]]) -> None:
    print(f"{'held out':12}" + "".join(f"{heading:>11}" for heading in headings))
    for name, figures in [*rows.items(), ("mean", np.mean(list(rows.values()), axis=0))]:
        print(f"{name:12}" + "".join(f"{figure:11.3f}" for figure in figures))


def fit_choices(choices: list[TrainingChoice], penalty: float = 3) -> dict[str, float]:
    """Weights under which a softmax over each choice's options favours the right ones, by Newton's method."""
    choices = [choice for choice in choices if choice.right.any()]
    names = list(choices[0].features)
    values = np.vstack([np.column_stack([choice.features[name] for name in names]) for choice in choices])
    scale = values.std(axis=0) + 1e-6
    values = (values - values.mean(axis=0)) / scale
    right = np.concatenate([choice.right for choice in choices])
    sizes = [len(choice.right) for choice in choices]
    starts, group = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(choices)), sizes)
    importance = np.array([choice.weight for choice in choices], dtype=float)
    importance /= importance.mean()

    def normalised(odds: Floats) -> Floats:
        return odds / np.add.reduceat(odds, starts)[group]

    weights = np.zeros(len(names))
    for _ in range(20):
        odds = np.exp(values @ weights)
        chance, wanted = normalised(odds), normalised(odds * right)
        gradient = values.T @ (importance[group] * (chance - wanted)) + penalty * weights
        spread = values - np.add.reduceat(values * chance[:, None], starts)[group]
        curvature = (spread.T * (importance[group] * chance)) @ spread + penalty * np.eye(len(names))
        step = np.linalg.solve(curvature, gradient)
        weights -= step / max(1, np.sqrt(step @ gradient / len(choices)))  # a full first step overshoots
    return {name: round(float(weight), 3) for name, weight in zip(names, weights / scale, strict=True)}
