"""Composes the one comment: a pointer to another issue, standard replies, and related issues.

Nothing is said twice, or after a maintainer has spoken.
"""

from triage.rules.assessment import Assessment
from triage.rules.authorship import PEOPLE, Actor
from triage.rules.closing import cites
from triage.rules.comments import BotComment
from triage.rules.decision_input import DecisionInput
from triage.rules.duplicates import Resolution
from triage.rules.history import History

MAX_RELATED = 3


def compose(
    facts: DecisionInput, assessment: Assessment, resolution: Resolution, *, is_spam: bool
) -> BotComment | None:
    """Returns all that this triage has to say, or None."""
    history = facts.history
    only_points = (
        is_spam
        or resolution.close
        or resolution.note == "deferred"
        or history.awaits_its_close
        or facts.predates_the_action
        or history.unfinished_comment
        or history.author_is_maintainer
        or history.project.is_automation(history.issue.author)
        or history.comments_by(Actor.MAINTAINER)
    )
    replies = () if only_points else _replies(history, assessment)
    related = () if only_points else _related(history, assessment, resolution.original)
    if resolution.comment and resolution.original:
        return BotComment(resolution.comment, resolution.original, replies, related, resolution.note)
    return BotComment("reply", replies=replies, related=related) if replies or related else None


def _replies(history: History, assessment: Assessment) -> tuple[str, ...]:
    """Returns the replies that the verdict picked, less those made before or handled by a person."""
    if not assessment.verdict:
        return ()
    picked = {name.strip().casefold() for name in assessment.verdict.replies}
    picked -= {name for comment in history.bot_comments.values() for name in comment.replies}

    def handled_by_a_person(label: str | None) -> bool:
        return bool(label and (history.set_by("labeled", label) in PEOPLE or history.was_removed(label)))

    replies = history.project.config.replies.items()
    return tuple(name for name, reply in replies if name in picked and not handled_by_a_person(reply.label))


def _related(history: History, assessment: Assessment, original: int | None) -> tuple[int, ...]:
    """Returns the issues worth reading beside this one, less those that the reporter knows of."""
    said_before = any(comment.related for comment in history.bot_comments.values())
    if not (history.project.config.related_issues and assessment.comparison) or said_before:
        return ()
    opinion = assessment.comparison.opinion
    numbers = list(opinion.related)
    if opinion.relation != "different":
        numbers.insert(0, opinion.original)
    unknown = [
        number for number in dict.fromkeys(numbers) if number != original and not cites(history, number)
    ]
    return tuple(unknown[:MAX_RELATED])


def labels_of(history: History, comment: BotComment | None) -> list[str]:
    """Returns the labels that go with the replies in this comment, or in one that a killed run made."""
    is_answered = False
    if not comment and (comment := history.unfinished_comment):
        is_answered = bool(history.comments_by(Actor.REPORTER, after=list(history.bot_comments)[-1]))
    replies = [history.project.config.replies.get(name) for name in comment.replies] if comment else []
    return [reply.label for reply in replies if reply and reply.label and not (reply.waits and is_answered)]
