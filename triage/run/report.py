"""The report of a run: each decision, why it was made, and what the run cost."""

from collections.abc import Sequence
from urllib.parse import quote

from triage.model.repository import Repository
from triage.model.usage import Usage
from triage.rules.attention import REASON_OF_ALERT
from triage.rules.limits import LOOKS_AN_OUTSIDER
from triage.run.outcome import Outcome, Record
from triage.text.document import (
    Block,
    Details,
    Heading,
    Line,
    Link,
    Paragraph,
    Span,
    Table,
    issue_link,
    joined,
    with_code,
)
from triage.text.escaping import plural

SHOWN = 3  # similar issues and files, an issue
MAX_LINKS = 30
_POINTERS: dict[str | None, str] = {
    "regression": "possible regression of ",
    "discussed": "discussed earlier in ",
    "fixed": "fixed, perhaps not yet released, by ",
    "released": "fixed, in the latest release, by ",
    "covered": "may be covered by ",
}
FIRST_RUN = (
    "This is the first run here, and it leaves older issues alone. To triage them, make a plan with the "
    "`backlog` command. A run with `since: 30d` takes only recent ones that no maintainer has touched."
)
AS_IF_LIVE = (
    "The action is not live here yet, so this dry run takes issues as if it had gone live on "
    "{start:%Y-%m-%d}. Once it is live, issues from before yesterday are left as your backlog."
)
HELD_BACK = (
    "The daily limits hold back {issues}, for later catch-up runs. The model reads at most "
    f"{LOOKS_AN_OUTSIDER} issues or updates a day from one outsider, and `max-issues-a-day` in all."
)
MARK_WAS_DELETED = (
    "The label `{label}` was deleted, and is made again. Triage goes on from {start:%Y-%m-%d}. "
    "If a workflow syncs your labels, add this one to its list."
)


def run_report(outcome: Outcome, repository: Repository, unsent: Sequence[Block] = ()) -> list[Block]:
    records = outcome.records
    done = f"{plural(len(records), 'issue')} triaged" if records or outcome.failed else "nothing to triage"
    blocks: list[Block] = [Heading(f"{repository.name}: {done}", level=2)]
    if outcome.dry_run and records:
        blocks.append(Paragraph("Dry run: nothing was written. This is what a real run would do."))
    blocks += notices(outcome, repository)
    if records:
        rows = [_row(record, repository) for record in records]
        blocks.append(Table(("Issue", "Type", "Priority", "Sure", "Result"), rows))
    blocks += _footer(outcome)
    return [*blocks, *unsent] + [_details(record, repository) for record in records]


def notices(outcome: Outcome, repository: Repository) -> list[Block]:
    """Returns the errors, warnings and advice, and the issues that failed, are left or were skipped."""
    blocks: list[Block] = [Paragraph(with_code(error), "error") for error in outcome.errors]
    by_fault: dict[str, list[int]] = {}
    for number, fault in outcome.failures.items():
        by_fault.setdefault(fault, []).append(number)
    for fault, numbers in by_fault.items():
        blocks.append(Paragraph([*_links(numbers, repository), " failed: ", *with_code(fault)], "error"))
    blocks += [Paragraph(with_code(warning), "warning") for warning in outcome.warnings]
    if outcome.left:
        lead = "Left: " if outcome.beyond_sweeps else "Left for the next catch-up run: "
        blocks.append(Paragraph([lead, *_links(outcome.left, repository)]))
    blocks += [Paragraph(with_code(advice)) for advice in outcome.advice]
    for number, reason in outcome.skipped.items():
        blocks.append(Paragraph([issue_link(repository, number), " was skipped: ", *with_code(reason), "."]))
    return blocks


def _footer(outcome: Outcome) -> list[Block]:
    facts = [spending(outcome.usage)] if outcome.records or outcome.usage.calls else []
    if outcome.searched:
        searched, total = outcome.searched
        reach = plural(total, "issue") if searched == total else f"{searched:,} of {total:,} issues"
        if not outcome.records:
            facts.append(f"The cache holds {reach}.")
        elif searched == total:
            facts.append(f"Searched {reach} for duplicates.")
        else:
            facts.append(
                f"Searched {reach} for duplicates, plus GitHub's own search. "
                f"A cache (the cache-dir input) would add the other {total - searched:,}, "
                "which on a large tracker hold about half of the originals."
            )
    return [Paragraph(" ".join(facts))] if facts else []


