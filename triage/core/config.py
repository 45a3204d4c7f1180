"""The team's policy, as written in `.github/triage.yml`."""

from __future__ import annotations

import difflib
import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic_core import PydanticCustomError

from triage.core.errors import FixInput
from triage.core.inputs import KB, lowered, too_large
from triage.core.models import PRIORITIES, TYPES, IssueType
from triage.core.safe_yaml import KeyPath, load_yaml, plain_key

DEFAULT_PATH = ".github/triage.yml"
MAX_BYTES = 128 * KB


def _handle(name: str) -> str:
    name = name.strip().removeprefix("@")
    if not re.fullmatch(r"[\w.-]{1,100}(/[\w.-]{1,100}|\[bot\])?", name, re.ASCII):
        raise ValueError("expected a GitHub login such as octocat, or a team such as my-org/my-team")
    return name


def _one_or_many(value: Any) -> Any:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


def _names_the_original(wording: str) -> str:
    if "{original}" not in wording:
        raise ValueError("include {original}, which becomes the link to the other issue")
    return wording


def _mode(value: Any) -> Any:
    return {False: "off", True: "close"}[value] if isinstance(value, bool) else lowered(value)  # YAML's `off`


def _described(value: Any) -> Any:
    value = _one_or_many(value)
    if isinstance(value, list):  # plain names, or `- name: description`
        entries = [item if isinstance(item, dict) else {str(item): ""} for item in value]
        value = {name: text for entry in entries for name, text in entry.items()}
    return {name: text or "" for name, text in value.items()} if isinstance(value, dict) else value


def _native(value: Any) -> Any:
    if isinstance(value, bool):
        return {"bug": "Bug", "feature": "Feature"} if value else {}
    return {lowered(key): name for key, name in value.items()} if isinstance(value, dict) else value


def _team(value: Any) -> Any:
    return {"members": value} if isinstance(value, list) else value


LabelName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50)]
Description = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
Handle = Annotated[str, AfterValidator(_handle)]
Handles = Annotated[list[Handle], BeforeValidator(_one_or_many, json_schema_input_type=list[str] | str)]
Share = Annotated[float, Field(ge=0, le=1)]
Wording = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=2000), AfterValidator(_names_the_original)
]


