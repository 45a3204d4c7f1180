"""The dates that the action keeps in its label's description, since no issue can hold them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

_MAX_DESCRIPTION = 100
_SINCE = r"since (\d{4}-\d\d-\d\d)"
_DIGEST = r"digest (\d{4}-\d\d-\d\dT\d\d:\d\d)Z(?:\+(\d{1,7})s)?"


@dataclass(frozen=True)
class StoredDates:
    """The dates at the end of the description: `(since 2027-01-31, digest 2027-02-01T09:00Z+42s)`."""

    since: datetime | None = None  # the day of the start
    digest: datetime | None = None  # the issues opened before this have been in a digest
    sent: datetime | None = None  # when that digest went out

    @classmethod
    def read(cls, description: str) -> "StoredDates":
        digest = _time(_DIGEST, description)
        sent = None
        found = re.search(_DIGEST, description)
        if digest and found and found[2]:
            sent = digest + timedelta(seconds=int(found[2]))
        return cls(since=_time(_SINCE, description), digest=digest, sent=sent)

    def written_into(self, description: str) -> str:
        """Returns the description with these dates in place of any old ones, cut to GitHub's limit."""
        parts = [f"since {self.since:%Y-%m-%d}"] if self.since else []
        if self.digest:
            minute = self.digest.astimezone(UTC).replace(second=0, microsecond=0)
            late = f"+{int((self.sent - minute).total_seconds())}s" if self.sent else ""
            parts.append(f"digest {minute:%Y-%m-%dT%H:%M}Z{late}")
        suffix = f" ({', '.join(parts)})" if parts else ""
        own = re.sub(rf" ?\((?:{_SINCE}|{_DIGEST}|, )+\)$", "", description)
        return own[: _MAX_DESCRIPTION - len(suffix)] + suffix


def _time(pattern: str, description: str) -> datetime | None:
    with suppress(ValueError):
        if found := re.search(pattern, description):
            return datetime.fromisoformat(found[1]).replace(tzinfo=UTC)
    return None
