"""One Slack message, in which users' text can mention nobody and link nowhere."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from http.client import HTTPException
from typing import Any

from triage.model.clock import Deadline
from triage.model.errors import RetryNextRun, RetryRequest
from triage.model.retry import retried, retry_after
from triage.slack.digest import MAX_LINES, Mention, Message
from triage.text.document import Link, Span
from triage.text.escaping import defang, one_line

MAX_SECTION = 2900  # Slack rejects the whole message over 3,000
ATTEMPTS = 3

# Slack has no escape for these, so look-alikes stand in. An underscore inside a word is no markup.
_MARKUP = re.compile(r"[*~`]|(?<![^\W_])_|_(?![^\W_])")
_LOOK_ALIKES = {"*": "∗", "~": "∼", "`": "ˋ", "_": "＿"}


def blocks_of(message: Message, hide: Callable[[str], str]) -> dict[str, Any]:
    def text(raw: str) -> str:
        plain = _MARKUP.sub(lambda found: _LOOK_ALIKES[found[0]], defang(one_line(hide(raw))))
        return plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")

    def span(part: Span | Mention) -> str:
        if isinstance(part, Mention):  # the config has checked the id
            return f"<!subteam^{part.slack_id}>" if part.slack_id.startswith("S") else f"<@{part.slack_id}>"
        if isinstance(part, Link):  # whose text is the action's own
            return f"<{part.url}|{part.text}>" if part.url else part.text
        return text(part if isinstance(part, str) else part.text)

    counts = " · ".join(f"{text(name[:50])} *{count}*" for name, count in message.counts)
    sections = [counts[: counts.rfind(" · ", 0, MAX_SECTION)] if len(counts) > MAX_SECTION else counts]
    sections += [
        _section(each.heading, ("".join(map(span, line)) for line in each.lines)) for each in message.sections
    ]
    blocks: list[dict[str, Any]] = [
        {"type": "header", "text": {"type": "plain_text", "text": message.title[:150]}}
    ]
    blocks += [{"type": "section", "text": _mrkdwn(section)} for section in sections if section]
    if message.notes:
        blocks.append({"type": "context", "elements": [_mrkdwn(span(note)) for note in message.notes]})
    return {"text": text(message.title), "blocks": blocks, "unfurl_links": False}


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
            raise RetryNextRun(f"The Slack message may not have arrived ({type(error).__name__}).") from None
        refused = f"Slack refused the message ({reply.status_code}: {reply.body:.80})."
        if reply.status_code == 429 or reply.status_code >= 500:
            raise RetryRequest(refused, retry_after(reply.headers))
        if reply.status_code == 200 and reply.body.strip() != "ok":  # a mistyped URL is redirected to a page
            raise RetryNextRun(
                "Slack did not take the message: the URL led to a web page. Check `slack-webhook-url`."
            )
        if reply.status_code != 200:
            raise RetryNextRun(f"{refused} Check `slack-webhook-url`, and that its channel still exists.")

    retried(attempt, deadline, ATTEMPTS)
