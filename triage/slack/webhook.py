"""Formats and posts a Slack message. Users' text in it can mention nobody and link nowhere."""

import re
from collections.abc import Callable, Sequence
from http.client import HTTPException
from typing import Any

from triage.model.clock import Deadline
from triage.model.errors import RetryNextRun, RetryRequest
from triage.model.retry import retried, retry_after
from triage.slack.message import Mention, Message, MessageLine
from triage.text.document import Link, Span
from triage.text.escaping import one_line, without_mentions_or_links

MAX_SECTION = 2900  # Slack rejects the whole message over 3,000
ATTEMPTS = 3

# Slack has no escape for these, so look-alikes stand in. An underscore inside a word is no markup.
_MARKUP = re.compile(r"[*~`]|(?<![^\W_])_|_(?![^\W_])")
_LOOK_ALIKES = {"*": "∗", "~": "∼", "`": "ˋ", "_": "＿"}


def payload_of(message: Message, hide: Callable[[str], str]) -> dict[str, Any]:
    """Returns the webhook's payload for a message. `hide` takes secrets out of a text."""
    header = {"type": "header", "text": {"type": "plain_text", "text": message.title[:150]}}
    blocks: list[dict[str, Any]] = [header]
    for section in message.sections:
        texts = _section_texts(section.heading, [_format_line(line, hide) for line in section.lines])
        blocks += [{"type": "section", "text": _mrkdwn(text)} for text in texts]
    blocks += [{"type": "context", "elements": [_mrkdwn(_format_line(note, hide))]} for note in message.notes]
    return {"text": _escape(message.title, hide), "blocks": blocks, "unfurl_links": False}


def _escape(text: str, hide: Callable[[str], str]) -> str:
    """Returns the text on one line, with no secret and nothing that Slack would format, link or mention."""
    inert = without_mentions_or_links(one_line(hide(text)))
    plain = _MARKUP.sub(lambda found: _LOOK_ALIKES[found[0]], inert)
    return plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _format_line(line: MessageLine, hide: Callable[[str], str]) -> str:
    return "".join(_format(part, hide) for part in line)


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


def _section_texts(heading: str, lines: Sequence[str]) -> list[str]:
    """Returns the heading and the lines, in as many texts as Slack's limit on one takes."""
    texts = [f"*{heading}*"]
    for line in lines:
        if len(texts[-1]) + len(line) > MAX_SECTION:
            texts.append(f"• {line}")
        else:
            texts[-1] += f"\n• {line}"
    return texts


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
