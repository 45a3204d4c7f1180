"""Replaces the tokens, keys and passwords that people paste into issues.

This runs over every issue of a tracker, so each pattern starts with fixed text, which `re` finds far faster
than a choice. None asks for a word boundary, because in logs a token often follows a colour code or `%20`.
The text is hostile, so every pattern is linear.
"""

import re

MASK = "[masked]"

_TOKENS = (
    r"gh[pousr]_\d{1,12}_eyJ[\w.-]{30,}",  # GitHub, with a JSON Web Token inside
    r"gh[pousr]_[A-Za-z0-9]{36,}",
    r"github_pat_[A-Za-z0-9]{22}_\w{50,}",
    r"sk-ant-[a-z]{3,8}\d\d-[\w-]{40,}",  # Anthropic
    r"sk-[\w-]{20,90}T3BlbkFJ[\w-]{20,}",  # OpenAI
    r"AKIA[A-Z2-7]{16}",  # AWS key ids
    r"ASIA[A-Z2-7]{16}",
    r"xox[abeprs]-\d{1,15}-[A-Za-z0-9-]{20,}",  # Slack
    r"xapp-\d-[A-Za-z0-9-]{30,}",
    r"hooks\.slack\.com/(?:services|workflows|triggers)/[TE][A-Z0-9]{8,12}/[A-Za-z0-9/]{30,}",
    r"AIza[\w-]{35,}",  # Google
    r"npm_[A-Za-z0-9]{36,}",
    r"pypi-AgE[\w-]{50,}",
    r"glpat-[\w-]{20,}(?:\.\w\w\.\w{9})?",  # GitLab
    r"hf_[A-Za-z0-9]{34,}",  # Hugging Face
    r"sk_(?:live|test)_[A-Za-z0-9]{24,}",  # Stripe
    r"rk_(?:live|test)_[A-Za-z0-9]{24,}",
    r"whsec_[A-Za-z0-9]{32,}",
    r"eyJ(?:(?!eyJ)[\w-]){10,}+\.eyJ[\w-]{10,}+\.[\w-]{20,}",  # JSON Web Tokens
)

_KEY_LINE = r"[A-Za-z0-9+/]{40,}+=*+"
_PRIVATE_KEY = rf"""(?sx)
    -----BEGIN[A-Z\ ]{{1,20}}PRIVATE\ KEY(?:\ BLOCK)?-----
    [^\[]{{0,200}}? {_KEY_LINE}  # headers may come first, but not a mask
    (?:
        (?:(?!-----).)*+ -----END[A-Z\ ]{{1,40}}-----
        | (?:[\s>\\]{{1,20}}+ {_KEY_LINE})*+  # the paste stops short of the end
    )
"""
_SECRETS = tuple(re.compile(pattern, re.ASCII) for pattern in (_PRIVATE_KEY, *_TOKENS))

# An AWS secret key looks like any other 40 characters, so it is known by its label, less the first letter.
_AWS_SECRET_KEYS = tuple(
    re.compile(rf"""({start}(?i:[ _-]?access[ _-]?key)[\\"' \t:=>]{{1,20}})[A-Za-z0-9+/]{{40,}}""")
    for start in ("ecret", "ECRET")
)

_URL_PASSWORD = re.compile(r"""(://[^\s/:?#()"'`]*+:)([^\s/?#"'`]+)(?=@)""")
# What people write in a password's place: a variable, a run of stars, or a word such as "my_token".
_NO_PASSWORD = re.compile(
    r"\$[a-z_]+|\$?[{(<\[].*[})>\]]|%\w+%|[\W_x]+"
    r"|[a-z_-]{0,30}(?:pass(?:word)?|pwd?|token|secret|key|pat|redacted)",
    re.IGNORECASE,
)


def masked(text: str) -> str:
    """Returns the text with `MASK` for each secret of a well-known shape. A second call changes nothing.

    Call it before cutting a text, since half of a token has no known shape.
    """
    for pattern in _SECRETS:
        text = pattern.sub(MASK, text)
    for pattern in _AWS_SECRET_KEYS:
        text = pattern.sub(_without_key, text)
    return _URL_PASSWORD.sub(_without_password, text)


def _without_key(found: re.Match[str]) -> str:
    return found[1] + MASK


def _without_password(found: re.Match[str]) -> str:
    start, password = found.groups()
    return found[0] if _NO_PASSWORD.fullmatch(password) else start + MASK
