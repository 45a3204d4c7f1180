"""Lays out what Claude reads. Users' text keeps its structure, is cut to size, and cannot make a tag."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from triage.judge.base import Case
from triage.model.issues import Comment, Issue
from triage.model.verdicts import IssueText, PriorityHabit, Similar
from triage.project.project import Project
from triage.text.cleaning import visible
from triage.text.markdown import for_the_model

# In bytes of UTF-8.
FIRST_MESSAGE = 16_000  # the last similar issues give way to this cap
TITLE = 300
BODY = 4500
ADDITIONS = 3000  # the reporter's comments, together
NEW_WORDS = 2500  # those that no triage has read, together
EXCERPT = 220
EXAMPLE = 90  # the title of an issue that shows a priority's use
SHORT = 150  # a similar issue's title, or a path
NEW_REPORT, SUSPECT, THREAD_COMMENT = 4000, 2000, 350  # in the second call

LABELLED = 10  # similar issues whose labels are shown
THREAD_ENDS = 3  # comments from each end of a suspect's thread
MERGED = 5


@cache
def _instructions(name: str) -> str:
    return (Path(__file__).parent / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


def _listed(heading: str, entries: Mapping[str, str]) -> str:
    lines = [f"- {name}: {' '.join(text.split())}".removesuffix(": ") for name, text in entries.items()]
    return "\n".join([heading, *lines]) if lines else ""


def _rules(parts: list[str], project: Project) -> str:
    if guidance := project.config.guidance:
        parts.append(f"The maintainers add:\n{guidance}")
    return "\n\n".join(filter(None, parts))


def triage_rules(project: Project, case: Case | None = None) -> str:
    """Returns the first call's instructions. They are the same for most issues, so they can be cached.

    Those for priorities and for follow-ups come only with a case that has some.
    """
    parts = [_instructions("triage")]
    if case and case.evidence.priorities:
        parts.append(_instructions("priorities"))
    if case and case.text.new_words:
        parts.append(_instructions("follow_up"))
    labels = _listed("The project's labels:", project.labels.extra)
    replies = {name: reply.when for name, reply in project.config.replies.items()}
    return _rules([*parts, labels, _listed("The project's replies:", replies)], project)


def duplicate_rules(project: Project) -> str:
    return _rules([_instructions("duplicate")], project)


def _escaped(text: str, limit: int) -> str:
    return text.replace("<", "&lt;").encode(errors="replace")[:limit].decode(errors="ignore")


def _line(text: str, limit: int) -> str:
    return _escaped(" ".join(visible(text).split()), limit)


def _text(markdown: str, limit: int, boilerplate: frozenset[str] = frozenset()) -> str:
    shown = for_the_model(markdown, limit, lambda line: line.strip() in boilerplate)
    return _escaped(shown, limit * 5 // 4)  # room for the escapes


def _title_and_body(text: IssueText, limit: int) -> str:
    title, body = _line(text.issue.title, TITLE), _text(text.issue.body, limit, text.boilerplate)
    return f"<title>{title}</title>\n{body}"


def _reporters_comments(text: IssueText) -> list[str]:
    latest = text.comments[-5:]
    return [f"<comment>{_text(comment.body, ADDITIONS // len(latest))}</comment>" for comment in latest]


def _follow_up(text: IssueText) -> list[str]:
    """Returns the words that no triage has read, after what they may be an answer to."""
    if not text.new_words:
        return []
    lines = ['<follow-up to="close">' if text.closed_by_us else "<follow-up>"]
    if text.request:
        lines.append(f"<request>{_text(text.request, THREAD_COMMENT)}</request>")
    for words in text.new_words:
        role = "reporter" if words.author == text.issue.author else "other"
        lines.append(f'<words by="{role}">{_text(words.body, NEW_WORDS // len(text.new_words))}</words>')
    return [*lines, "</follow-up>"]


def _state(issue: Issue) -> str:
    if issue.is_open:
        return "open"
    return "fixed" if issue.fixed else "closed"


def _labels(issue: Issue) -> str:
    return 'labels="' + _line(", ".join(issue.labels), 80).replace('"', "'") + '"'


def _similar(similar: Similar, rank: int, excerpts: Sequence[IssueText]) -> str:
    other = similar.issue
    facts = [f'number="{other.number}"', f'state="{_state(other)}"']
    if rank < LABELLED:
        facts.append(_labels(other))
    if similar.duplicates:
        facts.append(f'duplicates="{similar.duplicates}"')
    words = _line(other.title, SHORT)
    if rank < len(excerpts):
        excerpt = _text(excerpts[rank].issue.body, EXCERPT, excerpts[rank].boilerplate)
        words += " | " + " ".join(excerpt.split())
    return f"<i {' '.join(facts)}>{words}</i>"


def _priorities(habits: Sequence[PriorityHabit]) -> list[str]:
    lines = []
    for habit in habits:
        titles = " | ".join(_line(issue.title, EXAMPLE) for issue in habit.examples)
        labels = _line(", ".join(habit.labels), SHORT).replace('"', "'")
        lines.append(f'<level name="{habit.level}" with="{labels}">{titles}</level>')
    return ["<priorities>", *lines, "</priorities>"] if lines else []


def triage_message(case: Case) -> str:
    """Returns the first call's message: the issue, the similar issues and the likely files."""
    start = [
        f'<issue by="{case.text.author_role}">' if case.text.author_role else "<issue>",
        _title_and_body(case.text, BODY),
        *_reporters_comments(case.text),
        "</issue>",
        *_follow_up(case.text),
        "<similar>",
    ]
    similar = [_similar(each, rank, case.excerpts) for rank, each in enumerate(case.evidence.similar)]
    end = ["</similar>", *_priorities(case.evidence.priorities), "<files>"]
    for place, file in enumerate(case.evidence.files, 1):
        end.append(f'<f id="{place}">{_line(file.path, SHORT)} ({_line(file.why, 60)})</f>')
    end.append("</files>")
    while similar and len("\n".join(start + similar + end).encode()) > FIRST_MESSAGE:
        similar.pop()
    return "\n".join(start + similar + end)


