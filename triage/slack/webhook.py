"""Formats and posts a Slack message. Users' text in it can mention nobody and link nowhere."""

import re
from collections.abc import Callable, Sequence
from http.client import HTTPException
from typing import Any

from triage.model.clock import Deadline
from triage.model.errors import RetryNextRun, RetryRequest
from triage.model.retry import retried, retry_after
from triage.slack.digest import MAX_LINES, Mention, Message
from triage.text.document import Link, Span
from triage.text.escaping import one_line, without_mentions_or_links

MAX_SECTION = 2900  # Slack rejects the whole message over 3,000
ATTEMPTS = 3

# Slack has no escape for these, so look-alikes stand in. An underscore inside a word is no markup.
_MARKUP = re.compile(r"[*~`]|(?<![^\W_])_|_(?![^\W_])")
_LOOK_ALIKES = {"*": "∗", "~": "∼", "`": "ˋ", "_": "＿"}


def payload_of(message: Message, hide: Callable[[str], str]) -> dict[str, Any]:
    """Returns the webhook's payload for a message. `hide` takes secrets out of a text."""
    texts = []
    if message.counts:
        texts.append(_counts_text(message.counts, hide))
    for section in message.sections:
        lines = ["".join(_format(part, hide) for part in line) for line in section.lines]
        texts.append(_section_text(section.heading, lines))

    header = {"type": "header", "text": {"type": "plain_text", "text": message.title[:150]}}
    blocks: list[dict[str, Any]] = [header]
    blocks += [{"type": "section", "text": _mrkdwn(text)} for text in texts]
    if message.notes:
        notes = [_mrkdwn(_format(note, hide)) for note in message.notes]
        blocks.append({"type": "context", "elements": notes})
    return {"text": _escape(message.title, hide), "blocks": blocks, "unfurl_links": False}


def _escape(text: str, hide: Callable[[str], str]) -> str:
    """Returns the text on one line, with no secret and nothing that Slack would format, link or mention."""
    inert = without_mentions_or_links(one_line(hide(text)))
    plain = _MARKUP.sub(lambda found: _LOOK_ALIKES[found[0]], inert)
    return plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _format(part: Span | Mention, hide: Callable[[str], str]) -> str:
    """Returns a part of a line in Slack's markup."""
    if isinstance(part, Mention):  # the config has checked the id
        is_group = part.slack_id.startswith("S")
        return f"<!subteam^{part.slack_id}>" if is_group else f"<@{part.slack_id}>"
    if isinstance(part, Link):  # whose text is the action's own
        return f"<{part.url}|{part.text}>" if part.url else part.text
    return _escape(part if isinstance(part, str) else part.text, hide)


def _mrkdwn(text: str) -> dict[str, Any]:
    return {"type": "mrkdwn", "text": text, "verbatim": True}  # or Slack would act on a bare @here


def _counts_text(counts: Sequence[tuple[str, int]], hide: Callable[[str], str]) -> str:
    """Returns as many of the labels, each with its count, as fit in a section."""
    text = " · ".join(f"{_escape(name[:50], hide)} *{count}*" for name, count in counts)
    if len(text) > MAX_SECTION:
        return text[: text.rfind(" · ", 0, MAX_SECTION)]
    return text


def _section_text(heading: str, lines: Sequence[str]) -> str:
    """Returns the heading, as many lines as fit, and a count of the rest."""
    text = f"*{heading}* ({len(lines)})"
    shown = 0
    for line in lines[:MAX_LINES]:
        if len(text) + len(line) > MAX_SECTION:
            break
        text += f"\n• {line}"
        shown += 1
    if shown < len(lines):
        text += f"\n…and {len(lines) - shown} more"
    return text


def post(url: str, message: dict[str, Any], deadline: Deadline) -> None:
    """Posts a payload to the webhook.

    A webhook cannot tell a resend from a new message, so only a clear refusal is tried again.
    """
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
