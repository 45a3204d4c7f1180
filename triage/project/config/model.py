"""The config's top-level keys."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field, StringConstraints

from triage.model.issues import IssueType, Priority
from triage.project.config.sections import Comments, Ignore, Labels, Reply, Section, Team, Thresholds
from triage.project.config.values import (
    Assignment,
    DuplicateMode,
    ExtraLabels,
    Handle,
    Handles,
    NativePriorities,
    NativeTypes,
    ReplyName,
    SlackId,
)

_Value = TypeVar("_Value")


def _team(value: Any) -> Any:
    return {"members": value} if isinstance(value, list) else value


class Config(Section):
    """Settings for issue-triage-action. Every key is optional."""

    type: bool = Field(default=True, description="Give each issue a type.")
    priority: bool = Field(default=True, description="Give each issue a priority.")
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
    related_issues: bool = Field(default=False, description="Point to up to three related issues.")
    second_look: bool = Field(default=True, description="Judge an issue again when its reporter adds to it.")
    labels: Labels = Field(default_factory=Labels)
    native_types: NativeTypes = Field(
        default={}, description="GitHub issue types to set in place of labels. true means Bug and Feature."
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
    teams: dict[Handle, Annotated[Team, BeforeValidator(_team, json_schema_input_type=Team | list[str])]] = (
        Field(default={}, description="CODEOWNERS teams: a list of members, or `members` and `label`.")
    )
    fallback_owner: Handles = Field(
        default=[], description="Used when CODEOWNERS gives nobody who can be assigned."
    )
    away: Handles = Field(default=[], description="People who are not assigned for now.")
    robots: Handles = Field(default=[], description="Logins that are automation, not people.")
    ignore: Ignore = Field(default_factory=Ignore)
    comments: Comments = Field(default_factory=Comments)
    replies: dict[ReplyName, Reply] = Field(
        default={}, max_length=20, description="Comments to make where they apply, by name."
    )
    slack_ids: dict[Handle, SlackId] = Field(
        default={}, description="The Slack id of a login or team, to mention for a p0."
    )

    def team(self, name: str) -> Team | None:
        return _by_handle(self.teams, name)

    def slack_id(self, handle: str) -> str | None:
        return _by_handle(self.slack_ids, handle)

    def assigns(self, type: IssueType | None, priority: Priority | None) -> bool:
        if type == "spam":
            return False
        if isinstance(self.assignment, bool):
            return self.assignment
        return type in self.assignment or priority in self.assignment


def _by_handle(values: Mapping[str, _Value], handle: str) -> _Value | None:
    wanted = handle.strip().removeprefix("@").casefold()
    return next((value for key, value in values.items() if key.casefold() == wanted), None)


def config_schema() -> dict[str, Any]:
    """For editors. `make schema` writes it to triage.schema.json."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Config.model_json_schema()
