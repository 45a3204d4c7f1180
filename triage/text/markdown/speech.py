"""What a writer says themselves, as against what they quote or paste."""

from __future__ import annotations

import re
from itertools import groupby

from triage.text.cleaning import printable
from triage.text.markdown.lines import UNSPACED, Line, read_lines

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
_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)[^\n]{1,1000}?(?<!`)\1(?!`)")
_URL = re.compile(r"(?:://|\bwww\.)[^\s)]*")
_REOPEN = rf"/reopen(?![^\W_{UNSPACED}]|[/-]|[._]+[^\W_])"
_LEADING_REOPEN = re.compile(rf"[ \t`*]{{0,10}}{_REOPEN}", re.IGNORECASE)
_REOPEN_WORD = re.compile(rf"(?<![^\W_{UNSPACED}])(?<![/\\~=#<}}-])(?<!(?<!\.\.)\.){_REOPEN}", re.IGNORECASE)

# Not the adjective or the verb, as in "not duplicate keys".
_NEXT = r"of|to|issue|report|bug|ticket|as|since|because|but|and|at|though|it?|imo|please|so|the|this|here"
_DUPLICATE = rf"(?:duplicate|dupe?)\b(?! (?!(?:{_NEXT})\b)\w)"
_OTHER = (
    r"(?:#\d|\S{0,200}/issues/\d|(?:issue|bug) #?\d|that one\b"
    r"|(?:that|(?:the )?(?:existing|linked|other|original|referenced)) (?:issue|report|ticket|bug))"
)
_DENIAL = re.compile(
    rf"(?:(?<!do )(?<!does )(?<!to )\bnot|\b(?:is|was|ai)n'?t|(?:\bis|'s) no) (?:be )?"
    rf"(?:(?:really|actually|exactly|quite|an?|exact|true|real) ){{0,3}}{_DUPLICATE}"
    rf"|(?:\bnot|n't) (?:think|believe) (?:that )?(?:this|it)(?: issue| one)?(?: is|'s) (?:really )?"
    rf"(?:an? {_DUPLICATE}|the same\b)"
    r"|(?:\bnot|n't) (?:quite |really )?the same (?:issue|problem|bug)\b"
    rf"|(?:\bnot|n't) the same(?: thing)? as {_OTHER}"
    r"|^(?:no,? )?(?:(?:this is|it's|it is) )?not the same(?:,|$)"
    rf"|(?<!not )(?<!n't )(?<!no )\b(?:different|differs|distinct|separate) (?:from|to|than) {_OTHER}"
    r"|\b(?:this|mine|it)(?: is|'s) an? (?:\w+ly )?different (?:issue|problem|bug)\b"
    r"|\b(?:wrongly|incorrectly|mistakenly) (?:closed|marked|flagged) as (?:a )?dup"
    r"|不是重复|并非重复|不是同一个问题|重複ではありません|重複ではない|중복이 아[닙니]|не дубл"
    r"|kein duplikat|pas un doublon|no es (?:un )?duplicado|não é (?:uma? )?duplica"
)
# A form's pledge, a hope or a question is about duplicates in general, and denies nothing.
_NO_CLAIM = re.compile(
    r"\b(?:checked|verified|confirm(?:ed)?|ensur(?:ed?|ing)|(?:make|made|not) sure"
    r"|hop(?:e|ing|efully)|if|whether)"
    r"(?: that)?(?: (?:this|it|my|your|the)(?: issue| report| bug| request)?)?(?: is|'s| am| i'm)? ?$"
    r"|\bsearched\b[^#]*$|确认"
)
_SENTENCE = re.compile(r"(?:[^.!?;。！？]|\.(?=\w))+[?？]?")


def own_lines(lines: list[Line]) -> list[Line]:
    """The lines outside block quotes and before an e-mail's quoted tail, code included."""
    own: list[Line] = []
    skip = 0
    for at, line in enumerate(lines):
        if line.quoted or at < skip:
            continue
        # Mail programs wrap these headers.
        texts = [near.text[:_LONGEST_HEADER] for near in lines[at : at + 2] if not near.quoted]
        if line.kind != "code" and len(line.text) > 5:
            if _FORWARDED.match("\n".join(texts)):
                break
            if length := _attribution_length(texts):
                skip = at + length
                if skip < len(lines) and not lines[skip].quoted:
                    break
                continue  # an answer may follow the quote
        own.append(line)
    return own


def _attribution_length(texts: list[str]) -> int:
    if texts[0].endswith((":", "：")) and _ATTRIBUTION.fullmatch(texts[0]):
        return 1
    is_wrapped = (
        texts[0].startswith("On ") and texts[-1].endswith("wrote:") and not texts[-1].startswith("On ")
    )
    return 2 if is_wrapped and _ATTRIBUTION.fullmatch(" ".join(texts)) else 0


def _said(lines: list[Line]) -> list[Line]:
    return [line for line in own_lines(lines) if line.kind != "code"]


def spoken(text: str) -> str:
    """The visible text outside quotes, code blocks and an e-mail's tail. Inline code keeps its backticks."""
    blocks = groupby(_said(read_lines(text)), lambda line: line.block)
    return "\n\n".join("\n".join(line.lead + line.text for line in block) for _, block in blocks)


def asks_to_reopen(comment: str) -> bool:
    """Whether the writer says `/reopen`. In backticks it counts only at the start of a line."""
    if "/reopen" not in printable(comment).lower():
        return False
    lines = read_lines(comment)
    # Markdown draws the line right under a quote into it, though its writer typed no ">".
    if any(
        line.quoted and line.source.lower().startswith("/") and _LEADING_REOPEN.match(line.source)
        for line in lines
    ):
        return True
    return any(
        _LEADING_REOPEN.match(line.text)
        or _REOPEN_WORD.search(_URL.sub("", _CODE_SPAN.sub("code", line.text)))
        for line in _said(lines)
    )


def denies_duplicate(text: str) -> bool:
    """Whether the writer says that this is no duplicate. A form's box or pledge does not."""
    said = [line for line in _said(read_lines(text)) if line.kind != "box"]
    for _, block in groupby(said, lambda line: line.block):
        words = _CODE_SPAN.sub("code", " ".join(line.text for line in block)).lower().replace("’", "'")
        for sentence in _SENTENCE.findall(re.sub(r"[*_\[\]]", "", words)):
            sentence = " ".join(sentence.split())
            denial = None if sentence.endswith(("?", "？")) else _DENIAL.search(sentence)
            if denial and not _NO_CLAIM.search(sentence[max(0, denial.start() - 150) : denial.start()]):
                return True
    return False
