"""Searches the contents of a checkout. The work is bounded in bytes, so results never depend on speed."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
from tantivy import Document, Index, Occur, Query, SchemaBuilder

from triage.search.files.checkout import Checkout
from triage.search.issues.postings import Floats

MAX_FILES = 50_000
MAX_BYTES = 32_000_000
SHORTEST_CUT = 3000  # less than this is a licence and imports
_HITS = 100
_QUERY_TERMS = 30
_WORD = re.compile(r"[^\W_]+")  # as tantivy's default tokenizer splits
_FIELD = "text"


class Contents:
    """A full-text index of a checkout's files, built in memory once a run."""

    def __init__(self, root: Path, paths: Sequence[str]) -> None:
        builder = SchemaBuilder()
        builder.add_text_field(_FIELD, index_option="freq")
        builder.add_unsigned_field("file", stored=True)
        self._schema = builder.build()
        self._count = len(paths)
        index = Index(self._schema)
        writer = index.writer(heap_size=200_000_000, num_threads=1)  # one segment, in the order of adding
        checkout = Checkout(root)
        for file, length in _bytes_to_read(checkout, paths).items():
            if text := checkout.read(paths[file], length):
                document = Document()
                document.add_text(_FIELD, text)
                document.add_unsigned("file", file)
                writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()
        self._files: dict[tuple[int, int], int] = {}

    def search(self, title: str, body: str) -> Floats:
        """Returns each file's BM25 score, from 0 to 1, made steep so that only the best matches count."""
        query = self._query(title, body)
        scores = np.zeros(self._count)
        for score, address in self._searcher.search(query, _HITS, count=False).hits:
            key = address.segment_ord, address.doc
            if key not in self._files:
                self._files[key] = self._searcher.doc(address)["file"][0]
            scores[self._files[key]] = score
        return (scores / (scores.max() or 1)) ** 4

    def _query(self, title: str, body: str) -> Query:
        """Returns a query for the words that are frequent in the issue and rare in the checkout."""
        in_title, in_body = (Counter(_WORD.findall(text.lower())) for text in (title, body))
        weights = {word: 1 + math.log(count) for word, count in in_body.items()}
        weights |= {word: weights.get(word, 0) + 3 for word in in_title}
        total = self._searcher.num_docs
        worth = {
            word: weight * math.log((total + 1) / files)
            for word, weight in weights.items()
            if (files := self._searcher.doc_freq(_FIELD, word))
        }
        chosen = sorted(worth, key=lambda word: -worth[word])[:_QUERY_TERMS]
        clauses = []
        for word in chosen:
            term = Query.term_query(self._schema, _FIELD, word, "freq")
            clauses.append((Occur.Should, Query.boost_query(term, weights[word])))
        return Query.boolean_query(clauses)


def _bytes_to_read(checkout: Checkout, paths: Sequence[str]) -> dict[int, int]:
    """Returns how much to read of each file. Long files are cut first, then the deepest are left out."""
    files = sorted(range(len(paths)), key=lambda file: paths[file].count("/"))[:MAX_FILES]
    sizes = [checkout.size(paths[file]) for file in files]
    limit = max(_limit_per_file(sizes, MAX_BYTES), SHORTEST_CUT)
    lengths = [min(size, limit) for size in sizes]
    totals = zip(files, lengths, accumulate(lengths), strict=True)
    return {file: length for file, length, total in totals if length and total <= MAX_BYTES}


def _limit_per_file(sizes: list[int], budget: int) -> int:
    """Returns the most bytes to read of each file so that all of them fit the budget."""
    for read, size in enumerate(sorted(sizes)):
        if size > (share := budget // (len(sizes) - read)):
            return share
        budget -= size
    return max(sizes, default=0)
