"""Measures what ties an issue to each file: its mentions, its words, and the fixes of issues like it."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

import numpy as np

from triage.model.issues import Issue
from triage.model.verdicts import Similar
from triage.search.files.contents import Contents
from triage.search.files.mentions import FileMention, Name, find_mentions
from triage.search.files.path_words import PathWords, path_terms, rarities
from triage.search.files.tree import SourceTree
from triage.search.issues.embedding import Embedder
from triage.search.issues.index import IssueIndex
from triage.search.issues.postings import Floats, Slots
from triage.search.issues.similar import fixed_before, fixed_neighbours
from triage.search.terms import terms
from triage.text.cleaning import GAP, error_start, prose, visible

Fixes = Callable[[Sequence[int]], Mapping[int, Sequence[str]]]

MAX_FIXES = 40  # more gain nothing, and each costs an embedding
_SEARCHED_CHARACTERS = 4000
_SEARCHED_START = 1600  # characters, at least
_SEARCHED_END = 500
_SEARCHED_PER_ERROR = 300
_CANDIDATES = 40  # from each kind of evidence
_SHARPNESS = 6  # how far the most alike issues outvote the rest
_LONG_HISTORY = 80  # fixes
_HALF_VOTE_DAYS = 90
_FAINT_VOTE = 0.003  # above this share, votes count by their logarithm
_CODE_SPAN = re.compile(r"`([^`\n]{1,100})`")


@dataclass(frozen=True, slots=True)
class FileCandidates:
    """The files that an issue may be about. Each array has one entry for each of them."""

    files: Slots  # positions in the tree
    signals: dict[str, Floats]
    areas: Slots  # the same for files under the same two top folders
    fixed_by: Slots  # the number of the issue whose fix speaks most for the file
    precedents: int  # how many past fixes had a say


@dataclass(frozen=True, slots=True)
class _Precedent:
    """An earlier issue like this one, and the files that its fix changed."""

    similar: Similar
    files: Slots


class FileSignals:
    """Measures issues against one tree of files, and against their contents if there is a checkout."""

    def __init__(self, tree: SourceTree, checkout: Path | None) -> None:
        self._tree = tree
        self._checkout = checkout
        self._words = PathWords(tree)
        self._folders = _groups(tree.folders)
        self._areas = _groups("/".join(folder.split("/", 2)[:2]) for folder in tree.folders)

    @cached_property
    def _contents(self) -> Contents | None:
        return Contents(self._checkout, self._tree.paths) if self._checkout else None

    def measure(
        self, issue: Issue, index: IssueIndex, embedder: Embedder, now: datetime, fixes: Fixes
    ) -> FileCandidates:
        """Returns the files that lead in any kind of evidence, each with all of its signals."""
        title, body = visible(issue.title), index.own_words(issue)
        mentioned = self._mentioned(f"{title}\n{body}")

        body = _searched_part(body)
        in_title, in_body = path_terms(title), path_terms(body)
        counts = Counter(filter(self._words.knows, in_body))
        rarity = rarities(index, issue, dict.fromkeys([*in_title, *terms(title), *counts]))
        query = {term: rarity[term] * (1 + math.log(count)) for term, count in counts.items()}
        query |= {term: query.get(term, 0) + 2 * rarity[term] for term in in_title}
        words = self._words.scores(query)
        quoted = path_terms(" ".join(_CODE_SPAN.findall(f"{title}\n{prose(body)}")))

        precedents = self._precedents(fixed_neighbours(index, embedder, issue, now, MAX_FIXES), fixes)
        votes, fixed_by = self._votes(precedents, now)
        in_contents = self._contents.search(title, body) if self._contents else np.zeros(len(words))

        mentions = np.sum([*mentioned.values()], axis=0)
        leaders = [_top(mentions), _top(words), _top(in_contents), _top(votes, 2 * _CANDIDATES)]
        files = np.unique(np.concatenate(leaders))
        of_every_file = mentioned | {
            "words": words,
            "whole_name": self._words.whole_name(query),
            "quoted_name": self._words.name_share(quoted),
            "area_words": _share(words**4, self._areas),
            "folder_votes": _share(votes, self._folders),
            "same_subject": self._same_subject(precedents, {term: rarity[term] for term in terms(title)}),
            "contents": in_contents,
        }
        signals = {name: values[files] for name, values in of_every_file.items()}
        signals["phrases"] = self._words.phrases([*in_title, "", *in_body], files)
        # The first bit of evidence of a kind is worth more than the next.
        signals = {name: np.sqrt(values) for name, values in signals.items()}
        signals["votes"] = np.log1p(votes[files] / _FAINT_VOTE)
        # Among few fixes even the most alike is likely to be about something else.
        trust = min(1, math.sqrt(np.count_nonzero(fixed_before(index, issue, now)) / _LONG_HISTORY))
        signals |= {name: trust * signals[name] for name in ("votes", "folder_votes")}
        return FileCandidates(
            files, signals, areas=self._areas[files], fixed_by=fixed_by[files], precedents=len(precedents)
        )

    def _mentioned(self, text: str) -> dict[str, Floats]:
        """Returns, for each kind of mention, how clearly the text points at each file."""
        tree, mentions = self._tree, find_mentions(text)
        kinds: dict[str, Sequence[FileMention | Name]] = {
            "frame": mentions.frames,
            "path": mentions.files,
            "page": mentions.pages,
            "symbol": mentions.names,
        }
        signals = {name: np.zeros(len(tree.paths)) for name in (*kinds, "namesake")}
        for kind, found in kinds.items():
            for mention in found:
                files, is_sure = tree.resolve(mention)
                values = signals[kind if is_sure else "namesake"]
                # Each further frame of a stack trace counts for less.
                depth = np.count_nonzero(values) if is_sure and kind == "frame" else 0
                for file in files:
                    values[file] = max(values[file], 1 / len(files) / (1 + depth))
        for name in "path", "page", "symbol", "namesake":
            signals[name] /= max(1, signals[name].sum()) ** 0.5  # a list of files says less about each
        return signals

    def _precedents(self, alike: list[Similar], fixes: Fixes) -> list[_Precedent]:
        """Returns those of the issues whose fix changed a file that is still in the tree."""
        changed = fixes([each.issue.number for each in alike]) if alike else {}
        position = self._tree.position
        found = []
        for each in alike:
            if files := {position[path] for path in changed.get(each.issue.number, ()) if path in position}:
                found.append(_Precedent(each, np.fromiter(files, np.intp)))
        return found

    def _votes(self, precedents: list[_Precedent], now: datetime) -> tuple[Floats, Slots]:
        """Returns each file's share of the votes, and the issue that gave it the strongest.

        A precedent votes for the files of its fix: more if it is alike, recent, and changed few files.
        """
        votes, strongest = np.zeros((2, len(self._tree.paths)))
        fixed_by = np.zeros(len(votes), np.intp)
        total = 1e-9
        for each in precedents:
            likeness, fixed = each.similar.score, each.similar.issue
            days = max(0, (now - (fixed.closed_at or now)).days)
            weight = math.exp(_SHARPNESS * likeness)
            vote = weight / math.sqrt(len(each.files)) / (1 + days / _HALF_VOTE_DAYS)
            total += weight
            votes[each.files] += vote
            won = each.files[strongest[each.files] < vote]
            strongest[won], fixed_by[won] = vote, fixed.number
        return votes / total, fixed_by

    def _same_subject(self, precedents: list[_Precedent], title: Mapping[str, float]) -> Floats:
        """Returns how much of the title, by rarity, recurs in the titles of the issues fixed in each file."""
        scores = np.zeros(len(self._tree.paths))
        titles = [set(terms(each.similar.issue.title)) for each in precedents]
        for term, rarity in title.items():
            having = [each.files for each, words in zip(precedents, titles, strict=True) if term in words]
            if having:
                sizes = np.array([len(files) for files in having])
                weights = np.repeat(sizes**-0.5, sizes)
                count = np.bincount(np.concatenate(having), weights=weights, minlength=len(scores))
                scores += rarity**2 * count / (count + 0.7)
        return scores / (sum(rarity**2 for rarity in title.values()) or 1)


def _searched_part(body: str) -> str:
    """Returns the part of a body to search with: of a long one, its start, its errors and its end."""
    if len(body) <= _SEARCHED_CHARACTERS:
        return body
    end = body[-_SEARCHED_END:]
    room = _SEARCHED_CHARACTERS - _SEARCHED_START - _SEARCHED_END - 2 * len(f"\n{GAP}\n")
    errors = []
    for error in dict.fromkeys(map(_error_in, body[_SEARCHED_START:].split("\n"))):
        if error and error not in end and len(error) < room:
            errors.append(error)
            room -= len(error) + 1
    start = body[: _SEARCHED_START + room]
    return "\n".join([start, GAP, *(error for error in errors if error not in start), GAP, end])


def _error_in(line: str) -> str:
    """Returns the part of the line around its error message, or "" if it has none."""
    line = line.strip()
    if (at := error_start(line)) is None:
        return ""
    start = max(0, min(at - _SEARCHED_PER_ERROR // 4, len(line) - _SEARCHED_PER_ERROR))
    return line[start : start + _SEARCHED_PER_ERROR]


def _groups(keys: Iterable[str]) -> Slots:
    """Returns a number for each key, the same for equal keys."""
    seen: dict[str, int] = {}
    return np.array([seen.setdefault(key, len(seen)) for key in keys], dtype=np.intp)


def _share(values: Floats, groups: Slots) -> Floats:
    """Returns, for each file, its group's share of the total."""
    return np.bincount(groups, values)[groups] / float(values.sum() or 1)


def _top(values: Floats, limit: int = _CANDIDATES) -> Slots:
    """Returns the files with the highest values, leaving out zeros."""
    files = np.flatnonzero(values)
    return files[np.argsort(-values[files], kind="stable")[:limit]]
