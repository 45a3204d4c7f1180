"""The config's nested sections."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from triage.model.issues import PRIORITIES, TYPES
from triage.project.config.values import (
    Condition,
    Handles,
    LabelName,
    LabelNames,
    ListWording,
    RoleLabels,
    Share,
    Text,
    Wording,
    unknown_key,
)
from triage.project.safe_yaml import plain_key


class Section(BaseModel):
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
                raise unknown_key(key, list(known))
        # A section whose lines are all commented out reads as null.
        return {
            key: value for key, value in values.items() if value is not None or known[key].default is None
        }


class Labels(Section):
    """Label names. Unset, the repository's own spelling is used. A type or priority may be null: no label.
    Of a list, the first is written and all are recognised."""

    bug: RoleLabels | None = None
    feature: RoleLabels | None = None
    docs: RoleLabels | None = None
    question: RoleLabels | None = None
    support: RoleLabels | None = None
    spam: RoleLabels | None = None
    p0: RoleLabels | None = None
    p1: RoleLabels | None = None
    p2: RoleLabels | None = None
    p3: RoleLabels | None = None
    low_confidence: RoleLabels | None = None
    needs_triage: RoleLabels = ["needs-triage"]
    auto_triaged: RoleLabels = ["auto-triaged"]

    @model_validator(mode="after")
    def _one_meaning_each(self) -> Self:
        """Only types may share a label, or priorities."""
        meanings: dict[str, str] = {}
        for role, names in self.model_dump(by_alias=True, exclude_none=True).items():
            for name in map(str.casefold, names):
                other = meanings.setdefault(name, role)
                if not may_share(role, other):
                    raise ValueError(f"`{name}` cannot mean both {other} and {role}")
        return self

    def chosen(self) -> dict[str, tuple[str, ...]]:
        """The roles that the file sets. One that it sets to null has no names."""
        given = self.model_dump(by_alias=True, exclude_unset=True)
        return {role: tuple(names or ()) for role, names in given.items()}


def may_share(role: str, other: str) -> bool:
    return role == other or any(role in kin and other in kin for kin in (TYPES, PRIORITIES))


class Thresholds(Section):
    """Confidences, from 0 to 1."""

    low_confidence: Share = Field(default=0.7, description="At or below this, a verdict is low-confidence.")
    suggest: Share = Field(default=0.7, description="Above this, a comment points to the other issue.")
    close: Share = Field(default=0.9, description="At or above this, a duplicate may be closed.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.close < self.suggest:
            raise ValueError("`close` must not be below `suggest`")
        return self


class Team(Section):
    """Who stands for a CODEOWNERS team."""

    members: Handles = Field(default=[], description="One of them is assigned.")
    label: LabelName | None = Field(default=None, description="Added to the team's issues.")


class Ignore(Section):
    """Issues to leave alone."""

    authors: Handles = Field(default=[], description="Logins, such as renovate[bot].")
    labels: LabelNames = Field(default=[], description="Issues that carry one of these.")


class Comments(Section):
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
    fixed: Wording = (
        "Thanks for the report! It looks like {original}, which was fixed recently. "
        "The fix may not be released yet. If you still see this on a version that has it, please say so."
    )
    covered: Wording = (
        "Thanks for the report! This looks like one more case of what {original} tracks, "
        "so that is the place to follow. It stays open for a maintainer to decide."
    )
    related: ListWording = "These issues look related, and may help in the meantime: {issues}."


class Reply(Section):
    """A comment in the maintainers' own words, and when to make it."""

    when: Condition = Field(description="The issues that it is for, as the model is told.")
    say: Text = Field(description="The comment.")
    label: LabelName | None = Field(default=None, description="Added with the comment.")
    waits: bool = Field(default=False, description="Take the label off when the reporter answers.")

    @model_validator(mode="after")
    def _waits_with_a_label(self) -> Self:
        if self.waits and not self.label:
            raise ValueError("`waits` needs a `label`, which shows that the issue is waiting")
        return self
