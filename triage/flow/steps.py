"""The flow for each issue: gather evidence, judge, refresh, decide, apply.

Several issues are with the model at once. All else happens on one thread, and writes go oldest first.
"""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING

from triage.core.clock import Deadline
from triage.core.errors import AskPerson, FixInput, ReadAgain, RetryLater, SkipIssue, StopRun
from triage.core.history import History, Rules
from triage.core.models import Outcome, Plan, Record
from triage.core.progress import Advance
from triage.flow.recent import RecentCloses
from triage.judges.base import Case, Judge
from triage.policy.decide import Findings, decide
from triage.policy.due import needs_verdict, why_not_due
from triage.policy.duplicates import Comparison
from triage.policy.owner import find_candidates
from triage.tracker.base import Tracker

if TYPE_CHECKING:
    from triage.flow.gather import Gatherer

AHEAD = 6  # issues being judged while one is written
LAST_POINTS = 25  # of the rate limit: enough to finish the issue in hand and to report
REREADS = 3


@dataclass
class Pipeline:
    tracker: Tracker
    rules: Rules
    gatherer: Gatherer
    judge: Judge
    closes: RecentCloses
    start: datetime
    deadline: Deadline
    outcome: Outcome
    apply: Callable[[int, Plan], bool] | None = None  # None in a dry run
    named: bool = False  # issues that were asked for by number get a verdict even if they need none
    _dry_load: dict[str, int] = field(default_factory=dict)

    def run(self, due: Sequence[History], advance: Advance) -> None:
        asyncio.run(self._run(deque(due), advance))

    async def _run(self, waiting: deque[History], advance: Advance) -> None:
        total = len(waiting)
        started: deque[tuple[History, Findings, asyncio.Task[None]]] = deque()
        while (waiting or started) and not (reason := self._why_stop()):
            while waiting and len(started) < AHEAD:
                history, findings = waiting.popleft(), Findings()
                started.append((history, findings, asyncio.create_task(self._study(history, findings))))
            await asyncio.sleep(0)  # lets answers that have come in start their second calls
            history, findings, study = started.popleft()
            number = history.issue.number
            try:
                await study
                self.outcome.records.append(await self._settle(history, findings))
            except SkipIssue as skip:
                self.outcome.skipped[number] = str(skip)
            except RetryLater as fault:
                self.outcome.failures[number] = str(fault)
            except (StopRun, FixInput) as stop:
                self.outcome.errors.append(str(stop))
                self.outcome.bad_input = isinstance(stop, FixInput)
                self.outcome.left.append(number)
                break
            except Exception as fault:  # one bad issue must not stop the rest
                self.outcome.failures[number] = f"Unexpected {type(fault).__name__}: {fault!s:.200}"
            finally:
                self.outcome.usage.add(findings.usage)
            advance(total - len(waiting) - len(started), total)
        for _, findings, study in started:
            study.cancel()
            self.outcome.usage.add(findings.usage)
        await asyncio.gather(*(study for _, _, study in started), return_exceptions=True)
        left = [history.issue.number for history in (*(item[0] for item in started), *waiting)]
        self.outcome.left = sorted(self.outcome.left + left)
        if left and reason:
            (self.outcome.errors if self.deadline.interrupted else self.outcome.warnings).append(reason)

    def _why_stop(self) -> str | None:
        if self.deadline.interrupted:
            return "The run was cancelled."
        if not self.deadline.left:
            return "The run reached its `time-limit`."
        return None if self.tracker.has_points(LAST_POINTS) else "GitHub's rate limit is nearly used up."

    async def _study(self, history: History, findings: Findings) -> None:
        config = self.rules.config
        if history.closed_by_us and not history.appealed:
            return  # only its mark is missing
        try:
            if not (self.named or needs_verdict(history)):
                return
            case = self.gatherer.gather(history.issue, without=self.closes.in_this_run)
            findings.evidence = case.evidence
            findings.verdict = verdict = await self.judge.judge(case, findings.usage)
            if config.assignment:
                codeowners, members = self.gatherer.codeowners, self.tracker.team_members
                findings.candidates = find_candidates(verdict.file, codeowners, config, members)
            if verdict.suspect and verdict.type != "spam" and config.duplicates != "off" and not history.note:
                findings.comparison = await self._compare(case, verdict.suspect, findings)
        except AskPerson as refusal:
            findings.refusal = str(refusal)
        except (RetryLater, StopRun) as fault:
            if not history.appealed:
                raise
            self.outcome.failures[history.issue.number] = f"It is reopened, but has no owner. {fault}"

    async def _compare(self, case: Case, suspect: int, findings: Findings) -> Comparison | None:
        """The second opinion reads the original from the tracker, never from the cache."""
        original = self.tracker.refresh(case.issue, suspect, ()).original
        if original is None:
            self.gatherer.archive.forget(suspect)
            return None
        words = case.index.own_words(case.issue), case.index.own_words(original.issue)
        opinion = await self.judge.compare(case, original.issue, findings.usage)
        return Comparison(opinion, case.issue, original.issue, *words)

    async def _settle(self, history: History, findings: Findings) -> Record:
        if findings.verdict and findings.verdict.suspect in self.closes.in_this_run:
            # Its twin was closed while it was being judged. Look again, to find the twin's original.
            findings.verdict = findings.comparison = None
            await self._study(history, findings)
        for _ in range(REREADS - 1):
            with suppress(ReadAgain):
                return self._decide_and_apply(history, findings)
        return self._decide_and_apply(history, findings)

    def _decide_and_apply(self, stale: History, findings: Findings) -> Record:
        issue, compared = stale.issue, findings.comparison
        original = compared.original.number if compared else stale.note.original if stale.note else None
        fresh = self.tracker.refresh(
            issue, original, findings.candidates.logins if findings.candidates else ()
        )
        if fresh.snapshot is None:
            raise SkipIssue("it was deleted or transferred")
        history = History(fresh.snapshot, self.rules)
        if not self.named and not stale.closed_by_us and (reason := why_not_due(history, self.start)):
            raise SkipIssue(reason)
        now = self.tracker.now(issue)
        load = {login: held + self._dry_load.get(login, 0) for login, held in fresh.load.items()}
        other = History(fresh.original, self.rules) if fresh.original else None
        plan, record = decide(history, other, findings, load, self.start, lambda: self.closes.count(now))
        if self.apply is None:
            if plan.assignee:
                self._dry_load[plan.assignee] = self._dry_load.get(plan.assignee, 0) + 1
        elif not self.apply(issue.number, plan) and plan.assignee:
            reason = (
                f"GitHub ignored the assignment of {plan.assignee}. Check their access to the repository."
            )
            labels = [*plan.if_not_assigned, *record.labels_added]
            record = replace(
                record,
                assignee=None,
                needs_person=True,
                labels_added=labels,
                reasons=record.reasons | {"owner": reason},
            )
        if plan.close_as_duplicate_of:
            self.closes.add(issue.number, now)
        return record