def spending(usage: Usage) -> str:
    if not usage.calls:
        return "No model calls."
    read = usage.input_tokens + usage.cache_write_tokens + usage.cache_read_tokens
    price = (
        "price unknown for this model" if usage.cost is None else f"about ${usage.cost:.3f} at list prices"
    )
    return (
        f"{plural(usage.calls, 'model call')}: {read:,} tokens in ({usage.cache_read_tokens:,} cached), "
        f"{usage.output_tokens:,} out, {price}."
    )


def _links(numbers: Sequence[int], repository: Repository) -> list[Span]:
    links = joined([issue_link(repository, number) for number in numbers[:MAX_LINKS]], ", ")
    if len(numbers) > MAX_LINKS:
        links.append(f" and {len(numbers) - MAX_LINKS:,} more")
    return links


def in_one_line(parts: Sequence[Sequence[Span]]) -> list[Span]:
    """Joins the parts with semicolons."""
    return [span for part in parts if part for span in ("; ", *part)][1:]


def _result(record: Record, repository: Repository) -> list[Span]:
    """Returns what became of an issue, for its row in the table."""
    if record.objection:
        return ["someone objects to its close; needs a maintainer"]
    parts: list[list[Span]] = []
    if record.reopened:
        parts.append(["reopened"])
    elif record.look > 1 and record.confidence is not None:
        parts.append(["read again"])
    if record.alert and record.alert != "p0":  # which the priority's column shows
        parts.append([REASON_OF_ALERT[record.alert].value])
    if record.duplicate_of:
        verb = (
            "closed as a duplicate of " if record.closed else _POINTERS.get(record.comment, "may duplicate ")
        )
        parts.append([verb, issue_link(repository, record.duplicate_of)])
    if record.assignee:
        parts.append([f"assigned to {record.assignee}"])
    if record.needs_person:
        suggestion = f" (perhaps {record.suggested_owner})" if record.suggested_owner else ""
        parts.append([f"needs a maintainer{suggestion}"])
    if record.replies:
        parts.append([f"replied: {', '.join(record.replies)}"])
    return in_one_line(parts) or ["–"]


def _with_the_models_answer(stands: str | None, judged: str | None) -> str:
    return (stands or "–") + (f" (model: {judged})" if judged and judged != stands else "")


def _row(record: Record, repository: Repository) -> list[Line]:
    return [
        [issue_link(repository, record.number, record.title)],
        _with_the_models_answer(record.type or record.native_type, record.judged_type),
        _with_the_models_answer(record.priority, record.judged_priority),
        "–" if record.confidence is None else f"{record.confidence:.0%}",
        _result(record, repository),
    ]


def _details(record: Record, repository: Repository) -> Details:
    """Returns the folded entry that explains one decision."""

    def sentences(*keys: str) -> list[Line]:
        """The model's words are never markup, unlike the action's own."""
        given = [(key, record.reasons[key]) for key in keys if record.reasons.get(key)]
        return [text if key in ("verdict", "duplicate", "alert") else with_code(text) for key, text in given]

    duplicate: list[Line] = []
    if record.suspect:
        sure = f"{record.duplicate_confidence:.0%} sure" if record.duplicate_confidence else record.relation
        duplicate = [
            ["Compared with ", issue_link(repository, record.suspect), f" ({sure})"],
            *sentences("duplicate"),
        ]
    if record.kept_open_by:
        duplicate.append(f"Stays open: {'; '.join(record.kept_open_by)}.")
    similar: list[Line] = [
        [
            issue_link(repository, each.issue.number, each.issue.title),
            "" if each.issue.is_open else " (closed)",
        ]
        for each in record.evidence.similar[:SHOWN]
    ]
    files: list[Line] = [
        [
            Link(file.path, repository.url and f"{repository.url}/blob/HEAD/{quote(file.path)}"),
            f" ({'chosen; ' if file.path == record.file else ''}{file.why})",
        ]
        for rank, file in enumerate(record.evidence.files)
        if rank < SHOWN or file.path == record.file
    ]
    changes = in_one_line([write.describe(repository) for write in record.writes])
    facts: list[tuple[str, list[Line]]] = [
        (
            "Why",
            sentences(
                *(key for key in record.reasons if key not in ("owner", "ignored", "duplicate", "alert"))
            ),
        ),
        ("Quote behind the alert", sentences("alert")),
        ("Changes", [changes] if changes else []),
        ("Owner", sentences("owner")),
        ("Problem", sentences("ignored")),
        ("Comment", [line for line in (record.comment_text or "").split("\n") if line]),
        ("Duplicate", duplicate),
        ("Similar", similar),
        ("Files", files),
    ]
    return Details(f"#{record.number} {record.title}", [(name, lines) for name, lines in facts if lines])
