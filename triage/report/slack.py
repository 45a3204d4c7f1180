"""One Slack message, in which users' text can mention nobody and link nowhere."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from http.client import HTTPException
from typing import Any

from triage.core.clock import Deadline
from triage.core.errors import RetryLater, TryAgain
from triage.core.outcome import Outcome
from triage.core.retry import retried, retry_after
from triage.core.snapshots import Repository
from triage.report.digest import Digest, Item
from triage.report.document import issue_link
from triage.report.text import defang, one_line, plural

MAX_LINES = 10  # a section
MAX_SECTION = 2900  # Slack rejects the whole message over 3,000
ATTEMPTS = 3

# Slack has no escape for these, so look-alikes stand in. An underscore inside a word is no markup.
_MARKUP = re.compile(r"[*~`]|(?<![^\W_])_|_(?![^\W_])")
_LOOK_ALIKES = {"*": "∗", "~": "∼", "`": "ˋ", "_": "＿"}


def compose(
    digest: Digest, outcome: Outcome, repository: Repository, run_url: str | None, hide: Callable[[str], str]
) -> dict[str, Any]:
    def text(raw: str, limit: int = 100) -> str:
        plain = _MARKUP.sub(lambda found: _LOOK_ALIKES[found[0]], defang(one_line(hide(raw), limit)))
        return plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")

    def link(number: int) -> str:
        issue = issue_link(repository, number)
        return f"<{issue.url}|{issue.text}>" if issue.url else issue.text

    def line(item: Item) -> str:
        return f"{link(item.number)} {text(item.title)}" + (
            f" → {link(item.original)}" if item.original else ""
        )

    if digest.counted:
        headline = f"{plural(len(digest.counted), 'issue')} triaged"
    else:
        headline = "new p0" if digest.urgent else "triage failed" if outcome.failed else "triage update"
    title = f"{repository.name}: {headline}"
    counts = " · ".join(f"{text(name, 50)} *{count}*" for name, count in digest.labels.most_common(20))
    faults = [text(error.replace("`", ""), 400) for error in outcome.errors]
    faults += [f"{link(number)} {text(fault, 200)}" for number, fault in outcome.failures.items()]
    sections = [
        counts[: counts.rfind(" · ", 0, MAX_SECTION)] if len(counts) > MAX_SECTION else counts,
        _section(":rotating_light: Open p0", map(line, digest.urgent)),
        _section("Low confidence", map(line, digest.unsure)),
        _section("Duplicates closed", map(line, digest.closed)),
        _section("Reopened on appeal", map(line, digest.reopened)),
        _section("Waiting for a team or an owner", map(line, digest.waiting)),
        _section(":warning: Failures", faults),
    ]
    notes = [
        outcome.left and f"{plural(len(outcome.left), 'issue')} left for the next sweep.",
        digest.newer and f"{plural(digest.newer, 'newer issue')} triaged too, for the next digest.",
        digest.audit,
        run_url and f"<{run_url}|See the run>",
    ]
    blocks: list[dict[str, Any]] = [{"type": "header", "text": {"type": "plain_text", "text": title[:150]}}]
    blocks += [{"type": "section", "text": _mrkdwn(section)} for section in sections if section]
    if footer := [_mrkdwn(str(note)) for note in notes if note]:
        blocks.append({"type": "context", "elements": footer})
    return {"text": text(title, 200), "blocks": blocks, "unfurl_links": False}


def _mrkdwn(text: str) -> dict[str, Any]:
    return {"type": "mrkdwn", "text": text, "verbatim": True}  # or Slack would act on a bare @here


def _section(heading: str, items: Iterable[str]) -> str:
    lines = list(items)
    text, shown = f"*{heading}* ({len(lines)})", 0
    for line in lines[:MAX_LINES]:
        if len(text) + len(line) > MAX_SECTION:
            break
        text, shown = f"{text}\n• {line}", shown + 1
    return text + (f"\n…and {len(lines) - shown} more" if shown < len(lines) else "") if lines else ""


def post(url: str, message: dict[str, Any], deadline: Deadline) -> None:
    """A webhook cannot tell a resend from a new message, so only a clear refusal is tried again."""
    from slack_sdk.webhook import WebhookClient  # most runs post nothing, and are spared its import

    client = WebhookClient(url, timeout=15, retry_handlers=[])
    client.logger.disabled = True  # it logs the URL, which is the secret

    def attempt() -> None:
        try:
            reply = client.send_dict(message)
        except (OSError, HTTPException) as error:
            raise RetryLater(f"The Slack message may not have arrived ({type(error).__name__}).") from None
        refused = f"Slack refused the message ({reply.status_code}: {reply.body:.80})."
        if reply.status_code == 429 or reply.status_code >= 500:
            raise TryAgain(refused, retry_after(reply.headers))
        if reply.status_code != 200:
            raise RetryLater(f"{refused} Check `slack-webhook-url`, and that its channel still exists.")

    retried(attempt, deadline, ATTEMPTS)