class _Section(BaseModel):
    model_config = ConfigDict(
        alias_generator=plain_key,
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = {plain_key(name): field for name, field in cls.model_fields.items()}
        values = {plain_key(str(key)): value for key, value in given.items()}
        for key in values:
            if key not in known:
                nearest = difflib.get_close_matches(key[:100], known, n=1, cutoff=0)[0]
                context = {"key": key, "nearest": nearest}
                raise PydanticCustomError("unknown_key", "unknown key. Did you mean `{nearest}`?", context)
        # A section whose lines are all commented out reads as null.
        return {
            key: value for key, value in values.items() if value is not None or known[key].default is None
        }


class Labels(_Section):
    """Label names. Unset, the repository's own spelling is used. A type or priority may be null: no label."""

    bug: LabelName | None = None
    feature: LabelName | None = None
    docs: LabelName | None = None
    question: LabelName | None = None
    support: LabelName | None = None
    spam: LabelName | None = None
    p0: LabelName | None = None
    p1: LabelName | None = None
    p2: LabelName | None = None
    p3: LabelName | None = None
    low_confidence: LabelName | None = None
    needs_triage: LabelName = "needs-triage"
    auto_triaged: LabelName = "auto-triaged"

    @model_validator(mode="after")
    def _one_meaning_each(self) -> Self:
        """Only types may share a label, or priorities."""
        meanings: dict[str, str] = {}
        for role, name in self.model_dump(by_alias=True, exclude_none=True).items():
            other = meanings.setdefault(name.casefold(), role)
            if other != role and not any({role, other} <= set(kin) for kin in (TYPES, PRIORITIES)):
                raise ValueError(f"`{name.casefold()}` cannot mean both {other} and {role}")
        return self

    def chosen(self) -> dict[str, str | None]:
        return self.model_dump(by_alias=True, exclude_unset=True)


class Thresholds(_Section):
    """Confidences, from 0 to 1."""

    low_confidence: Share = Field(default=0.7, description="At or below this, a verdict is low-confidence.")
    suggest: Share = Field(default=0.7, description="Above this, a comment points to the other issue.")
    close: Share = Field(default=0.9, description="At or above this, a duplicate may be closed.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.close < self.suggest:
            raise ValueError("`close` must not be below `suggest`")
        return self


class Team(_Section):
    """Who stands for a CODEOWNERS team."""

    members: Handles = Field(default=[], description="One of them is assigned.")
    label: LabelName | None = Field(default=None, description="Added to the team's issues.")


class Ignore(_Section):
    """Issues to leave alone."""

    authors: Handles = Field(default=[], description="Logins, such as renovate[bot].")
    labels: Annotated[
        list[LabelName], BeforeValidator(_one_or_many, json_schema_input_type=list[str] | str)
    ] = Field(default=[], description="Issues that carry one of these.")


class Comments(_Section):
    """The wording of the one comment. {original} becomes the other issue's number, as a link."""

    closed: Wording = (
        "Thanks for the report! It describes the same thing as {original}, "
        "so I'm closing it to keep the discussion in one place. Please follow along there."
    )
    duplicate: Wording = (
        "Thanks for the report! It may be the same as {original}. It stays open for a maintainer to decide."
    )
    regression: Wording = (
        "Thanks for the report! This is a possible regression: it looks like {original}, which was fixed. "
        "If you see it on the latest release, please say so."
    )
    discussed: Wording = (
        "Thanks for the report! This seems to have been discussed earlier in {original}, "
        "which may have what you need."
    )


class Config(_Section):
    """Settings for issue-triage-action. Every key is optional."""

    type: bool = Field(default=True, description="Give each issue a type.")
    priority: bool = Field(default=True, description="Give each issue a priority.")
    assignment: bool = Field(default=True, description="Assign the owner of the touched code.")
    duplicates: Annotated[
        Literal["close", "suggest", "off"],
        BeforeValidator(_mode, json_schema_input_type=Literal["close", "suggest", "off"] | bool),
    ] = Field(default="close", description="What to do with a duplicate.")
    close_maintainers_duplicates: bool = Field(
        default=False, description="Also close duplicates that maintainers open."
    )
    labels: Labels = Field(default_factory=Labels)
    native_types: Annotated[
        dict[IssueType, LabelName],
        BeforeValidator(_native, json_schema_input_type=dict[IssueType, str] | bool),
    ] = Field(
        default={}, description="GitHub issue types to set in place of labels. true means Bug and Feature."
    )
    extra_labels: Annotated[
        dict[LabelName, Description],
        Field(max_length=100),
        BeforeValidator(_described, json_schema_input_type=dict[str, str | None] | list[str]),
    ] = Field(
        default={}, description="The project's own labels, with when each applies. An issue gets up to three."
    )
    guidance: Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000)] = Field(
        default="", description="What the model should know about the project."
    )
    thresholds: Thresholds = Field(default_factory=Thresholds)
    teams: dict[Handle, Annotated[Team, BeforeValidator(_team, json_schema_input_type=Team | list[str])]] = (
        Field(default={}, description="CODEOWNERS teams: a list of members, or `members` and `label`.")
    )
    fallback_owner: Handles = Field(
        default=[], description="Used when CODEOWNERS gives nobody who can be assigned."
    )
    away: Handles = Field(default=[], description="People who are not assigned for now.")
    ignore: Ignore = Field(default_factory=Ignore)
    comments: Comments = Field(default_factory=Comments)

    def team(self, name: str) -> Team | None:
        return next((team for key, team in self.teams.items() if key.casefold() == name.casefold()), None)


def config_schema() -> dict[str, Any]:
    """For editors. `make schema` writes it to triage.schema.json."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Config.model_json_schema()


def parse_config(text: str | None, name: str = DEFAULT_PATH) -> Config:
    text = text or ""
    if len(text.encode()) > MAX_BYTES:
        raise too_large(name, MAX_BYTES)
    # Text that is copied from a web page brings no-break spaces along.
    given, lines = load_yaml(text.replace("\xa0", " "), name)
    try:
        return Config.model_validate({} if given is None else given)
    except ValidationError as error:
        first = error.errors()[0]
        steps = [step for step in first["loc"] if step != "[key]"]
        if first["type"] == "unknown_key":
            steps.append(first["ctx"]["key"])
        path: KeyPath = tuple(step if isinstance(step, int) else plain_key(step) for step in steps)
        line = next((lines[path[:size]] for size in range(len(path), 0, -1) if path[:size] in lines), 1)
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] in ("model_type", "dict_type"):
            problem = "expected `key: value` lines here"
        key = ".".join(step for step in steps if isinstance(step, str))
        where = f"{name}, line {line}: " + (f"`{key:.100}`: " if key else "")
        raise FixInput(where + problem + ("" if problem.endswith("?") else ".")) from None
