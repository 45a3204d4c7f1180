"""Lays out what Claude reads. Users' text keeps its structure, is cut to size, and cannot make a tag."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from triage.judge.base import Case
from triage.model.issues import Comment, Issue
from triage.model.verdicts import IssueText, Similar
from triage.project.project import Project
from triage.text.cleaning import visible
from triage.text.markdown import for_the_model

# In bytes of UTF-8.
FIRST_MESSAGE = 16_000  # the last similar issues give way to this cap
TITLE = 300
BODY = 4500
ADDITIONS = 3000  # the reporter's comments, together
EXCERPT = 220
SHORT = 150  # a similar issue's title, or a path
NEW_REPORT, SUSPECT, THREAD_COMMENT = 4000, 2000, 350  # in the second call

LABELLED = 10  # similar issues whose labels are shown
THREAD_ENDS = 3  # comments from each end of a suspect's thread
MERGED = 5


@cache
def _instructions(name: str) -> str:
    return (Path(__file__).parent / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


def _listed(heading: str, entries: Mapping[str, str]) -> list[str]:
    lines = [f"- {name}: {' '.join(text.split())}".removesuffix(": ") for name, text in entries.items()]
    return ["\n".join([heading, *lines])] if lines else []


def _with_guidance(parts: list[str], project: Project) -> str:
    guidance = project.config.guidance
    return "\n\n".join(parts + ([f"The maintainers add:\n{guidance}"] if guidance else []))


def triage_rules(project: Project) -> str:
    """The same for every issue, so that it can be cached."""
    replies = {name: reply.when for name, reply in project.config.replies.items()}
    lists = _listed("The project's labels:", project.labels.extra) + _listed(
        "The project's replies:", replies
    )
    return _with_guidance([_instructions("triage"), *lists], project)


def duplicate_rules(project: Project) -> str:
    return _with_guidance([_instructions("duplicate")], project)


def _escaped(text: str, limit: int) -> str:
    return text.replace("<", "&lt;").encode(errors="replace")[:limit].decode(errors="ignore")


def _line(text: str, limit: int) -> str:
    return _escaped(" ".join(visible(text).split()), limit)


def _text(markdown: str, limit: int, boilerplate: frozenset[str] = frozenset()) -> str:
    shown = for_the_model(markdown, limit, lambda line: line.strip() in boilerplate)
    return _escaped(shown, limit * 5 // 4)  # room for the escapes


def _body(report: IssueText, limit: int) -> str:
    title, body = _line(report.issue.title, TITLE), _text(report.issue.body, limit, report.boilerplate)
    return f"<title>{title}</title>\n{body}"


def _additions(report: IssueText) -> list[str]:
    latest = report.comments[-5:]
    return [f"<comment>{_text(comment.body, ADDITIONS // len(latest))}</comment>" for comment in latest]


def _state(issue: Issue) -> str:
    return "open" if issue.is_open else "fixed" if issue.fixed else "closed"


def _labels(issue: Issue) -> str:
    return 'labels="' + _line(", ".join(issue.labels), 80).replace('"', "'") + '"'


def _similar(similar: Similar, rank: int, excerpts: Sequence[IssueText]) -> str:
    other = similar.issue
    facts = [f'number="{other.number}"', f'state="{_state(other)}"']
    facts += [_labels(other)] if rank < LABELLED else []
    facts += [f'duplicates="{similar.duplicates}"'] if similar.duplicates else []
    said = [" ".join(_text(r.issue.body, EXCERPT, r.boilerplate).split()) for r in excerpts[rank : rank + 1]]
    return f"<i {' '.join(facts)}>{' | '.join([_line(other.title, SHORT), *said])}</i>"


def triage_message(case: Case) -> str:
    start = ["<issue>", _body(case.report, BODY), *_additions(case.report), "</issue>", "<similar>"]
    end = ["</similar>", "<files>"]
    for place, file in enumerate(case.evidence.files, 1):
        end.append(f'<f id="{place}">{_line(file.path, SHORT)} ({_line(file.why, 60)})</f>')
    similar = [_similar(each, rank, case.excerpts) for rank, each in enumerate(case.evidence.similar)]
    while (
        len((message := "\n".join([*start, *similar, *end, "</files>"])).encode()) > FIRST_MESSAGE and similar
    ):
        similar.pop()
    return message


def _thread(comments: Sequence[Comment], reporter: str) -> list[str]:
    ends = dict.fromkeys([*comments[:THREAD_ENDS], *comments[-THREAD_ENDS:]])
    roles = (
        "maintainer" if c.by_maintainer else "reporter" if c.author == reporter else "user" for c in ends
    )
    return [
        f'<comment by="{role}">{_text(c.body, THREAD_COMMENT)}</comment>'
        for c, role in zip(ends, roles, strict=True)
    ]


def duplicate_message(new: IssueText, suspects: Sequence[IssueText]) -> str:
    lines = []
    for suspect in suspects:
        other = suspect.issue
        closed = f' closed="{other.closed_at:%Y-%m-%d}"' if other.closed_at else ""
        facts = (
            f'number="{other.number}" state="{_state(other)}" opened="{other.created_at:%Y-%m-%d}"{closed}'
        )
        lines += [
            f"<original {facts} {_labels(other)}>",
            _body(suspect, SUSPECT),
            *_thread(suspect.comments, other.author),
        ]
        lines += [
            *(f"<merged>{_line(title, SHORT)}</merged>" for title in suspect.merged[-MERGED:]),
            "</original>",
        ]
    lines += [
        f'<new opened="{new.issue.created_at:%Y-%m-%d}">',
        _body(new, NEW_REPORT),
        *_additions(new),
        "</new>",
    ]
    return "\n".join(lines)
