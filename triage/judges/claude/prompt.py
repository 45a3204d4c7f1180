"""Lays out what Claude reads. Users' text is cleaned, cut to size, and unable to open or close a tag."""

from functools import cache
from pathlib import Path

from triage.core.config import Config
from triage.core.models import Issue, Report
from triage.core.text import shorten, visible
from triage.judges.base import Case

# In bytes of UTF-8. Together they cap the user message of the first call at 16,000.
TITLE = 300
BODY = 6000
EXCERPTS = (400, 400, 300, 200, 200)  # of the best similar issues; the rest show only their titles
SHORT = 200  # a similar issue's title or labels, or a path
FULL_REPORT = 16_000  # each report in the second call


@cache
def _instructions(name: str) -> str:
    return (Path(__file__).parent / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


def _with_guidance(parts: list[str], config: Config) -> str:
    guidance = [f"The maintainers add:\n{config.guidance}"] if config.guidance else []
    return "\n\n".join(parts + guidance)


def triage_rules(config: Config) -> str:
    """The same for every issue, so that it can be cached."""
    listed = [f"- {name}: {text}".removesuffix(": ") for name, text in config.extra_labels.items()]
    return _with_guidance([_instructions("triage"), *(["\n".join(listed)] if listed else [])], config)


def duplicate_rules(config: Config) -> str:
    return _with_guidance([_instructions("duplicate")], config)


def _fit(text: str, limit: int) -> str:
    text = text.replace("<", "&lt;")
    if (size := len(text.encode(errors="replace"))) > limit:
        text = shorten(text, limit * len(text) // size)
    return _first_bytes(text, limit)


def _line(text: str, limit: int) -> str:
    return _first_bytes(" ".join(visible(text).split()).replace("<", "&lt;"), limit)


def _first_bytes(text: str, limit: int) -> str:
    return text.encode(errors="replace")[:limit].decode(errors="ignore")


def _report(tag: str, report: Report, limit: int) -> str:
    title, body = _line(report.issue.title, TITLE), _fit(report.own_words, limit)
    return f"<{tag}>\n<title>{title}</title>\n{body}\n</{tag}>"


def _state(issue: Issue) -> str:
    return "open" if issue.is_open else "fixed" if issue.fixed else "closed"


def triage_message(case: Case) -> str:
    lines = [_report("issue", case.report, BODY), "<similar>"]
    for rank, similar in enumerate(case.evidence.similar):
        other = similar.issue
        labels = _line(", ".join(other.labels), SHORT // 2).replace('"', "'")
        excerpt = f" | {_line(case.own_words[other.number], EXCERPTS[rank])}" if rank < len(EXCERPTS) else ""
        lines.append(
            f'<i number="{other.number}" state="{_state(other)}" labels="{labels}">'
            f"{_line(other.title, SHORT)}{excerpt}</i>"
        )
    lines += ["</similar>", "<files>"]
    for place, file in enumerate(case.evidence.files, 1):
        lines.append(f'<f id="{place}">{_line(file.path, SHORT)} ({_line(file.why, 60)})</f>')
    return "\n".join([*lines, "</files>"])


def duplicate_message(case: Case, original: Report) -> str:
    reports = (("original", original), ("new", case.report))
    return "\n".join(_report(tag, report, FULL_REPORT) for tag, report in reports)
