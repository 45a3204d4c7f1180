"""Measures what an issue's wording says about its type, in a way that holds for any repository."""

from __future__ import annotations

import re

import numpy as np

from triage.model.issues import IssueType
from triage.search.issues.embedding import Embedder
from triage.search.issues.habits import KINDS
from triage.search.issues.likeness import Profile
from triage.search.issues.postings import Floats

DESCRIPTIONS: dict[IssueType, tuple[str, ...]] = {
    "bug": (
        "Crash with an error. It fails with an exception and a stack trace. Steps to reproduce.",
        "Wrong result. The output is incorrect and not what is expected.",
        "Regression. It worked in the previous version and is broken after the upgrade.",
        "It hangs, freezes or does not work as it should.",
    ),
    "feature": (
        "Feature request. It would be nice to add support for this.",
        "Add an option or a flag to allow this. I would like a new setting.",
        "Proposal to improve, extend or implement something new.",
    ),
    "docs": (
        "The documentation is missing, unclear or out of date. Please document this.",
        "Typo or broken link in the README, the guide or the manual.",
        "Add an example or a tutorial to the docs to explain it.",
    ),
    "question": (
        "Question. How does this work? I am wondering whether it is possible.",
        "What is the difference, and why is it designed this way? Is this intended?",
        "Is there a way to do this? What is the recommended approach?",
    ),
    "support": (
        "Help needed. I cannot get it to work on my machine. What am I doing wrong?",
        "I need help with my setup. How do I install and configure it in my environment?",
        "Trouble connecting from my server, behind our company proxy or firewall. Please help me.",
    ),
    "spam": (
        "Buy now, cheap, best price, discount offer. Click here and visit our website.",
        "Online casino, betting and slots. Win money with a free bonus.",
        "Earn money fast. Invest in crypto and bitcoin, claim the free airdrop, get a loan.",
        "Call our toll-free customer care number to book or cancel a flight. Contact us on WhatsApp.",
        "Watch the full movie or the live stream online for free. Hot singles, dating, pills.",
        "SEO and marketing services. Get followers, likes and backlinks for your business.",
    ),
}

# English cues match whole words; those in other languages match anywhere.
_CUES: dict[IssueType, tuple[str, str]] = {
    "bug": (
        r"bug|crash\w*|panic\w*|segfault\w*|regress\w*|broken|breaks?|fail\w*|incorrect\w*|wrong\w*|hangs?"
        r"|freez\w*|unexpected\w*|false (?:positive|negative)s?|leaks?|corrupt\w*|traceback|\w{0,30}exception"
        r"|\w{1,30}error|errors? (?:when|on|with|in|while|after)|throws?|no longer|does(?:n.t| not)"
        r"|not work\w*|to reproduce",
        "崩溃|报错|错误|失败|无法|闪退|异常|クラッシュ|エラー|バグ|不具合|失敗|오류|버그"
        "|ошибк|падает|вылет|не работает",
    ),
    "feature": (
        r"feat(?:ure)?|request|proposal|propose|suggestion|enhancement|idea|rfc"
        r"|would (?:be|like|love)|i.d like|please add|support for|option to|ability to|consider"
        r"|^(?:add|allow|support|implement|provide|make|improve|expose|enable|use|remove)",
        "希望|建议|新增|增加|添加|功能请求|要望|追加|提案|ほしい|기능 요청|добав|предлож|хотелось бы",
    ),
    "docs": (
        r"docs?|documentation|document|(?:un)?documented|readme|typos?|man ?page|tutorial|guide|clarify"
        r"|spelling|changelog",
        "文档|错别字|ドキュメント|誤字|문서|документац|опечатк",
    ),
    "question": (
        r"question|how (?:to|do|does|can|should|would)|is (?:there|it possible|this)|am i|wondering|can i"
        r"|what(?: is|.s| are)|^(?:how|why|what|where|which|is|does|can)",
        "如何|怎么|请问|为什么|质问|質問|方法|ですか|어떻게|вопрос|почему|можно ли|^как ",
    ),
}
_PATTERNS = {kind: re.compile(rf"\b(?:{words})\b|{others}") for kind, (words, others) in _CUES.items()}
_FIRST_PERSON = re.compile(r"\b(?:i|me|my)\b", re.IGNORECASE)


def _count_cues(kind: IssueType, text: str) -> int:
    """Returns how many different cues for that type the text has."""
    return len(set(_PATTERNS[kind].findall(text.lower())))


def nearness(embedder: Embedder, issue: Profile) -> dict[IssueType, float]:
    """Returns the cosine to each type's nearest description, or zero for text that the model cannot read."""
    return {
        kind: issue.readable * max(float(embedder.embed(text) @ issue.vector) for text in texts)
        for kind, texts in DESCRIPTIONS.items()
    }


def wording_features(title: str, opening: str, near: dict[IssueType, float]) -> dict[str, Floats]:
    """Returns the wording's features by name. Each has one value for each of `KINDS`."""
    near = near | {"question": max(near["question"], near["support"])}
    in_title = {kind: float(_count_cues(kind, title) > 0) for kind in KINDS}
    return {
        "description": np.array([near[kind] for kind in KINDS]),
        "title_cue": np.array([in_title[kind] for kind in KINDS]),
        "docs_in_title": _only_for("docs", in_title["docs"]),
        "body_cues": np.log1p([_count_cues(kind, opening) for kind in KINDS]),
        "title_asks": _only_for("question", title.rstrip().endswith(("?", "？"))),
        "body_asks": _only_for("question", "?" in opening or "？" in opening),
        "first_person": _only_for("question", np.log1p(len(_FIRST_PERSON.findall(opening)))),
    }


def _only_for(kind: IssueType, value: float) -> Floats:
    """Returns a feature that is zero for every other type."""
    feature = np.zeros(len(KINDS))
    feature[KINDS.index(kind)] = value
    return feature
