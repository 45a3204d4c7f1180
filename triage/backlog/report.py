"""What `backlog` and `apply` say when they are done."""

from collections import defaultdict
from dataclasses import replace

from triage.backlog.plan import BacklogPlan
from triage.backlog.plan_writer import sections
from triage.model.repository import Repository
from triage.run.outcome import Outcome, Record
from triage.run.report import notices, spending
from triage.text.document import Block, Code, Heading, Paragraph, Span, Table, issue_link, joined, with_code
from triage.text.escaping import plural


def cost_notice(calls: int, kept: int, cost: float | None, batched: bool) -> str:
    how = "in batches at half price, which usually take under an hour" if batched else "one call at a time"
    price = "an unknown amount: no price is on file for the model" if cost is None else f"about ${cost:.2f}"
    reused = f" {plural(kept, 'answer')} from an earlier run will be used again." if kept else ""
    return f"Asking Claude about {plural(calls, 'issue')}, {how}, will cost {price}.{reused}"


def backlog_report(outcome: Outcome, repository: Repository, proposal: BacklogPlan | None) -> list[Block]:
    blocks: list[Block] = [Heading(f"{repository.name}: {'backlog plan' if proposal else 'no plan yet'}", 2)]
    if proposal:
        rows = [
            (heading, f"{len(offers):,}", f"{sum(map(proposal.is_ticked, offers)):,}")
            for heading, offers in sections(proposal).items()
        ]
        blocks.append(Table(("Section", "Lines", "Ticked"), rows))
    return [*blocks, *notices(outcome, repository), Paragraph(spending(outcome.usage))]


def apply_report(outcome: Outcome, repository: Repository, done_before: int) -> list[Block]:
    changed = f"{plural(len(outcome.records), 'issue')} {'would be ' if outcome.dry_run else ''}changed"
    blocks: list[Block] = [Heading(f"{repository.name}: {changed}", 2)]
    if outcome.records:
        rows = [([issue_link(repository, r.number, r.title)], _done(r, repository)) for r in outcome.records]
        blocks.append(Table(("Issue", "Change"), rows))
    if done_before:
        blocks.append(Paragraph(f"Already as the plan has it: {plural(done_before, 'issue')}."))
    skipped: defaultdict[str, list[Span]] = defaultdict(list)
    for number, why in outcome.skipped.items():
        skipped[why].append(issue_link(repository, number))
    for why, links in skipped.items():
        blocks.append(Paragraph(["Skipped, since ", *with_code(why), ": ", *joined(links, ", ")]))
    return blocks + notices(replace(outcome, skipped={}), repository)


def _done(record: Record, repository: Repository) -> list[Span]:
    parts: list[list[Span]] = []
    if record.duplicate_of:
        parts.append(["closed in favour of ", issue_link(repository, record.duplicate_of)])
    for verb, names in (
        ("labelled ", record.labels_added),
        ("removed ", record.labels_removed),
        ("set ", [*filter(None, (record.native_type, record.native_priority))]),
        ("assigned to ", [record.assignee] if record.assignee else []),
    ):
        parts += [[verb, *joined([*map(Code, names)], ", ")]] if names else []
    parts += [with_code(record.reasons[key]) for key in ("skipped", "ignored") if key in record.reasons]
    return [span for part in parts for span in ("; ", *part)][1:]
