"""Decides whether an edit or a comment gives something new to judge."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from triage.text.cleaning import is_error
from triage.text.markdown.lines import UNSPACED, Line, read_lines
from triage.text.markdown.own_lines import own_lines

_PHRASE = 3  # words in a row: fewer are a correction, and as many seen before are a repeat
_SENTENCE = 3  # words that carry meaning
_CHARACTERS_IN_A_WORD = 2.5
# Vowel signs are not letters to `re`, and would split the words of Indic scripts.
_WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_MENTION = re.compile(r"(?<!\w)@[\w/-]+|(?<!\S):[\w+-]{1,30}:")
# Function words, thanks, and asking for news.
_CHATTER = re.compile(
    r"(?<![^\W_])(?:\w|a[mnst]|and|any\w*|are|be|been|but|by|can|could|did|do|does|for|from|had|has|have|i[fnst]"
    r"|into|just|ll|m[ey]|not?|o[fnr]|our|re|so|some\w*|that|the|there|this|to|too|up|us|ve|was|we|what|when|will"
    r"|with|would|your?|about|again|all|also|really|very|much|lot|many|more|here|same|still|yet|now|soon|back"
    r"|hi|hello|hey|thanks?|thx|cheers|please|pl[sz]|sorry|ok|okay|yes|sure|great|good|nice|awesome|appreciated?"
    r"|bump\w*|ping\w*|friendly|gentle|reminder|updates?|news|progress|status|eta|plans?|chance|wait\w*|look\w*"
    r"|issue|problem|bug|fix|fixed|fixing|help\w*|reply|response|answer|quick|fast|team|guys|folks|maintainers?"
    r"|take|taking|get|getting|see|seeing|having|facing|experiencing|love|like|know|let|try|check\w*|time|forward"
    r"|work|makes?|sense|got|advance|explanation|wondering|hope"
    r"|gracias|muchas|hay|alguna|novedad\w*|sobre|esto|merci|beaucoup|des|du|nouvelles|nouveau|sujet|danke|vielen"
    r"|dank|gibt|es|schon|etwas|neues|neuigkeiten|dazu|hierzu|obrigad[oa]|alguma|novidade|isso|por|ayuda|la|le"
    r"|спасибо|большое|есть|ли|какие|нибудь|новости|по|этому|этой|за|вопросу|проблеме|감사합니다)(?![^\W_])"
    r"|谢谢|感谢|非常|请问|进展|更新|这个|问题|同样|遇到|什么|时候|回复|[有了吗的我也你您]"
    r"|ありがとう|ございま[すし]た?|よろしく|お願い|します|進捗|ありますか|いかがでしょうか|について|この件|何か|ご対応"
)


def adds_content(before: str, after: str) -> bool:
    """Returns whether `after` has a sentence, code, an error or an attachment that `before` lacks."""
    old, new = read_lines(before), [line for line in own_lines(read_lines(after)) if not line.level]
    if _uploads(new) - _uploads(old):
        return True
    known = [word for line in old for word in _words(line.text)]
    phrases = {tuple(known[at : at + size]) for size in range(1, _PHRASE + 1) for at in range(len(known))}
    misspelt = set(known).difference(*(_words(line.text) for line in new))
    spellings = {variant: word for word in sorted(misspelt) for variant in _near(word)}
    meaning: set[str] = set()
    for _, group in groupby(new, lambda line: line.block):
        block = list(group)
        words = [
            word if (word,) in phrases else next((spellings[v] for v in _near(word) if v in spellings), word)
            for line in block
            for word in _words(line.text)
        ]
        for run in _new_runs(words, phrases):
            is_whole = len(run) == len(words)
            said = set(_CHATTER.sub(" ", _joined(run)).split())
            if block[0].kind == "code" and (len(run) >= _PHRASE or (is_whole and said)):
                return True
            if is_whole or len(run) >= _PHRASE:
                meaning |= said
                if len(said) > 1 and is_whole and any(is_error(line.text) for line in block):
                    return True
    weight = sum(len(word) / _CHARACTERS_IN_A_WORD if _UNSPACED.match(word) else 1 for word in meaning)
    return weight >= _SENTENCE


def _uploads(lines: list[Line]) -> set[str]:
    return {address for line in lines for address in line.uploads}


def _words(text: str) -> list[str]:
    """Returns the words, or the characters of a script without spaces. A tick in a box is no word."""
    text = text.casefold().removeprefix("[x]").replace("_no response_", "")
    return _WORD.findall(_MENTION.sub("", text))


def _joined(words: list[str]) -> str:
    return "".join(word if _UNSPACED.match(word) else f" {word} " for word in words)


def _near(word: str) -> list[str]:
    """Returns the word and its forms with a letter dropped. Spellings one slip apart share one of these."""
    if not (3 <= len(word) <= 20 and word.isalpha()):
        return []
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]


def _new_runs(words: list[str], phrases: set[tuple[str, ...]]) -> Iterator[list[str]]:
    """Yields the stretches of `words` that are part of no known phrase."""
    size = min(_PHRASE, len(words))
    starts = [at for at in range(len(words) - size + 1) if tuple(words[at : at + size]) in phrases]
    for start, end in zip([0, *(at + size for at in starts)], [*starts, len(words)], strict=True):
        if start < end:
            yield words[start:end]
