"""Refit the weights that rank duplicate candidates.

    python -m benchmarks.fit_similar TRACKER_FOLDER...

Each folder holds an `issues.jsonl.gz`. For each tracker it prints the recall of weights fitted on the
others. Then it fits on all of them and rewrites `triage/search/issues/ranking.json`.
"""

from __future__ import annotations

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.fitting import TrainingChoice, Weights, fit_choices, others, print_table, read_issues
from triage.model.issues import Issue
from triage.search.issues.embedding import Embedder, default_model_folder, fetch_model
from triage.search.issues.index import IssueIndex
from triage.search.issues.ranking import WEIGHTS_FILE, DuplicateCandidates, by_original, rerank, retrieve
from triage.search.issues.search import search


@dataclass(frozen=True)
class Query:
    """A known duplicate, as it arrived."""

    index: IssueIndex
    issue: Issue
    pool: DuplicateCandidates
    cluster: list[int]  # slots of the issues that count as its original
    weight: float


def read_queries(folder: Path) -> list[Query]:
    issues = read_issues(folder)
    index = IssueIndex()
    index.add(issues)  # a search looks only at earlier issues
    links = {issue.number: issue.duplicate_of for issue in issues if issue.duplicate_of}
    clusters: dict[int, list[int]] = {}
    for issue in issues:
        clusters.setdefault(end_of_chain(links, issue.number), []).append(index.slots[issue.number])
    return [
        Query(
            index,
            issue.as_it_arrived(),
            retrieve(index, search(index, issue), issue.created_at),
            clusters[end_of_chain(links, issue.number)],
            len(links) ** -0.5,  # so that the largest tracker does not decide alone
        )
        for issue in issues
        if issue.duplicate_of
    ]


def end_of_chain(links: dict[int, int], number: int) -> int:
    for _ in links:
        if number not in links:
            break
        number = links[number]
    return number


def shortlisted(query: Query, embedder: Embedder, retrieval: dict[str, float]) -> DuplicateCandidates:
    return rerank(query.index, embedder, query.issue, query.pool.shortlist(retrieval))


def choice(query: Query, candidates: DuplicateCandidates, without: str = "") -> TrainingChoice:
    features = {name: values for name, values in candidates.features.items() if name != without}
    return TrainingChoice(features, np.isin(candidates.slots, query.cluster), query.weight)


def fit(queries: list[Query], embedder: Embedder) -> Weights:
    queries = [query for query in queries if len(query.pool.slots)]
    retrieval = fit_choices([choice(query, query.pool) for query in queries])
    # How long ago an issue closed thins the pool well, but in the final order it suits only some trackers.
    reranking = fit_choices(
        [choice(query, shortlisted(query, embedder, retrieval), "days_closed") for query in queries]
    )
    return {"retrieve": retrieval, "rerank": reranking}


def recall(queries: list[Query], embedder: Embedder, weights: Weights) -> list[float]:
    """The share of queries whose original is first, among the first ten, and on the shortlist."""
    hits = np.zeros(3)
    for query in queries:
        if len(query.pool.slots):
            candidates = shortlisted(query, embedder, weights["retrieve"])
            order = by_original(candidates, candidates.scores(weights["rerank"]))
            right = np.isin(candidates.originals[order], query.cluster)
            hits += [right[:1].any(), right[:10].any(), right.any()]
    return list(hits / len(queries))


def main(folders: list[Path]) -> None:
    embedder = Embedder(fetch_model(default_model_folder()))
    trackers = {folder: read_queries(folder) for folder in folders}
    if len(trackers) > 1:
        rows = {
            folder.name: recall(queries, embedder, fit(others(trackers, folder), embedder))
            for folder, queries in trackers.items()
        }
        print_table(["@1", "@10", "shortlist"], rows)
    WEIGHTS_FILE.write_text(json.dumps(fit(others(trackers, None), embedder), indent=2) + "\n")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(name) for name in sys.argv[1:]])
