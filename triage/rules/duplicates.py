"""An issue is closed only if every condition holds. Short of that, a comment points to the other issue."""

import re
from dataclasses import dataclass
from datetime import timedelta

from triage.model.issues import IssueType, Priority
from triage.model.verdicts import Comparison, IssueText, Verdict
from triage.rules.authorship import Actor
from triage.rules.comments import CommentKind
from triage.rules.decision_input import DecisionInput
from triage.rules.history import History
from triage.rules.quotes import SUBSTANTIAL_QUOTE, is_quoted, reporters_words
from triage.text.cleaning import clean
from triage.text.markdown import denies_duplicate

MAX_CLOSES_AN_HOUR = 5
UNRELEASED_FOR = timedelta(days=14)

# Conditions that depend on the judge or the mode. The backtest sets them aside to try other thresholds.
NOT_SURE = "the second opinion is not sure enough"
NOT_QUOTED = "the quotes were not found in both reports"
ONLY_SUGGESTING = "the config only suggests duplicates"


@dataclass(frozen=True)
class Resolution:
    original: int | None = None
    comment: CommentKind | None = None  # still to be posted
    close: bool = False
    kept_open_by: tuple[str, ...] = ()


def worth_comparing(history: History, verdict: Verdict) -> bool:
    config = history.project.config
    wanted = config.duplicates != "off" or config.related_issues
    return wanted and verdict.type != "spam" and not (history.pointer or history.unfinished_comment)


def resolve(
    facts: DecisionInput, comparison: Comparison | None, kind: IssueType | None, priority: Priority | None
) -> Resolution:
    history, original = facts.history, facts.original
    config = history.project.config
    if config.duplicates == "off" or original is None:
        return Resolution()
    number = original.issue.number
    if pointer := history.pointer:
        if history.marked or pointer.original != number:
            return Resolution()
        # An earlier run commented and died. Keep its word, if the facts still allow.
        against = _facts_against(facts, original, priority) if pointer.kind == "closed" else []
        return Resolution(number, close=pointer.kind == "closed" and not against, kept_open_by=tuple(against))

    if (
        comparison is None
        or comparison.opinion.chance <= config.thresholds.suggest
        or history.unfinished_comment
    ):
        return Resolution()
    if "spam" in (kind, original.type) or original.issue.order >= history.issue.order:
        return Resolution()
    if history.events("unmarked_duplicate"):
        return Resolution()
    against = [*doubts(history, original, comparison), *_facts_against(facts, original, priority)]
    if against:
        return Resolution(
            number, _pointer_kind(history, original, comparison, kind), kept_open_by=tuple(against)
        )
    return Resolution(number, "closed", close=True)


def doubts(history: History, original: History, comparison: Comparison) -> list[str]:
    """What is missing from the second opinion."""
    opinion = comparison.opinion
    quoted = is_quoted(opinion.new_quote, reporters_words(comparison.new), SUBSTANTIAL_QUOTE) and is_quoted(
        opinion.original_quote, _proof_in(comparison.original), SUBSTANTIAL_QUOTE
    )
    pairs = ((comparison.new.issue, history.issue), (comparison.original.issue, original.issue))
    checks = {
        NOT_SURE: opinion.confidence < history.project.config.thresholds.close,
        NOT_QUOTED: not quoted,
        "maintainers have not merged such reports into the original": (
            opinion.relation == "covered" and not original.merged_titles
        ),
        "the reporter says that it is no duplicate": (
            opinion.disputed or any(map(denies_duplicate, _said_by_reporter(history)))
        ),
        "a report was edited while it was being judged": comparison.edited
        or any((read.title, read.body) != (now.title, now.body) for read, now in pairs),
    }
    return [reason for reason, applies in checks.items() if applies]


def _proof_in(original: IssueText) -> list[str]:
    """Anyone can comment on the original, so of its thread only what maintainers said or merged is proof."""
    said = (clean(comment.body) for comment in original.comments if comment.by_maintainer)
    return [original.issue.title, original.own_words, *original.merged, *said]


def unfit_as_original(original: History) -> list[str]:
    other, said = original.snapshot, original.unfinished_comment
    linked = other.duplicate_of is not None and not original.reopened
    checks = {
        "the original is closed": not other.is_open,
        "the original is locked": other.locked,
        "the original is spam": original.type == "spam",
        "the original is itself a duplicate": (
            linked or original.labelled_duplicate or (said is not None and said.kind == "closed")
        ),
    }
    return [reason for reason, applies in checks.items() if applies]


def _facts_against(facts: DecisionInput, original: History, priority: Priority | None) -> list[str]:
    history = facts.history
    config, issue = history.project.config, history.issue
    checks = {
        "the original was edited after this issue was opened": original.edited_since(issue.created_at),
        "the reporter cites the original": cites(history, original.issue.number),
        "someone has engaged with it": history.engaged,
        "it was reopened": history.reopened,
        "it is already linked with a duplicate": bool(history.events("marked_duplicate")),
        "it is p0": priority == "p0",
        "it predates the action": facts.predates_the_action,
        "it was triaged before": history.marked,
    }
    against = [ONLY_SUGGESTING] if config.duplicates != "close" else []
    if against := against + unfit_as_original(original) + [why for why, applies in checks.items() if applies]:
        return against
    if not config.close_maintainers_duplicates and history.author_is_maintainer:
        return ["its author is a maintainer"]
    if facts.recent_closes >= MAX_CLOSES_AN_HOUR:
        return [f"the action has closed {MAX_CLOSES_AN_HOUR} issues in the last hour"]
    return []


def _said_by_reporter(history: History) -> list[str]:
    return [
        history.issue.title,
        history.issue.body,
        *(e.subject for e in history.comments_by(Actor.REPORTER)),
    ]


def cites(history: History, number: int) -> bool:
    said = "\n".join(_said_by_reporter(history))
    return bool(re.search(rf"(#|/issues/|\bGH-|\bissue ){number}(?!\d)", said, re.IGNORECASE))


def _pointer_kind(
    history: History, original: History, comparison: Comparison, kind: IssueType | None
) -> CommentKind:
    other = original.snapshot
    if other.closed_at is None:
        return "covered" if comparison.opinion.relation == "covered" else "duplicate"
    completed = other.close_reason == "completed" and other.duplicate_of is None
    fixed_bug = completed and (original.type == "bug" or (original.type is None and other.fixed))
    released_at = history.project.repository.released_at
    lately = other.closed_at > history.issue.created_at - UNRELEASED_FOR
    if (fixed_bug or (completed and other.fixed)) and (
        lately or (released_at and other.closed_at > released_at)
    ):
        return "fixed"
    return "regression" if kind == "bug" and fixed_bug else "discussed"
