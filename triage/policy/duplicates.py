"""An issue is closed only if every condition holds. Short of that, a comment points to the other issue."""

import re
from dataclasses import dataclass

from triage.core.history import History
from triage.core.models import BotComment, CommentKind, Comparison, Verdict
from triage.policy.classify import Classification
from triage.policy.quotes import SUBSTANTIAL_QUOTE, is_quoted
from triage.policy.situation import Situation

MAX_CLOSES_AN_HOUR = 5

# Conditions that depend on the judge or the mode. The backtest sets them aside to try other thresholds.
NOT_SURE = "the second opinion is not sure enough"
NOT_QUOTED = "the quotes were not found in both reports"
ONLY_SUGGESTING = "the config only suggests duplicates"


@dataclass(frozen=True)
class Resolution:
    original: int | None = None
    comment: BotComment | None = None  # still to be posted
    close: bool = False
    kept_open_by: tuple[str, ...] = ()


def worth_comparing(history: History, verdict: Verdict) -> bool:
    return verdict.type != "spam" and history.project.config.duplicates != "off" and not history.bot_comment


def resolve(situation: Situation, comparison: Comparison | None, classified: Classification) -> Resolution:
    history, original = situation.history, situation.original
    config = history.project.config
    if config.duplicates == "off" or original is None:
        return Resolution()
    number = original.issue.number
    if history.bot_comment:
        # An earlier run announced a close and died. Keep its word, if the facts still allow.
        if history.bot_comment != BotComment("closed", number) or history.marked:
            return Resolution()
        against = _facts_against(situation, original, classified)
        return Resolution(number, close=not against, kept_open_by=tuple(against))

    if comparison is None or not comparison.opinion.same:
        return Resolution()
    if comparison.opinion.confidence <= config.thresholds.suggest or "spam" in (
        classified.type,
        original.type,
    ):
        return Resolution()
    if original.issue.order >= history.issue.order or history.events("unmarked_duplicate"):
        return Resolution()
    doubts = _doubts(history, original, comparison)
    against = _facts_against(situation, original, classified)
    if doubts or against:
        return Resolution(
            number, BotComment(_kind(classified, original), number), kept_open_by=(*doubts, *against)
        )
    return Resolution(number, BotComment("closed", number), close=True)


def _doubts(history: History, original: History, comparison: Comparison) -> list[str]:
    opinion = comparison.opinion
    quotes = ((opinion.new_quote, comparison.new), (opinion.original_quote, comparison.original))
    quoted = all(
        is_quoted(quote, [read.issue.title, read.own_words], SUBSTANTIAL_QUOTE) for quote, read in quotes
    )
    pairs = ((comparison.new.issue, history.issue), (comparison.original.issue, original.issue))
    checks = {
        NOT_SURE: opinion.confidence < history.project.config.thresholds.close,
        NOT_QUOTED: not quoted,
        "a report was edited while it was being judged": any(
            (read.title, read.body) != (now.title, now.body) for read, now in pairs
        ),
    }
    return [reason for reason, applies in checks.items() if applies]


def _facts_against(situation: Situation, original: History, classified: Classification) -> list[str]:
    history, other = situation.history, original.snapshot
    config, issue = history.project.config, history.issue
    edits = [original.snapshot.edited_at, *(event.at for event in original.events("renamed"))]
    linked = other.duplicate_of is not None and not original.reopened
    pending_close = (
        original.bot_comment is not None and original.bot_comment.kind == "closed" and not original.marked
    )
    checks = {
        ONLY_SUGGESTING: config.duplicates != "close",
        "the original is closed": not other.is_open,
        "the original is locked": original.snapshot.locked,
        "the original is spam": original.type == "spam",
        "the original is itself a duplicate": (linked or original.labelled_duplicate or pending_close),
        "the original was edited after this issue was opened": any(
            at and at >= issue.created_at for at in edits
        ),
        "the reporter cites the original": _cites(history, other.issue.number),
        "someone has engaged with it": history.engaged,
        "it was reopened": history.reopened,
        "it is already linked with a duplicate": bool(history.events("marked_duplicate")),
        "it is p0": classified.priority == "p0",
        "it predates the action": issue.created_at < situation.start,
    }
    if against := [reason for reason, applies in checks.items() if applies]:
        return against
    if not config.close_maintainers_duplicates and history.author_is_maintainer:
        return ["its author is a maintainer"]
    if situation.recent_closes >= MAX_CLOSES_AN_HOUR:
        return [f"the action has closed {MAX_CLOSES_AN_HOUR} issues in the last hour"]
    return []


def _cites(history: History, number: int) -> bool:
    issue = history.issue
    remarks = (
        e.subject for e in history.events("commented") if e.actor == issue.author and not history.is_ours(e)
    )
    said = "\n".join((issue.title, issue.body, *remarks))
    return bool(re.search(rf"(#|/issues/|\bGH-|\bissue ){number}(?!\d)", said, re.IGNORECASE))


def _kind(classified: Classification, original: History) -> CommentKind:
    if original.snapshot.is_open:
        return "duplicate"
    completed = original.snapshot.close_reason == "completed" and original.snapshot.duplicate_of is None
    fixed_bug = completed and (original.type == "bug" or (original.type is None and original.snapshot.fixed))
    return "regression" if classified.type == "bug" and fixed_bug else "discussed"
