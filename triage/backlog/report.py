"""What `backlog` and `apply` say when they are done."""

from collections import defaultdict
from dataclasses import replace

from triage.backlog.plan import BacklogPlan
from triage.backlog.plan_writer import sections
from triage.model.repository import Repository
from triage.run.outcome import Outcome, Record
from triage.run.report import in_one_line, notices, spending
from triage.text.document import Block, Heading, Paragraph, Span, Table, issue_link, joined, with_code
from triage.text.escaping import plural


def backlog_report(outcome: Outcome, repository: Repository, plan: BacklogPlan | None) -> list[Block]:
    blocks: list[Block] = [Heading(f"{repository.name}: {'backlog plan' if plan else 'no plan yet'}", 2)]
    if plan:
        rows = [
            (heading, f"{len(lines):,}", f"{sum(map(plan.is_ticked, lines)):,}")
            for heading, lines in sections(plan).items()
        ]
        blocks.append(Table(("Section", "Lines", "Ticked"), rows))
    return [*blocks, *notices(outcome, repository), Paragraph(spending(outcome.usage))]


def apply_report(outcome: Outcome, repository: Repository, done_before: int) -> list[Block]:
    changed = f"{plural(len(outcome.records), 'issue')} {'would be ' if outcome.dry_run else ''}changed"
    blocks: list[Block] = [Heading(f"{repository.name}: {changed}", 2)]
    if outcome.records:
        rows = [
            ([issue_link(repository, r.number, r.title)], _changes(r, repository)) for r in outcome.records
        ]
        blocks.append(Table(("Issue", "Change"), rows))
    if done_before:
        blocks.append(Paragraph(f"Already as the plan has it: {plural(done_before, 'issue')}."))
    skipped: defaultdict[str, list[Span]] = defaultdict(list)
    for number, why in outcome.skipped.items():
        skipped[why].append(issue_link(repository, number))
    for why, links in skipped.items():
        blocks.append(Paragraph(["Skipped, since ", *with_code(why), ": ", *joined(links, ", ")]))
    return blocks + notices(replace(outcome, skipped={}), repository)


def _changes(record: Record, repository: Repository) -> list[Span]:
    notes = [with_code(record.reasons[key]) for key in ("skipped", "ignored") if key in record.reasons]
    return in_one_line([write.describe(repository) for write in record.writes] + notes)