def _thread(comments: Sequence[Comment], reporter: str) -> list[str]:
    """Returns the first and last comments on a suspect, each with its writer's role."""
    lines = []
    for comment in dict.fromkeys([*comments[:THREAD_ENDS], *comments[-THREAD_ENDS:]]):
        role = "reporter" if comment.author == reporter else "user"
        if comment.by_maintainer:
            role = "maintainer"
        lines.append(f'<comment by="{role}">{_text(comment.body, THREAD_COMMENT)}</comment>')
    return lines


def duplicate_message(new: IssueText, suspects: Sequence[IssueText]) -> str:
    """Returns the second call's message: each suspect with its thread, and then the new issue."""
    lines = []
    for suspect in suspects:
        other = suspect.issue
        facts = f'number="{other.number}" state="{_state(other)}" opened="{other.created_at:%Y-%m-%d}"'
        if other.closed_at:
            facts += f' closed="{other.closed_at:%Y-%m-%d}"'
        if suspect.waits_for_reporter:
            facts += ' waits="for its reporter"'
        lines += [f"<original {facts} {_labels(other)}>", _title_and_body(suspect, SUSPECT)]
        lines += _thread(suspect.comments, other.author)
        lines += [f"<merged>{_line(title, SHORT)}</merged>" for title in suspect.merged[-MERGED:]]
        lines += [f"<reopened>{_line(title, SHORT)}</reopened>" for title in suspect.reopened[-MERGED:]]
        lines.append("</original>")
    lines += [f'<new opened="{new.issue.created_at:%Y-%m-%d}">', _title_and_body(new, NEW_REPORT)]
    lines += [*_reporters_comments(new), "</new>"]
    return "\n".join(lines)
