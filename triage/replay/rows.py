"""Checks one issue or comment of a tracker file, in our own spelling, that of `gh`, or the REST API's."""

from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from triage.model.errors import FixInput
from triage.model.issues import Comment, Issue
from triage.model.logins import is_insider, looks_automated
from triage.model.user_files import lowered
from triage.text.masking import masked

MAX_BODY = 262_144  # four times GitHub's own limit

Fields = dict[str, Any]

_EMPTY = (None, "", "0001-01-01T00:00:00Z")  # the last is how some releases of `gh` write "never closed"


def _name(value: Any) -> Any:
    """Returns the name of a label or an author, which `gh` gives as an object."""
    if isinstance(value, dict):
        value = value.get("login") or value.get("name") or ""
    return value.strip() if isinstance(value, str) else value


def _in_utc(time: datetime) -> datetime:
    if not 1990 <= time.year < 9000:  # 20260201 would be read as seconds since 1970
        raise ValueError("the year is out of range")
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


Name = Annotated[str, BeforeValidator(_name)]
Time = Annotated[datetime, BeforeValidator(_name), AfterValidator(_in_utc)]
Number = Annotated[int, Field(gt=0, lt=2**31)]
_Text = Annotated[str, Field(max_length=MAX_BODY), AfterValidator(masked)]
_State = Annotated[Literal["open", "closed"] | None, BeforeValidator(lambda text: str(text).strip().lower())]


class IssueRow(BaseModel):
    """The checked fields of one issue."""

    number: Number
    title: _Text
    created_at: Time
    body: _Text = ""
    author: Name = ""
    updated_at: Time | None = None
    closed_at: Time | None = None
    state: _State = None
    labels: tuple[Name, ...] = ()
    duplicate_of: Number | None = None
    fixed_files: tuple[Name, ...] = ()

    def as_issue(self) -> Issue:
        """Returns the issue. Where `state` and `closed_at` disagree, `state` is believed."""
        closed_at = self.closed_at
        if self.state == "open":
            closed_at = None
        elif self.state == "closed":
            closed_at = closed_at or self.updated_at or self.created_at
        return Issue(
            number=self.number,
            title=self.title,
            body=self.body,
            created_at=self.created_at,
            author=self.author,
            closed_at=closed_at,
            labels=self.labels,
            duplicate_of=self.duplicate_of,
            fixed=bool(self.fixed_files),
        )


class _CommentRow(BaseModel, defer_build=True):
    """The checked fields of one comment."""

    created_at: Time
    body: _Text = ""
    author: Name = ""


_Row = TypeVar("_Row", IssueRow, _CommentRow)
_OTHER_FIELDS = (
    "author_association",
    "comments",
    "is_minimized",
    "issue_type",
    "maintainer",
    "pull_request",
    "type",
    "user",
)
_FIELDS = {name.replace("_", ""): name for name in (*IssueRow.model_fields, *_OTHER_FIELDS)}


@cache
def _our_name(key: str) -> str:
    """Returns our spelling of a key: `created_at` for `createdAt`."""
    return _FIELDS.get("".join(filter(str.isalnum, key)).lower(), key)


def read_fields(value: Any, where: str, needed: str = "number, title and created_at") -> Fields:
    """Returns an object's values under our names. Empty ones are left out, except for a title."""
    if not isinstance(value, dict):
        raise FixInput(f"{where}: expected a JSON object with {needed}.")
    given = {}
    for key, item in value.items():
        if item not in _EMPTY:
            given[_our_name(key)] = item
        elif _our_name(key) == "title":
            given.setdefault("title", "")
    if isinstance(given.get("user"), dict):
        given.setdefault("author", given["user"])
    return given


def _checked(model: type[_Row], given: Fields, where: str, needs: str) -> _Row:
    """Returns the fields as a `model`, or raises an error that names the first bad one."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        if first["type"] == "missing":
            raise FixInput(f"{where}: `{name}` is missing. {needs}") from None
        hint = "Write it as 2027-01-31T09:00:00Z" if name.endswith("_at") else first["msg"]
        shown = masked(repr(first["input"]))
        raise FixInput(f"{where}: `{name}` cannot be {shown:.60}. {hint}.") from None


def issue_row(given: Fields, where: str) -> IssueRow:
    """Returns the checked row, with any native type added to its labels."""
    row = _checked(IssueRow, given, where, "Each issue needs number, title and created_at.")
    # GitHub gives a type as an object. Plain text there is a column of the user's own.
    native = given.get("issue_type") or given.get("type")
    name = _name(native) if isinstance(native, dict) else None
    if name and isinstance(name, str) and name.casefold() not in map(str.casefold, row.labels):
        row.labels += (name,)
    return row


def _is_true(value: Any) -> bool:
    return lowered(value) in (True, "true")


def by_maintainer(given: Fields) -> bool:
    if "maintainer" in given:
        return _is_true(given["maintainer"])
    return is_insider(given.get("author_association"))


def listed_comments(given: Fields) -> list[Any]:
    """Returns the unchecked comments; none if they are a count, as in the REST API, or bare text."""
    listed = given.get("comments")
    if isinstance(listed, list) and any(isinstance(each, dict) for each in listed):
        return listed
    return []


def read_comments(listed: list[Any], where: str) -> tuple[Comment, ...]:
    """Returns people's visible comments, oldest first."""
    comments = []
    for count, value in enumerate(listed, 1):
        place = f"{where}, comment {count}"
        given = read_fields(value, place, "author, created_at and body")
        row = _checked(_CommentRow, given, place, "Each comment needs it.")
        if not _is_true(given.get("is_minimized")) and not looks_automated(row.author):
            comments.append(Comment(row.author, row.created_at, row.body, by_maintainer(given)))
    return tuple(sorted(comments, key=lambda comment: comment.created_at))
