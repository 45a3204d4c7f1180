"""The kinds of value in the config, each with the ways in which people write it."""

import difflib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
)
from pydantic_core import PydanticCustomError

from triage.model.issues import PRIORITIES, TYPES, IssueType, Priority
from triage.model.user_files import lowered
from triage.project.config.shared import SharedFile

MAX_EXTRA_LABELS = 100
_ASSIGNABLE = [name for name in (*TYPES, *PRIORITIES) if name != "spam"]


def unknown_key(key: str, known: Sequence[str]) -> PydanticCustomError:
    """Returns the error for an unknown key, with the key that was probably meant or a list of all."""
    similar = difflib.get_close_matches(key[:100], known, n=1, cutoff=0.75)
    listed = ", ".join(f"`{name}`" for name in known)
    advice = f"Did you mean `{similar[0]}`?" if similar else f"The keys here are {listed}"
    return PydanticCustomError("unknown_key", "unknown key. {advice}", {"key": key, "advice": advice})


def empty_key(key: str) -> PydanticCustomError:
    """Returns the error for a null that looks as if it switched something off, and would not."""
    message = "this cannot be empty or null. Give it a value, or remove it to get the default"
    return PydanticCustomError("empty_key", message, {"key": key})


def _handle(name: str) -> str:
    name = name.strip().removeprefix("@")
    if not re.fullmatch(r"[\w.-]{1,100}(/[\w.-]{1,100}|\[bot\])?", name, re.ASCII):
        raise ValueError("expected a GitHub login such as octocat, or a team such as my-org/my-team")
    return name


def _login(handle: str) -> str:
    if "/" in handle:
        raise ValueError("a team does not work here. List its members' logins")
    return handle


def _team_name(handle: str) -> str:
    if "/" not in handle:
        raise ValueError("name the team as CODEOWNERS does, such as my-org/my-team")
    return handle


def _whom_to_mention(name: str) -> str:
    if lowered(name) in PRIORITIES:
        raise ValueError('an id belongs to a GitHub login or a team, not a priority. "*" is for all others')
    return "*" if name.strip() == "*" else _handle(name)


def _not_a_switch(value: Any) -> Any:
    if isinstance(value, bool):  # it would be read as 0 or 1, so that `suggest: off` suggests everything
        raise ValueError("expected a number from 0 to 1")
    return value


def _split_at_commas(value: Any) -> Any:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]  # a label's name may hold a comma


def _must_include(placeholder: str, meaning: str) -> AfterValidator:
    def check(wording: str) -> str:
        if placeholder not in wording:
            raise ValueError(f"include {placeholder}, which becomes {meaning}")
        return wording

    return AfterValidator(check)


def _duplicate_mode(value: Any) -> Any:
    if isinstance(value, bool):  # YAML reads `off` as false
        return "close" if value else "off"
    return lowered(value)


def _descriptions_by_name(value: Any) -> Any:
    """Reads extra labels from a map, a list, or names with commas between them."""
    value = _split_at_commas(value)
    if isinstance(value, list):  # plain names, or `- name: description`
        entries = [item if isinstance(item, dict) else {str(item): ""} for item in value]
        value = {name: text for entry in entries for name, text in entry.items()}
    if not isinstance(value, dict):
        return value
    return {name: "" if text is None else text for name, text in value.items()}


def _switch_or_map(usual: Mapping[str, str], known: Sequence[str], schema: Any) -> BeforeValidator:
    """Returns a validator for a map with `known` keys, where true means `usual` and false means none."""

    def read(value: Any) -> Any:
        if isinstance(value, bool):
            return dict(usual) if value else {}
        if not isinstance(value, dict):
            raise ValueError("expected true, false, or `key: value` lines")
        names = {lowered(str(key)): name for key, name in value.items()}
        for key in names:
            if key not in known:
                raise unknown_key(key, known)
        return names

    return BeforeValidator(read, json_schema_input_type=schema)


