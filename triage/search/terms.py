"""Splits text into the terms that both searches use."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana, Han; and Hangul, which joins particles.
_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
_WORD = re.compile(r"[\w\u0900-\u0963\u0966-\u0dff]+(?:-\w+)*")  # \w alone splits at Indic vowel signs
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_TERM = 48
_ENGLISH, _RUSSIAN = (
    TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer(language)).build()
    for language in ("english", "russian")
)


def terms(text: str) -> list[str]:
    """Returns search terms: stems, identifiers whole and in parts, and character pairs in unspaced text."""
    return list(chain.from_iterable(map(_TERMS.__getitem__, text.split())))


def _terms_of(chunk: str) -> tuple[str, ...]:
    """Returns the terms of a piece of text that has no white space."""
    found: list[str] = []
    if chunk.isascii():
        pieces = [chunk]
    else:
        # Normalising sorts combining marks in quadratic time, hence the slices.
        chunk = "".join(
            unicodedata.normalize("NFKC", chunk[at : at + 256]) for at in range(0, len(chunk), 256)
        )
        pieces = _UNSPACED_RUN.split(chunk)
    for at, piece in enumerate(pieces):
        if at % 2:  # `split` puts the unspaced runs at the odd positions
            found += [piece[start : start + 2] for start in range(max(1, len(piece) - 1))]
        else:
            for word in _WORD.findall(piece):
                if len(word) <= _LONGEST_TERM:
                    found += _stems(word)
    return tuple(found)


class _TermsByChunk(dict[str, tuple[str, ...]]):
    """A cache whose hits run no Python, which is most of the cost of indexing a tracker."""

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        found = _terms_of(chunk)
        if len(self) > 1 << 17:
            self.clear()
        if len(chunk) < 40:  # longer ones, such as whole Chinese paragraphs, seldom recur
            self[chunk] = found
        return found


_TERMS = _TermsByChunk()


@lru_cache(maxsize=1 << 16)
def _stems(word: str) -> tuple[str, ...]:
    """Returns the stem of each part of an identifier, and the whole of it if it has several parts."""
    parts = _CAMEL_HUMP.sub(" ", word).casefold().replace("-", " ").replace("_", " ").split()
    stems = [(_ENGLISH if part.isascii() else _RUSSIAN).analyze(part)[0] for part in parts]
    return (*stems, "".join(parts)) if len(parts) > 1 else tuple(stems)
