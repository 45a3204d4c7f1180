"""Joins what a long command needs to pay for each answer only once."""

from triage.judge.claude.answer_cache import AnswerCache
from triage.judge.claude.bulk import Bulk, Unfinished, Voice
from triage.model.errors import FixInput
from triage.model.tracker import Tracker
from triage.run.context import Context

POINTS_RESERVE = 50


def bulk_sender(context: Context, voice: Voice, batched: bool) -> Bulk:
    settings = context.settings
    if not settings.cache_dir:
        raise FixInput(
            "Claude's answers may take longer than this job, and would then be paid for and lost. "
            "Set the `cache-dir` input, and keep that folder with actions/cache."
        )
    kept = AnswerCache(settings.cache_dir, settings.repo or "", context.deadline.clock)
    context.cleanup.callback(kept.close)
    return Bulk(settings, context.messages, kept, context.deadline, context.meter, voice, batched)


def stop_if_spent(context: Context, tracker: Tracker) -> None:
    if context.deadline.interrupted:
        raise Unfinished("The run was cancelled.")
    if not context.deadline.left:
        raise Unfinished("The run reached its `time-limit`. If that happens again, raise it, or set `last`.")
    if not tracker.has_points(POINTS_RESERVE):
        raise Unfinished("GitHub's rate limit is nearly used up. It is renewed within an hour.")
