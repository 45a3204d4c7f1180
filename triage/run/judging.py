"""Sets up the gatherer and the judge for a command, and tells the user what a long one will cost."""

from collections.abc import Sequence

from triage.judge.base import Judge
from triage.judge.claude import prices
from triage.judge.claude.answer_cache import AnswerCache
from triage.judge.claude.caching_judge import CachingJudge
from triage.judge.claude.judge import ClaudeJudge
from triage.judge.local.judge import LocalJudge
from triage.model.tracker import Tracker
from triage.model.verdicts import IssueText
from triage.project.project import Project
from triage.rules.authorship import Actor
from triage.rules.history import History
from triage.run.context import Context
from triage.run.gather import Gatherer
from triage.run.index_loader import IndexLoader
from triage.text.escaping import plural


def gatherer_for(context: Context, tracker: Tracker, project: Project, loader: IndexLoader) -> Gatherer:
    return Gatherer(
        tracker=tracker,
        project=project,
        loader=loader,
        embedder=context.embedder,
        files=context.files,
        for_local_judge=context.local,
    )


def judge_for(context: Context, project: Project, issues: int) -> Judge:
    """Returns the judge that the settings name, for so many issues."""
    if context.local:
        return LocalJudge(context.embedder)
    if issues:
        context.messages.warm_up()
    return ClaudeJudge(context.messages, project, context.warn, cache_prompt=issues > 1)


def judge_for_long_command(context: Context, project: Project, due: Sequence[History], purpose: str) -> Judge:
    """Shows the cost, and returns a judge that keeps its answers for a later run with the same `purpose`."""
    settings, judge = context.settings, judge_for(context, project, len(due))
    if not isinstance(judge, ClaudeJudge):
        return judge
    kept = 0
    if settings.cache_dir:
        answers = AnswerCache(settings.cache_dir, settings.repo or "", context.deadline.clock)
        context.cleanup.callback(answers.release)
        judge = caching = CachingJudge(judge, answers, purpose)
        texts = (IssueText(each.issue, comments=each.comments(Actor.REPORTER)) for each in due)
        kept = sum(map(caching.has_verdict, texts))
    if to_ask := len(due) - kept:
        cost = prices.estimate(settings.model, settings.duplicate_model, to_ask)
        price = (
            "an unknown amount: no price is on file for the model" if cost is None else f"about ${cost:.2f}"
        )
        reused = f" {plural(kept, 'answer')} from an earlier run will be used again." if kept else ""
        context.console.confirm_cost(
            f"Asking {settings.model} about {plural(to_ask, 'issue')} will cost {price}.{reused}"
        )
    return judge
