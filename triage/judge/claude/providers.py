"""The SDK's own client for each provider."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from triage.model.errors import RetryNextRun, StopRun
from triage.model.settings import Settings

if TYPE_CHECKING:
    import anthropic

    Client = anthropic.Anthropic | anthropic.AnthropicBedrock | anthropic.AnthropicVertex

OIDC_AUDIENCE = "https://api.anthropic.com"
GOOGLE_SCOPE = "https://www.googleapis.com/auth/cloud-platform"
_BEDROCK_SUFFIXES = {
    "claude-haiku-4-5": "-20251001-v1:0",
    "claude-opus-4-5": "-20251101-v1:0",
    "claude-opus-4-6": "-v1",
}
_VERTEX_SUFFIXES = {"claude-haiku-4-5": "@20251001", "claude-opus-4-5": "@20251101"}


def model_id(settings: Settings, model: str) -> str:
    """Returns the provider's id for a model. Bedrock needs an inference profile, unless it is given one."""
    if settings.provider == "bedrock" and model.startswith("claude-"):
        return f"global.anthropic.{model}{_BEDROCK_SUFFIXES.get(model, '')}"
    if settings.provider == "vertex":
        return f"{model}{_VERTEX_SUFFIXES.get(model, '')}"
    return model


def extra_body(settings: Settings) -> dict[str, str] | None:
    """Returns the API version for Bedrock, which takes the SDK's newer one only from Claude 4.7 on."""
    return {"anthropic_version": "bedrock-2023-05-31"} if settings.provider == "bedrock" else None


def connect(settings: Settings) -> Client:
    """Returns the provider's client. Its own retries are off: they obey `retry-after` past any deadline."""
    import anthropic

    if settings.provider == "bedrock":
        signed = not settings.bedrock_api_key
        return anthropic.AnthropicBedrock(
            aws_region=settings.aws_region,
            api_key=settings.bedrock_api_key,
            aws_access_key=settings.aws_access_key_id if signed else None,
            aws_secret_key=settings.aws_secret_access_key if signed else None,
            aws_session_token=settings.aws_session_token if signed else None,
            base_url=settings.base_url,
            max_retries=0,
        )
    if settings.provider == "vertex":
        return anthropic.AnthropicVertex(
            region=settings.vertex_region,
            project_id=settings.vertex_project_id or _project_of_google_credentials(),
            access_token=settings.vertex_access_token,
            base_url=settings.base_url,
            max_retries=0,
        )
    if settings.provider == "foundry":
        if settings.base_url:
            return anthropic.AnthropicFoundry(
                base_url=settings.base_url, api_key=settings.foundry_api_key, max_retries=0
            )
        return anthropic.AnthropicFoundry(
            resource=settings.foundry_resource, api_key=settings.foundry_api_key, max_retries=0
        )
    url = settings.base_url or settings.anthropic_base_url
    if key := settings.anthropic_api_key:
        # The SDK sends the key as a bearer token. Older gateways look for this header.
        gateway = url and urlsplit(url).hostname != "api.anthropic.com"
        headers = {"x-api-key": key} if gateway else None
        return anthropic.Anthropic(api_key=key, base_url=url, default_headers=headers, max_retries=0)
    credentials = anthropic.WorkloadIdentityCredentials(
        identity_token_provider=lambda: _identity_token(settings),
        federation_rule_id=settings.anthropic_federation_rule_id or "",
        organization_id=settings.anthropic_organization_id or "",
        service_account_id=settings.anthropic_service_account_id,
        workspace_id=settings.anthropic_workspace_id,
    )
    return anthropic.Anthropic(credentials=credentials, base_url=url, max_retries=0)


def _project_of_google_credentials() -> str:
    """Returns the project of the default credentials. The SDK needs it before it loads them."""
    import google.auth

    _, project = google.auth.default(scopes=[GOOGLE_SCOPE])
    if not project:
        raise StopRun("The Google credentials name no project. Set the `vertex-project-id` input.")
    return str(project)


def _identity_token(settings: Settings) -> str:
    """Fetches a new OIDC token from GitHub for each exchange, since one lasts about five minutes."""
    import requests

    try:
        reply = requests.get(
            settings.actions_id_token_request_url or "",
            params={"audience": OIDC_AUDIENCE},
            headers={"Authorization": f"Bearer {settings.actions_id_token_request_token}"},
            timeout=20,
        )
        if 400 <= reply.status_code < 429:
            raise StopRun(
                f"GitHub gave no OIDC token ({reply.status_code}). The job needs `id-token: write`."
            )
        reply.raise_for_status()
        return str(reply.json()["value"])
    except (requests.RequestException, KeyError) as error:
        raise RetryNextRun(f"Could not get GitHub's OIDC token ({type(error).__name__}).") from None