def _switch_or_list(known: Sequence[str]) -> BeforeValidator:
    """Returns a validator for true, false, or a list of some of the `known` names."""

    def read(value: Any) -> Any:
        if isinstance(value, str | int):
            with suppress(ValidationError):
                return TypeAdapter(bool).validate_python(value)
        names = _split_at_commas(value)
        if not isinstance(names, list) or any(lowered(name) not in known for name in names):
            raise ValueError(f"expected true, false, or a list from {', '.join(known)}")
        return [lowered(name) for name in names]

    return BeforeValidator(read)


def _switch_or_list_schema(known: Sequence[str]) -> WithJsonSchema:
    name = {"enum": list(known)}
    return WithJsonSchema({"anyOf": [{"type": "boolean"}, name, {"type": "array", "items": name}]})


def _reply_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9-]{1,30}", name):
        raise ValueError("a reply's name is up to 30 lower-case letters, digits and hyphens")
    return name


def _slack_id(text: str) -> str:
    text = text.strip()
    # The digit tells an id from a name in capitals, such as SECURITYTEAM.
    if not re.fullmatch(r"[UWS](?=.*[0-9])[A-Z0-9]{8,20}", text):
        raise ValueError("expected a Slack member id such as U012AB3CD, or a user group id such as S012AB3CD")
    return text


_LIST_OR_COMMAS = BeforeValidator(_split_at_commas, json_schema_input_type=list[str] | str)

LabelName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50)]
Description = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
Handle = Annotated[str, AfterValidator(_handle)]
HandleOrAnyone = Annotated[str, AfterValidator(_whom_to_mention)]
Handles = Annotated[list[Handle], _LIST_OR_COMMAS]
Login = Annotated[Handle, AfterValidator(_login)]
Logins = Annotated[list[Login], _LIST_OR_COMMAS]
TeamName = Annotated[Handle, AfterValidator(_team_name)]
SharedAddress = Annotated[str, AfterValidator(lambda address: str(SharedFile.parse(address)))]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_not_a_switch)]
LabelNames = Annotated[list[LabelName], _LIST_OR_COMMAS]
RoleLabels = Annotated[
    list[LabelName],
    Field(min_length=1, max_length=50),
    BeforeValidator(
        _as_list,
        json_schema_input_type=LabelName | Annotated[list[LabelName], Field(min_length=1, max_length=50)],
    ),
]
ExtraLabels = Annotated[
    dict[LabelName, Description],
    Field(max_length=MAX_EXTRA_LABELS),
    BeforeValidator(
        _descriptions_by_name,
        json_schema_input_type=dict[str, str | None] | list[str | dict[str, str | None]],
    ),
]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Condition = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Wording = Annotated[Text, _must_include("{original}", "the link to the other issue")]
ListWording = Annotated[Text, _must_include("{issues}", "the links to the other issues")]
DuplicateMode = Annotated[
    Literal["close", "suggest", "off"],
    BeforeValidator(_duplicate_mode, json_schema_input_type=Literal["close", "suggest", "off"] | bool),
]
NativeTypes = Annotated[
    dict[IssueType, LabelName],
    _switch_or_map({"bug": "Bug", "feature": "Feature"}, TYPES, dict[IssueType, str] | bool),
]
NativePriorities = Annotated[
    dict[Priority, LabelName],
    _switch_or_map(
        {"p0": "Urgent", "p1": "High", "p2": "Medium", "p3": "Low"}, PRIORITIES, dict[Priority, str] | bool
    ),
]
Prioritising = Annotated[bool | list[IssueType], _switch_or_list(TYPES), _switch_or_list_schema(TYPES)]
Assignment = Annotated[
    bool | list[IssueType | Priority], _switch_or_list(_ASSIGNABLE), _switch_or_list_schema(_ASSIGNABLE)
]
ReplyName = Annotated[str, AfterValidator(_reply_name)]
SlackId = Annotated[str, AfterValidator(_slack_id)]
