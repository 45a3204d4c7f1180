"""Prints how often each way of choosing an assignee names someone who went on to fix the issue.

    python -m benchmarks.owners FOLDER...

A folder holds `tree.txt`, a tracker file `issues.jsonl.gz` whose issues list their fixers in `fixed_by`,
and `commits.jsonl.gz`, whose lines have `at`, `author` and `files`.
"""

from __future__ import annotations

import json
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from triage.model.issues import Commit
from triage.model.user_files import read_text
from triage.model.verdicts import LikelyFile
from triage.replay.format import MAX_BYTES, read_tracker
from triage.rules.owner import SHORTLIST
from triage.run.local_files import LocalFiles
from triage.search.files.authors import COMMITS_A_PATH, WHOLE_REPOSITORY, history_wanted, recent_authors
from triage.search.files.finder import FileFinder
from triage.search.issues.embedding import Embedder, default_model_folder, fetch_model
from triage.search.issues.index import IssueIndex

SCORED = 400  # the last so many fixed issues of each tracker
REGULAR = 15  # commits in the 180 days before the issue
METHODS = ("rota", "busiest", "top files", "triage")


@dataclass(frozen=True)
class Fix:
    opened: datetime
    files: list[LikelyFile]
    fixers: set[str]


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    return (json.loads(line) for line in read_text(path, MAX_BYTES).split("\n") if line.strip())


class Log:
    """A repository's commits by file and folder, as they stood at any time."""

    def __init__(self, path: Path) -> None:
        self._commits: dict[str, list[Commit]] = defaultdict(list)
        self.sweeping: set[str] = set()  # the ids of commits that change over 50 files
        for count, row in enumerate(sorted(_lines(path), key=lambda row: datetime.fromisoformat(row["at"]))):
            commit = Commit(str(count), datetime.fromisoformat(row["at"]), row["author"])
            if len(row["files"]) > 50:
                self.sweeping.add(commit.id)
            folders = {str(folder) for file in row["files"] for folder in PurePosixPath(file).parents[:-1]}
            for touched in {WHOLE_REPOSITORY, *folders, *row["files"]}:
                self._commits[touched].append(commit)

    def before(self, path: str, now: datetime) -> list[Commit]:
        commits = self._commits[path]
        return commits[: bisect_left(commits, now, key=lambda commit: commit.at)]

    def by_people(self, path: str, now: datetime, days: int) -> list[Commit]:
        since = now - timedelta(days)
        return [
            each for each in self.before(path, now) if each.at > since and not each.author.endswith("[bot]")
        ]


def replay(folder: Path, embedder: Embedder) -> Iterator[Fix]:
    tracker = read_tracker(folder / "issues.jsonl.gz")
    fixed_by = {row["number"]: row.get("fixed_by") for row in _lines(folder / "issues.jsonl.gz")}
    wanted = set([issue.number for issue in tracker.issues if fixed_by[issue.number]][-SCORED:])
    finder, index = FileFinder(LocalFiles(tree=folder / "tree.txt").paths), IssueIndex()
    for issue in tracker.issues:
        if issue.number in wanted:
            files = finder.likely_files(
                issue.as_it_arrived(), index, embedder, issue.created_at, lambda _: tracker.fixes, SHORTLIST
            )
            yield Fix(issue.created_at, files, set(fixed_by[issue.number]))
        index.add([issue])


def top_files(fix: Fix, log: Log) -> dict[str, float]:
    """The baseline: a year of the first three files' commits, with a half-life of 60 days."""
    commits = {each.id: each for file in fix.files[:3] for each in log.by_people(file.path, fix.opened, 365)}
    scores: dict[str, float] = defaultdict(float)
    for commit in commits.values():
        if commit.id not in log.sweeping:
            scores[commit.author] += 0.5 ** ((fix.opened - commit.at) / timedelta(60))
    return scores


def chance_of_a_fixer(scores: Mapping[str, float], people: set[str], fixers: set[str]) -> float:
    """Ties are drawn by lot, so no scores at all is a rota."""
    best = max(scores.get(login, 0) for login in people)
    chosen = {login for login in people if scores.get(login, 0) == best}
    return len(chosen & fixers) / len(chosen)


def measure(fixes: Iterator[Fix], log: Log) -> dict[str, list[list[float]]]:
    """For each issue, how many people there are to choose from, then each method's chance."""
    rows = defaultdict(list)
    for fix in fixes:
        counts = Counter(commit.author for commit in log.by_people(WHOLE_REPOSITORY, fix.opened, 180))
        history = {path: log.before(path, fix.opened)[-COMMITS_A_PATH:] for path in history_wanted(fix.files)}
        methods = ({}, counts, top_files(fix, log), recent_authors(fix.files, history, fix.opened))
        regulars = {login for login in counts if counts[login] >= REGULAR}
        everyone = {login for scores in methods for login in scores}
        for among, people in ("regulars", regulars if regulars & fix.fixers else set()), ("all", everyone):
            if people:
                rows[among].append(
                    [len(people), *(chance_of_a_fixer(each, people, fix.fixers) for each in methods)]
                )
    return rows


def main(folders: list[Path]) -> None:
    embedder = Embedder(fetch_model(default_model_folder()))
    print(f"{'':12}" + "".join(f"{heading:>11}" for heading in ("among", "issues", "people", *METHODS)))
    for folder in folders:
        measured = measure(replay(folder, embedder), Log(folder / "commits.jsonl.gz"))
        for among, rows in sorted(measured.items(), reverse=True):
            people, *chances = np.mean(rows, axis=0)
            figures = "".join(f"{chance:11.3f}" for chance in chances)
            print(f"{folder.name:12}{among:>11}{len(rows):11}{people:11.0f}{figures}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(argument) for argument in sys.argv[1:]])
