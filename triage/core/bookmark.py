"""The two dates that the action keeps in its label's description, since no issue can hold them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

_MAX_DESCRIPTION = 100
_SINCE = r"since (\d{4}-\d\d-\d\d)"
_DIGEST = r"digest (\d{4}-\d\d-\d\dT\d\d:\d\d)Z"


@dataclass(frozen=True)
class Bookmark:
    since: datetime | None = None  # the start, where the label had to be made again
    digest: datetime | None = None  # the issues opened before this have been in a digest

    @classmethod
    def read(cls, description: str) -> "Bookmark":
        return cls(_time(_SINCE, description), _time(_DIGEST, description))

    def written_into(self, description: str) -> str:
        parts = [f"since {self.since:%Y-%m-%d}"] if self.since else []
        parts += [f"digest {self.digest.astimezone(UTC):%Y-%m-%dT%H:%M}Z"] if self.digest else []
        suffix = f" ({', '.join(parts)})" if parts else ""
        own = re.sub(rf" ?\((?:{_SINCE}|{_DIGEST}|, )+\)$", "", description)
        return own[: _MAX_DESCRIPTION - len(suffix)] + suffix


def _time(pattern: str, description: str) -> datetime | None:
    with suppress(ValueError):
        if found := re.search(pattern, description):
            return datetime.fromisoformat(found[1]).replace(tzinfo=UTC)
    return None
