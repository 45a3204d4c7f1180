"""The maintainers' standard replies, and related issues. Nothing is said twice, or over a maintainer."""

from triage.rules.assessment import Assessment
from triage.rules.authorship import PEOPLE, Actor
from triage.rules.comments import BotComment
from triage.rules.decision_input import DecisionInput
from triage.rules.duplicates import Resolution, cites
from triage.rules.history import History

MAX_RELATED = 3


def compose(
    facts: DecisionInput, assessment: Assessment, resolution: Resolution, spam: bool
) -> BotComment | None:
    """All that one look has to say, in one comment."""
    history = facts.history
    quiet = (
        spam
        or resolution.close
        or facts.predates_the_action
        or history.unfinished_comment
        or history.author_is_maintainer
        or history.project.is_automation(history.issue.author)
        or history.comments_by(Actor.MAINTAINER)
    )
    replies = () if quiet else _replies(history, assessment)
    related = () if quiet else _related(history, assessment, resolution.original)
    if resolution.comment and resolution.original:
        return BotComment(resolution.comment, resolution.original, replies, related)
    return BotComment("reply", 0, replies, related) if replies or related else None


def _replies(history: History, assessment: Assessment) -> tuple[str, ...]:
    picked = {name.strip().casefold() for name in assessment.verdict.replies} if assessment.verdict else set()
    picked -= {name for comment in history.bot_comments.values() for name in comment.replies}

    def handled_by_a_person(label: str | None) -> bool:
        return bool(label and (history.set_by("labeled", label) in PEOPLE or history.was_removed(label)))

    replies = history.project.config.replies.items()
    return tuple(name for name, reply in replies if name in picked and not handled_by_a_person(reply.label))


def _related(history: History, assessment: Assessment, original: int | None) -> tuple[int, ...]:
    said_before = any(comment.related for comment in history.bot_comments.values())
    if not (history.project.config.related_issues and assessment.comparison) or said_before:
        return ()
    opinion = assessment.comparison.opinion
    numbers = dict.fromkeys(
        [*([] if opinion.relation == "different" else [opinion.original]), *opinion.related]
    )
    return tuple(n for n in numbers if n != original and not cites(history, n))[:MAX_RELATED]


def labels_of(history: History, comment: BotComment | None) -> list[str]:
    """Of the replies in this comment, or in one that a killed run made."""
    said = comment or history.unfinished_comment
    answered = (
        not comment and said and history.comments_by(Actor.REPORTER, after=list(history.bot_comments)[-1])
    )
    replies = (history.project.config.replies.get(name) for name in (said.replies if said else ()))
    return [reply.label for reply in replies if reply and reply.label and not (reply.waits and answered)]
