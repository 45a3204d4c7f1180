"""Recognises the labels by which a project says that an issue is stale, or waits for its reporter."""

import re
from collections.abc import Sequence

from triage.project.config import Config

_STALE = re.compile(
    r"\b(stale|rotten|inactive|no (issue |recent )?activity"
    r"|(auto ?|will |pending )clos(e|ure)|closing soon)\b"
)
_EXEMPT = re.compile(r"\b(no|not|never|non|exempt)\b.*\bstale\b|\bstale .*(exempt|proof|ignore)")
_WAITS = re.compile(r"\b(needs?|needed|required?|requires|requested|a?wait(ing|s)?|pending|missing|more)\b")
_FOR_THE_REPORTER = re.compile(
    r"\b(info|information|details?|repro\w*|mre|mcve|example|response|reply|feedback|clarification|logs?"
    r"|author|reporter|user|customer|op)\b"
)
_FOR_THE_PROJECT = re.compile(r"\b(maintainer|team|upstream|community|design)s?\b")


def _words(label: str) -> str:
    """Returns the label in lower case, with a space between its words, also those of `NeedsInfo`."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", label).casefold().replace("needinfo", "need info")


def is_stale(labels: Sequence[str]) -> bool:
    return any(_STALE.search(words) and not _EXEMPT.search(words) for words in map(_words, labels))


def waits_for_reporter(labels: Sequence[str], config: Config) -> bool:
    """Returns whether a label is that of a reply that `waits`, or is named like `needs-info`."""
    configured = set(map(_words, config.waiting_labels))
    return any(
        words in configured
        or (_WAITS.search(words) and _FOR_THE_REPORTER.search(words) and not _FOR_THE_PROJECT.search(words))
        for words in map(_words, labels)
    )
