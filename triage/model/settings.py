"""How to connect and what this run does: the action's inputs, or options and the environment."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from triage.model.errors import FixInput
from triage.model.user_files import lowered

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_DURATION = re.compile(r"(\d{1,6}(?:\.\d+)?) *(s|sec|second|m|min|minute|h|hr|hour|d|day|w|week)s?( ago)?")

# Read from the environment under these names, which the SDKs and the runner also use.
ENVIRONMENT = {
    "github_token": ("GITHUB_TOKEN", "GH_TOKEN"),
    "github_api_url": ("GITHUB_API_URL",),
    "github_graphql_url": ("GITHUB_GRAPHQL_URL",),
    "anthropic_api_key": ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    "anthropic_base_url": ("ANTHROPIC_BASE_URL",),
    "actions_id_token_request_url": ("ACTIONS_ID_TOKEN_REQUEST_URL",),
    "actions_id_token_request_token": ("ACTIONS_ID_TOKEN_REQUEST_TOKEN",),
    "aws_region": ("AWS_REGION", "AWS_DEFAULT_REGION"),
    "aws_access_key_id": ("AWS_ACCESS_KEY_ID",),
    "aws_secret_access_key": ("AWS_SECRET_ACCESS_KEY",),
    "aws_session_token": ("AWS_SESSION_TOKEN",),
    "bedrock_api_key": ("AWS_BEARER_TOKEN_BEDROCK",),
    "vertex_region": ("CLOUD_ML_REGION",),
    "vertex_project_id": ("ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_CLOUD_PROJECT"),
    "vertex_access_token": ("VERTEX_ACCESS_TOKEN",),
    "foundry_resource": ("ANTHROPIC_FOUNDRY_RESOURCE",),
    "foundry_api_key": ("ANTHROPIC_FOUNDRY_API_KEY",),
    "slack_webhook_url": ("SLACK_WEBHOOK_URL",),
    "slack_team_webhooks": ("SLACK_TEAM_WEBHOOKS",),
}
SECRETS = tuple(
    name for name in ENVIRONMENT if name.endswith(("_token", "_key", "_key_id", "webhook_url", "webhooks"))
)


def _duration(text: str) -> timedelta | None:
    found = _DURATION.fullmatch(text.lower())
    return timedelta(seconds=float(found[1]) * _UNITS[found[2][0]]) if found else None


def _time_limit(text: Any) -> timedelta:
    if not (limit := _duration(str(text)) or _duration(f"{text}m")):
        raise ValueError("expected minutes such as 8, or a length such as 90s")
    return limit


def _since(text: str) -> timedelta | datetime:
    if back := _duration(text):
        return min(back, timedelta(days=36_500))
    try:
        time = datetime.fromisoformat(re.sub(r" ?(UTC|Z)$", "Z", text.upper().replace("/", "-")))
    except ValueError:
        raise ValueError("expected a length such as 48h or 7d, or a date such as 2027-01-31") from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _numbers(text: str) -> list[int]:
    found = [re.fullmatch(r"#?([1-9][0-9]{0,8})", word) for word in re.findall(r"[^\s,]+", text)]
    if not found or not all(found):
        raise ValueError("expected issue numbers, such as 12 or 12, 15")
    return list(dict.fromkeys(int(number[1]) for number in found if number))


def _url(text: str) -> str:
    parts = urlsplit(text)
    if (
        parts.scheme not in ("http", "https")
        or not parts.hostname
        or parts.port == 0
        or re.search(r"\s", text)
    ):
        raise ValueError("expected a URL that starts with https://")
    return text


def _webhook(text: str) -> str:
    if re.match(r"/(triggers|workflows)/", urlsplit(text).path):
        raise ValueError(
            "this is a Workflow Builder URL. Create an incoming webhook, whose URL has /services/"
        )
    return text


def _team_webhooks(text: str) -> dict[str, str]:
    """Returns the URL for each team. One with none is left out, since a missing secret arrives empty."""
    found = {}
    for entry in filter(str.strip, re.split(r"[\r\n,]", re.sub(r"[\"'{}\ufeff]", "", text))):
        parts = re.fullmatch(r"\s*(?:- )?@?([\w.-]+/[\w.-]+)\s*[:=\s]\s*(\S*)\s*", f"{entry} ", re.ASCII)
        if not parts:
            raise ValueError(
                "expected a line for each team, such as my-org/my-team: https://hooks.slack.com/..."
            )
        if parts[2]:
            found[parts[1]] = parts[2]
    return found


def _secret(text: str) -> str:
    if not re.fullmatch(r"[!-~]+", text):
        raise ValueError("it holds a space, a line break or a character outside ASCII. Paste it again")
    return text


def _repository(text: str) -> str:
    name = re.sub(r"^https?://[^/]+/|(\.git)?/?$", "", text)
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", name, re.ASCII):
        raise ValueError("expected OWNER/NAME")
    return name


_lower = BeforeValidator(lowered)
Url = Annotated[str, AfterValidator(_url)]
Webhook = Annotated[Url, AfterValidator(_webhook)]
Secret = Annotated[str, AfterValidator(_secret)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    command: Annotated[Literal["run", "check", "audit", "backtest", "backlog"], _lower] = "run"
    repo: Annotated[str, AfterValidator(_repository)] | None = None
    issue: Annotated[list[int], BeforeValidator(_numbers)] = []
    since: Annotated[timedelta | datetime, BeforeValidator(_since)] | None = None
    last: Annotated[int, Field(gt=0)] | None = None
    dry_run: bool = False
    max_issues: Annotated[int, Field(gt=0)] = 100
    max_issues_a_day: Annotated[int, Field(gt=0)] = 500
    time_limit: Annotated[timedelta, BeforeValidator(_time_limit)] = timedelta(minutes=8)
    config: str | None = None
    cache_dir: Path | None = None
    run_url: str | None = None
    workflow: str | None = None  # its path in the repository
    digest: bool = False

    github_token: Secret | None = None
    github_api_url: Url = "https://api.github.com"
    github_graphql_url: Url | None = None
    slack_webhook_url: Webhook | None = None
    slack_team_webhooks: Annotated[dict[str, Webhook], BeforeValidator(_team_webhooks)] = {}

    provider: Annotated[Literal["anthropic", "bedrock", "vertex", "foundry", "local"], _lower] = "anthropic"
    model: str = "claude-sonnet-5-6"
    duplicate_model: str = "claude-opus-5-6"
    effort: Annotated[Literal["low", "medium", "high", "default"], _lower] = "low"
    base_url: Url | None = None
    anthropic_base_url: Url | None = None
    anthropic_api_key: Secret | None = None
    anthropic_federation_rule_id: str | None = None
    anthropic_organization_id: str | None = None
    anthropic_service_account_id: str | None = None
    anthropic_workspace_id: str | None = None
    actions_id_token_request_url: Url | None = None
    actions_id_token_request_token: Secret | None = None
    aws_region: str | None = None
    aws_access_key_id: Secret | None = None
    aws_secret_access_key: Secret | None = None
    aws_session_token: Secret | None = None
    bedrock_api_key: Secret | None = None
    vertex_region: str = "global"
    vertex_project_id: str | None = None
    vertex_access_token: Secret | None = None
    foundry_resource: str | None = None
    foundry_api_key: Secret | None = None

    def __repr_args__(self) -> Iterator[tuple[str | None, Any]]:
        return ((name, value) for name, value in super().__repr_args__() if name not in SECRETS)

    @classmethod
    def load(cls, given: Mapping[str, object], environment: Mapping[str, str]) -> Self:
        """Validates the settings. An empty value counts as unset, as the runner passes a missing secret."""
        try:
            return cls.model_validate(_merged(given, environment))
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0])
            shown = "" if name in SECRETS or name.endswith("_url") else f" ({first['input']!s:.60})"
            label = name.replace("_", "-") if name in _merged(given, {}) else ENVIRONMENT[name][0]
            problem = first["msg"].removeprefix("Value error, ")
            problem = "expected true or false" if first["type"] == "bool_parsing" else problem
            raise FixInput(f"`{label}` is not valid{shown}: {problem}.") from None

    def since_at(self, now: datetime) -> datetime | None:
        return now - self.since if isinstance(self.since, timedelta) else self.since

    def require_model_access(self) -> None:
        """Raises if credentials are missing, so that a run never switches to the local judge silently."""

        def need(name: str, what: str) -> FixInput:
            return FixInput(f"{what} Set the `{name.replace('_', '-')}` input, or {ENVIRONMENT[name][0]}.")

        if self.provider == "anthropic" and not self.anthropic_api_key:
            if not self.anthropic_federation_rule_id:
                raise need(
                    "anthropic_api_key",
                    "There is no Anthropic API key. A missing secret arrives empty, so a workflow may need "
                    "`gh secret set ANTHROPIC_API_KEY`. The provider `local` previews without a key.",
                )
            if not self.anthropic_organization_id:
                raise FixInput("Keyless sign-in also needs the `anthropic-organization-id` input.")
            if not self.anthropic_service_account_id:
                raise FixInput("Keyless sign-in also needs the `anthropic-service-account-id` input.")
            if not self.actions_id_token_request_url:
                raise FixInput("Keyless sign-in needs `id-token: write` in the job's permissions.")
        if self.provider == "bedrock" and not self.aws_region:
            raise need("aws_region", "Bedrock needs a region.")
        if self.provider == "vertex" and self.vertex_access_token and not self.vertex_project_id:
            raise need("vertex_project_id", "Vertex needs a project, and an access token names none.")
        if self.provider == "foundry" and not self.foundry_api_key:
            raise need("foundry_api_key", "Foundry needs a key.")
        if self.provider == "foundry" and not (self.foundry_resource or self.base_url):
            raise need("foundry_resource", "Foundry needs the name of the resource.")


def _merged(given: Mapping[str, object], environment: Mapping[str, str]) -> dict[str, str]:
    """Returns each setting's first value that is not empty: the given one, or else a variable's."""
    values = {}
    for name in dict.fromkeys([*ENVIRONMENT, *given]):
        options = [given.get(name), *map(environment.get, ENVIRONMENT.get(name, ()))]
        texts = [str(option).strip() for option in options if option is not None]
        if text := next(filter(None, texts), None):
            values[name] = text
    return values


class Secrets:
    """Takes every credential out of text that is about to be shown. Servers echo them in errors."""

    def __init__(self, given: Mapping[str, object], environment: Mapping[str, str]) -> None:
        values = _merged(given, environment)
        found = [values[name] for name in SECRETS if name in values]
        webhooks = f"{values.get('slack_webhook_url', '')} {values.get('slack_team_webhooks', '')}"
        for url in re.findall(r"https?://[^\s,\"'{}]+", webhooks):
            found += [url, url.rpartition("/")[2]]
        self._values = sorted((value for value in found if len(value) >= 8), key=len, reverse=True)

    def hide(self, text: str) -> str:
        for value in self._values:
            text = text.replace(value, "***")
        return text
