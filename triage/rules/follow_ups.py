"""What people write on an issue after it was triaged: whether the model reads it, and what it is shown.

The model says what the words do. Code only finds the words that are new, and bounds the calls.
"""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Literal

from triage.model.issues import Comment
from triage.model.verdicts import IssueText, Verdict
from triage.rules.authorship import PEOPLE, Actor
from triage.rules.comments import shown_text
from triage.rules.history import History
from triage.rules.labelling import MAX_MARKS
from triage.rules.quotes import SHORT_QUOTE
from triage.text.markdown import own_text

LATER_LOOKS = 5  # on one issue
LATER_LOOKS_FOR_OTHERS = 3  # so that strangers cannot use up the reporter's
REVISED_WITHIN = timedelta(days=14)  # of the first triage; later words change no type or priority
COMMENTS_READ = 5
NEW_WORDS_IN_AN_EDIT = 3  # fewer are a correction


def new_words(history: History) -> tuple[Comment, ...]:
    """Returns the last comments that no triage has read, and the lines that the reporter has edited in."""
    author = history.issue.author
    unread = [
        comment
        for comment in history.comments(*PEOPLE)
        if history.is_unread(comment.created_at) and (comment.author == author or not comment.by_maintainer)
    ]
    reporters = [comment for comment in unread if comment.author == author][-COMMENTS_READ:]
    others = [comment for comment in unread if comment.author != author][-COMMENTS_READ:]
    return tuple(sorted([*reporters, *others, *_edited_in(history)], key=lambda words: words.created_at))


def _edited_in(history: History) -> list[Comment]:
    """Returns the lines that the reporter has added to the body since the last triage, as one comment."""
    issue, revisions = history.issue, history.snapshot.revisions
    edits = [edit for edit in revisions[1:] if edit.editor == issue.author and history.is_unread(edit.at)]
    if not (history.marks and edits) or history.project.is_automation(issue.author):
        return []
    read = ([edit for edit in revisions if not history.is_unread(edit.at)] or revisions[:1])[-1].body
    known_lines = set(read.splitlines())
    added = "\n".join(line for line in issue.body.splitlines() if line not in known_lines)
    fewest = 1 if waiting_labels(history) else NEW_WORDS_IN_AN_EDIT
    return [Comment(issue.author, edits[-1].at, added)] if len(_words(added) - _words(read)) >= fewest else []


def _words(text: str) -> set[str]:
    """Returns the words. In scripts without spaces, each character counts as one."""
    return set(re.findall(r"[\u2e80-\ud7ff\u0e00-\u0eff]|[^\W\u2e80-\ud7ff\u0e00-\u0eff]+", text.casefold()))


def waiting_labels(history: History) -> dict[str, datetime]:
    """Returns the issue's labels that wait for an answer, whoever put them on, and since when."""
    names = history.project.config.waiting_labels
    return {name: history.labelled_at(name) for name in names if history.has(name)}


def unhandled_words(history: History, since: datetime) -> list[Comment]:
    """Returns the new words from `since` on that could change something. A response settles them."""
    asked_at = min(waiting_labels(history).values(), default=None)
    responded_at = max((response.at for response in history.responses), default=None)
    found = []
    for words in new_words(history):
        at = words.created_at
        may_answer = asked_at is not None and history.is_after(at, asked_at)
        is_settled = responded_at is not None and at < responded_at
        # A maintainer's comment is itself a response, unless it disputes our close.
        is_settled |= words.by_maintainer and not history.closed_by_us
        if at >= since and (may_answer or (not is_settled and _says_something(history, words))):
            found.append(words)
    return found


def _says_something(history: History, words: Comment) -> bool:
    """Returns whether it is more than a "+1". What others write counts only if it is long enough to quote."""
    letters = "".join(filter(str.isalpha, own_text(words.body)))
    is_concerned = words.author == history.issue.author or history.closed_by_us
    return len(letters.encode()) >= (1 if is_concerned else SHORT_QUOTE)


def _later_looks(history: History) -> int:
    """Counts the marks that people's words have led to. One that repeats a failed request is none."""
    spans = pairwise(mark.at for mark in history.marks)
    return sum(any(start < at <= end for at in history.prompted_at) for start, end in spans)


def has_looks_left(history: History) -> bool:
    is_within_bounds = _later_looks(history) < LATER_LOOKS and len(history.all_marks) < MAX_MARKS
    return is_within_bounds and not history.was_removed(history.project.labels.mark)


def may_read(history: History, words: list[Comment]) -> bool:
    """Returns whether these words may cost a model call."""
    by_reporter = any(each.author == history.issue.author for each in words)
    within_bounds = has_looks_left(history) and (
        by_reporter or _later_looks(history) < LATER_LOOKS_FOR_OTHERS
    )
    return bool(words) and history.project.config.second_look and within_bounds


def may_revise(history: History, words: list[Comment], *, named: bool) -> bool:
    """Returns whether the reporter has added to the issue in time for its type and priority to change."""
    until = history.marked_at and history.marked_at + REVISED_WITHIN
    times = [each.created_at for each in words if each.author == history.issue.author]
    return history.project.config.second_look and any(named or (until and at <= until) for at in times)


def answered_labels(history: History, verdict: Verdict | None) -> list[str]:
    """Returns the waiting labels whose request was answered. Unjudged, any words of the reporter's do."""
    if verdict and "answers" not in verdict.follow_up:
        return []
    words = [each for each in new_words(history) if verdict or each.author == history.issue.author]
    return [
        label
        for label, asked_at in waiting_labels(history).items()
        if any(history.is_after(each.created_at, asked_at) for each in words)
    ]


def with_follow_up(text: IssueText, history: History) -> IssueText:
    """Returns the text with the reporter's comments, the new words, and what they may be an answer to."""
    return replace(
        text,
        comments=history.comments(Actor.REPORTER),
        new_words=new_words(history),
        request=_request(history),
        closed_by_us=history.closed_by_us,
        author_role=_author_role(history),
    )


def _author_role(history: History) -> Literal["app", "maintainer"] | None:
    if history.project.is_automation(history.issue.author):
        return "app"
    return "maintainer" if history.is_a_maintainers_own else None


def _request(history: History) -> str:
    """Returns what a waiting label asks for: the comment nearest to it, or else the config's words."""
    for label, asked_at in waiting_labels(history).items():
        asked = [(event.at, shown_text(event.subject)) for event in history.bot_comments]
        asked += [(each.created_at, each.body) for each in history.comments(*PEOPLE) if each.by_maintainer]
        near = [(abs(at - asked_at), text) for at, text in asked if abs(at - asked_at) <= timedelta(days=1)]
        replies = history.project.config.replies.values()
        return min(near)[1] if near else next(reply.say for reply in replies if reply.label == label)
    return ""


def says_more_than(history: History, judged: IssueText) -> bool:
    """Returns whether the issue was edited, or its reporter has commented, since it was judged."""
    return judged.issue != history.issue or len(judged.comments) < len(history.comments(Actor.REPORTER))
