"""Every key of the config. `Config`, at the end, has the top-level keys. Each section is a class above it.

To add a key, add a field with a default and a description. Its spelling with hyphens, its error messages and
its schema follow from the field. The classes' docstrings go into the schema, so users read them.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator
from pydantic_core import PydanticUndefined

from triage.model.issues import PRIORITIES, TYPES, IssueType, Priority
from triage.project.config.values import (
    Assignment,
    Condition,
    DuplicateMode,
    ExtraLabels,
    HandleOrAnyone,
    Handles,
    LabelName,
    LabelNames,
    ListWording,
    Logins,
    NativePriorities,
    NativeTypes,
    Prioritising,
    ReplyName,
    RoleLabels,
    Share,
    SharedAddress,
    SlackId,
    TeamName,
    Text,
    Wording,
    empty_key,
    unknown_key,
)
from triage.project.safe_yaml import plain_key

_Value = TypeVar("_Value")


class Section(BaseModel):
    """A group of keys, which may be spelled in any case and with spaces, hyphens or underscores."""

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
        """Returns the values under their keys' plain spelling.

        An unknown key is an error. So is a null where the default is not empty, since the default would stay.
        """
        if not isinstance(given, dict):
            return given
        known = {plain_key(name): field for name, field in cls.model_fields.items()}
        values = {plain_key(str(key)): value for key, value in given.items()}
        for key, value in values.items():
            if key not in known:
                raise unknown_key(key, list(known))
            if value is None and known[key].default and known[key].default is not PydanticUndefined:
                raise empty_key(key)
        # A section whose lines are all commented out reads as null.
        return {
            key: value for key, value in values.items() if value is not None or known[key].default is None
        }


class Labels(Section):
    """Label names. Unset, the repository's own spelling is used. Of a list, the first is written and all are
    recognised. A type, a priority or low-confidence may be null: no label."""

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
    possible_p0: RoleLabels = ["possible-p0"]
    possible_data_loss: RoleLabels = ["possible-data-loss"]
    needs_urgent_review: RoleLabels = ["needs-urgent-review"]
    possibly_withdrawn: RoleLabels = ["possibly-withdrawn"]
    auto_triaged: RoleLabels = ["auto-triaged"]

    @model_validator(mode="after")
    def _one_meaning_each(self) -> Self:
        """Refuses a label that is given to two roles which may not share one."""
        meanings: dict[str, str] = {}
        for role, names in self.model_dump(by_alias=True, exclude_none=True).items():
            for name in map(str.casefold, names):
                other = meanings.setdefault(name, role)
                if not may_share(role, other):
                    raise ValueError(f"`{name}` cannot mean both {other} and {role}")
        return self

    def configured(self) -> dict[str, tuple[str, ...]]:
        """Returns the labels of each role that the file sets. One that it sets to null has none."""
        given = self.model_dump(by_alias=True, exclude_unset=True)
        return {role: tuple(names or ()) for role, names in given.items()}


def may_share(role: str, other: str) -> bool:
    """Returns whether one label may serve both roles, which holds for two types or two priorities."""
    return role == other or any(role in group and other in group for group in (TYPES, PRIORITIES))


class Thresholds(Section):
    """Confidences, from 0 to 1."""

    low_confidence: Share = Field(default=0.7, description="At or below this, an issue gets low-confidence.")
    suggest: Share = Field(default=0.7, description="Above this, a comment suggests the earlier issue.")
    close: Share = Field(default=0.9, description="At or above this, a duplicate may be closed.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.close < self.suggest:
            raise ValueError("`close` must not be below `suggest`")
        return self


class Team(Section):
    """Who stands for a CODEOWNERS team."""

    members: Logins = Field(default=[], description="One of them is assigned.")
    label: LabelName | None = Field(default=None, description="Added to the team's issues.")


class Ignore(Section):
    """Issues to leave alone."""

    authors: Logins = Field(default=[], description="Logins, such as renovate[bot].")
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
    released: Wording = (
        "Thanks for the report! It looks like {original}, which was fixed before the latest release. "
        "Please upgrade, and say so if you still see it."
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
    waits: bool = Field(default=False, description="Take the label off when someone answers.")

    @model_validator(mode="after")
    def _waits_with_a_label(self) -> Self:
        if self.waits and not self.label:
            raise ValueError("`waits` needs a `label`, which shows that the issue is waiting")
        return self


def _list_as_members(value: Any) -> Any:
    return {"members": value} if isinstance(value, list) else value


_TeamOrMembers = Annotated[Team, BeforeValidator(_list_as_members, json_schema_input_type=Team | list[str])]


class Config(Section):
    """Settings for issue-triage-action. Every key is optional."""

    extends: SharedAddress | None = Field(
        default=None, description="A shared config, as OWNER/REPO or OWNER/REPO:PATH. This file's keys win."
    )
    type: bool = Field(default=True, description="Give each issue a type.")
    priority: Prioritising = Field(
        default=True, description="Give each issue a priority. A list limits it to those types."
    )
    assignment: Assignment = Field(
        default=True,
        description="Assign the owner of the touched code. A list limits it to those types and priorities.",
    )
    assign_suggested: bool = Field(
        default=False, description="Where CODEOWNERS names nobody, assign a recent author of the code."
    )
    duplicates: DuplicateMode = Field(default="close", description="What to do with a duplicate.")
    close_maintainers_duplicates: bool = Field(
        default=False, description="Also close duplicates that maintainers open."
    )
    related_issues: bool = Field(default=False, description="Name up to three related issues in a comment.")
    second_look: bool = Field(
        default=True, description="Have the model read what people add to a triaged issue."
    )
    labels: Labels = Field(default_factory=Labels)
    native_types: NativeTypes = Field(
        default={},
        description="GitHub issue types to set in place of labels. true means Bug and Feature. "
        "Unset, those are set if the repository has a label for neither.",
    )
    native_priority: NativePriorities = Field(
        default={},
        description="Priority field options to set in place of labels. true means Urgent to Low.",
    )
    extra_labels: ExtraLabels = Field(
        default={},
        description="Labels or patterns (area/*), with when each applies. An issue gets up to three.",
    )
    guidance: Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000)] = Field(
        default="", description="What the model should know about the project."
    )
    thresholds: Thresholds = Field(default_factory=Thresholds)
    teams: dict[TeamName, _TeamOrMembers] = Field(
        default={}, description="CODEOWNERS teams: a list of members, or `members` and `label`."
    )
    fallback_owner: Handles = Field(
        default=[], description="Used when CODEOWNERS gives nobody who can be assigned."
    )
    away: Logins = Field(default=[], description="People who are not assigned for now.")
    robots: Logins = Field(default=[], description="Logins that are automation, not people.")
    ignore: Ignore = Field(default_factory=Ignore)
    comments: Comments = Field(default_factory=Comments)
    replies: dict[ReplyName, Reply] = Field(
        default={}, max_length=20, description="Comments to make where they apply, by name."
    )
    slack_ids: dict[HandleOrAnyone, SlackId] = Field(
        default={},
        description='The Slack id of a login or team, to mention in alerts. "*" is for all others.',
    )

    def team(self, name: str) -> Team | None:
        return _by_handle(self.teams, name)

    def slack_id(self, handle: str) -> str | None:
        return _by_handle(self.slack_ids, handle)

    @property
    def waiting_labels(self) -> list[str]:
        """The labels of the replies that wait for an answer."""
        return [reply.label for reply in self.replies.values() if reply.waits and reply.label]

    @property
    def team_labels(self) -> list[str]:
        return [team.label for team in self.teams.values() if team.label]

    @property
    def reply_labels(self) -> list[str]:
        return [reply.label for reply in self.replies.values() if reply.label]

    def prioritises(self, type: IssueType | None) -> bool:
        """Returns whether an issue of this type is to get a priority, or might be if its type is unknown."""
        if isinstance(self.priority, bool) or type is None:
            return bool(self.priority)
        return type in self.priority

    def assigns(self, type: IssueType | None, priority: Priority | None) -> bool:
        """Returns whether an issue of this type and priority is to be assigned."""
        if type == "spam":
            return False
        if isinstance(self.assignment, bool):
            return self.assignment
        return type in self.assignment or priority in self.assignment


def _by_handle(values: Mapping[str, _Value], handle: str) -> _Value | None:
    """Returns the value for a login or team, in any case and with or without its @."""
    wanted = handle.strip().removeprefix("@").casefold()
    return next((value for key, value in values.items() if key.casefold() == wanted), None)


def config_schema() -> dict[str, Any]:
    """Returns the JSON Schema for editors, which `make schema` writes to triage.schema.json."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Config.model_json_schema()
