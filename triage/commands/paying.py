"""Joins what a long command needs to pay for each answer only once."""

from triage.commands.wiring import Wiring
from triage.core.errors import FixInput
from triage.judges.claude.bulk import Bulk, Unfinished, Voice
from triage.judges.claude.kept import Kept
from triage.tracker.base import Tracker

POINTS_RESERVE = 50


def bulk_sender(wiring: Wiring, voice: Voice, batched: bool) -> Bulk:
    settings = wiring.settings
    if not settings.cache_dir:
        raise FixInput(
            "Claude's answers may take longer than this job, and would then be paid for and lost. "
            "Set the `cache-dir` input, and keep that folder with actions/cache."
        )
    kept = Kept(settings.cache_dir, settings.repo or "", wiring.deadline.clock)
    wiring.cleanup.callback(kept.close)
    return Bulk(settings, wiring.messages, kept, wiring.deadline, wiring.meter, voice, batched)


def stop_if_spent(wiring: Wiring, tracker: Tracker) -> None:
    if wiring.deadline.interrupted:
        raise Unfinished("The run was cancelled.")
    if not wiring.deadline.left:
        raise Unfinished("The run reached its `time-limit`. If that happens again, raise it, or set `last`.")
    if not tracker.has_points(POINTS_RESERVE):
        raise Unfinished("GitHub's rate limit is nearly used up. It is renewed within an hour.")
