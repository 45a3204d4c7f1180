"""Compares a few issues by reading them: how near they are in meaning, and which phrases they share."""

from __future__ import annotations

import re
import zlib
from dataclasses import dataclass, field
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from triage.model.issues import Issue
from triage.search.issues.embedding import Embedder
from triage.search.issues.index import IssueIndex
from triage.search.issues.postings import Floats, Slots
from triage.search.terms import terms
from triage.text.cleaning import prose_and_code

Hashes = NDArray[np.uint64]

_READ = 2000  # characters of a body
_URL = re.compile(r"https?://\S+")
# Numbers and symbols would use up the few tokens that the model reads, and other scripts mislead it.
_LATIN_WORD = re.compile(r"[A-Za-zÀ-ɏ_][0-9A-Za-zÀ-ɏ_']*[.,?]?")
_OTHER_LETTER = re.compile(r"[^\W\d\x00-\u024f]")


@dataclass(frozen=True, slots=True)
class Profile:
    vector: NDArray[np.float32]
    readable: float  # from 0 to 1: how far the embedding model, which knows only English, can be trusted
    phrases: Hashes  # pairs of neighbouring terms
    spelling: Hashes  # runs of four characters in the title


@dataclass(slots=True)
class _Known:
    """The profiles made from one index. They are dropped when its past changes, as own words may."""

    past_changes: int
    by_text: dict[tuple[str, str], Profile] = field(default_factory=dict)
    by_slot: dict[int, Profile] = field(default_factory=dict)


_KNOWN: WeakKeyDictionary[IssueIndex, _Known] = WeakKeyDictionary()


def _known(index: IssueIndex) -> _Known:
    known = _KNOWN.get(index)
    if known is None or known.past_changes != index.past_changes:
        known = _KNOWN[index] = _Known(index.past_changes)
    return known


def profile(index: IssueIndex, embedder: Embedder, issue: Issue) -> Profile:
    known, title, words = _known(index).by_text, index.own_title(issue), index.own_words(issue)
    if (title, words) not in known:
        latin, readable = _for_the_model(title, words)
        hashes, letters = _hashed(terms(f"{title} {words[:_READ]}")), f" {title[:_READ].casefold()} "
        known[title, words] = Profile(
            embedder.embed(latin),
            readable,
            phrases=np.unique(hashes[:-1] << np.uint64(32) | hashes[1:]),
            spelling=np.unique(_hashed([letters[at : at + 4] for at in range(len(letters) - 3)])),
        )
    return known[title, words]


def profiles(index: IssueIndex, embedder: Embedder, slots: Slots) -> list[Profile]:
    known = _known(index).by_slot
    if missing := {slot: index.at(slot) for slot in slots.tolist() if slot not in known}:
        embedder.prepare(
            [_for_the_model(index.own_title(i), index.own_words(i))[0] for i in missing.values()]
        )
        known |= {slot: profile(index, embedder, issue) for slot, issue in missing.items()}
    return [known[slot] for slot in slots.tolist()]


def embed_ahead(index: IssueIndex, embedder: Embedder, issue: Issue) -> None:
    """Starts embedding an issue whose turn is soon, on another core. It changes no result."""
    embedder.prepare([_for_the_model(index.own_title(issue), index.own_words(issue))[0]])


@lru_cache(maxsize=512)
def _for_the_model(title: str, words: str) -> tuple[str, float]:
    """The text to embed, and how readable the issue is."""
    prose, code = (_URL.sub("", part[:1000]) for part in prose_and_code(words))
    sentences = f"{_URL.sub('', title)}. {prose}"
    latin = " ".join(_LATIN_WORD.findall(f"{sentences} {code}"))
    foreign = 0 if sentences.isascii() else len(_OTHER_LETTER.findall(sentences)) / len(sentences)
    return latin, max(0, 1 - 4 * foreign) if latin else 0


def meaning(query: Profile, others: list[Profile], otherwise: Floats, *, centred: bool = False) -> Floats:
    """Cosines, or `otherwise` for a pair that the model cannot read.

    `centred` first takes away what all the candidates have in common, such as the project's subject.
    """
    vectors = np.array([other.vector for other in others] + [query.vector])
    if centred:
        vectors -= vectors[:-1].sum(axis=0) / (len(others) + 5)  # less of it when there are few
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    trust = np.minimum([other.readable for other in others], query.readable)
    cosines: Floats = trust * np.einsum("ij,j", vectors[:-1], vectors[-1]) + (1 - trust) * otherwise
    return cosines


def overlap(query: Hashes, others: list[Hashes]) -> Floats:
    """From 0 to 1, for sorted sets. A member counts for more when few of the others have it."""
    if not len(query):
        return np.zeros(len(others))
    sizes, members = np.array([len(other) for other in others]), np.concatenate(others)
    at = np.searchsorted(query[:-1], members)
    shared = query[at] == members
    owner, at = np.repeat(np.arange(len(others)), sizes)[shared], at[shared]
    weight = np.bincount(owner, np.bincount(at)[at] ** -0.5, len(others))
    cosines: Floats = weight / np.sqrt(np.maximum(sizes, 1) * len(query))
    return np.sqrt(cosines)


def _hashed(texts: list[str]) -> Hashes:
    return np.array([zlib.crc32(text.encode()) for text in texts], np.uint64)
