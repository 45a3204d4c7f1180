"""Ranks who is likely to fix an issue, by who has lately changed its likely files.

benchmarks/owners.py measures it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from triage.model.issues import Commit
from triage.model.verdicts import LikelyFile

COMMITS_A_PATH = 40
WHOLE_REPOSITORY = ""

_MAX_FILES = 3
_MAX_FOLDERS = 2
_FOLDER_WEIGHT = 2  # against 1 for a file: the folder is right more often
_WORK_HALF_LIFE = timedelta(days=120)
_ABSENCE_HALF_LIFE = timedelta(days=30)
_RECENT = timedelta(days=180)
_OLDEST = timedelta(days=365)

CommitsByPath = Mapping[str, Sequence[Commit]]


def history_wanted(files: Sequence[LikelyFile]) -> list[str]:
    """Returns the paths whose commits are needed: the first files, the likeliest folders, and the root."""
    return list(_path_weights(files))


def recent_authors(files: Sequence[LikelyFile], history: CommitsByPath, now: datetime) -> dict[str, float]:
    """Returns each login's share, best first. The shares add up to 1, unless there is nobody."""
    scores: dict[str, float] = defaultdict(float)
    absence: dict[str, timedelta] = {}
    for path, weight in _path_weights(files).items():
        work: dict[str, float] = defaultdict(float)
        for commit in _by_people(history.get(path, ()), now, _OLDEST):
            age = now - commit.at
            absence[commit.author] = min(age, absence.get(commit.author, age))
            work[commit.author] += 0.5 ** (age / _WORK_HALF_LIFE)
        # A busy path says no more than a quiet one, but one old commit says little.
        all_work = sum(work.values()) + 1
        for login, amount in work.items():
            scores[login] += weight * amount / all_work
    for login in scores:
        scores[login] *= 0.5 ** (absence[login] / _ABSENCE_HALF_LIFE)
    total = sum(scores.values())
    return {login: scores[login] / total for login in sorted(scores, key=lambda each: (-scores[each], each))}


def worked_on(files: Sequence[LikelyFile], history: CommitsByPath, now: datetime) -> set[str]:
    """Returns those of the recent authors who changed the files or their folders in the last half year."""
    return {
        commit.author
        for path in history_wanted(files)
        if path != WHOLE_REPOSITORY
        for commit in _by_people(history.get(path, ()), now, _RECENT)
    }


def _path_weights(files: Sequence[LikelyFile]) -> dict[str, int]:
    """Returns the paths whose history counts, each with how much it counts."""
    folders: dict[str, float] = defaultdict(float)
    for file in files:
        if folder := file.path.rpartition("/")[0]:
            folders[folder] += file.score
    likeliest = sorted(folders, key=lambda folder: -folders[folder])[:_MAX_FOLDERS]
    weights = {file.path: 1 for file in files[:_MAX_FILES]}
    return weights | dict.fromkeys(likeliest, _FOLDER_WEIGHT) | {WHOLE_REPOSITORY: 1}


def _by_people(commits: Sequence[Commit], now: datetime, within: timedelta) -> list[Commit]:
    """Returns the recent commits that are not a bot's. One whose address has no account is left out too."""
    return [
        commit
        for commit in commits
        if commit.author and not commit.author.endswith("[bot]") and now - within <= commit.at <= now
    ]
