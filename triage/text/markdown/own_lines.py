"""Separates what a writer says from what they quote, in Markdown or in an e-mail."""

from __future__ import annotations

import re

from triage.text.markdown.lines import Line, read_lines

_ATTRIBUTION = re.compile(
    r"(?=.*\d)(?:(?:On|Am|Le|El|Em|Il|Op) .*\b(?:wrote|schrieb|écrit|escribió|escreveu|scritto|schreef)\b.*"
    r"|.*(?:写道|寫道|написал\S{0,3}|пишет|작성|@\S{1,80}>)) ?[:：]"
)
_FORWARDED = re.compile(
    r"-{2,} ?(?:Original|Ursprüngliche|Message d'origine|Replied|原始邮件|回复的原邮件).*"
    r"|\**(?:From|Von|De|发件人) ?[:：].*\n\**(?:Sent|Gesendet|Envoyé|Enviado|发送时间) ?[:：].*"
    r"|\**From:.*@.*\n\**Date:.*|You are receiving this because .*|Reply to this email directly.*",
    re.IGNORECASE,
)
_LONGEST_HEADER = 300


def own_text(markdown: str) -> str:
    """Returns the words of a comment, without what it quotes."""
    return "\n".join(line.text for line in own_lines(read_lines(markdown)))


def own_lines(lines: list[Line]) -> list[Line]:
    """Returns the lines outside block quotes and before an e-mail's quoted tail, code included."""
    own: list[Line] = []
    skip_to = 0
    for at, line in enumerate(lines):
        if line.quoted or at < skip_to:
            continue
        # Mail programs wrap these headers.
        texts = [near.text[:_LONGEST_HEADER] for near in lines[at : at + 2] if not near.quoted]
        if line.kind != "code" and len(line.text) > 5:
            if _FORWARDED.match("\n".join(texts)):
                break
            if length := _attribution_length(texts):
                skip_to = at + length
                if skip_to < len(lines) and not lines[skip_to].quoted:
                    break
                continue  # an answer may follow the quote
        own.append(line)
    return own


def _attribution_length(texts: list[str]) -> int:
    """Returns how many of the lines, from the first, are a header such as "On 2 May, Bo wrote:"."""
    if texts[0].endswith((":", "：")) and _ATTRIBUTION.fullmatch(texts[0]):
        return 1
    is_wrapped = (
        texts[0].startswith("On ") and texts[-1].endswith("wrote:") and not texts[-1].startswith("On ")
    )
    return 2 if is_wrapped and _ATTRIBUTION.fullmatch(" ".join(texts)) else 0
