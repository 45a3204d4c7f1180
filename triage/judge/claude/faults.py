"""Sorts the SDK's failures by what to do next, and words them for the user."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, Any

from triage.model.errors import AskPerson, RetryNextRun, RetryRequest, StopRun, TriageError
from triage.model.retry import retry_after

if TYPE_CHECKING:
    import anthropic

MAX_MESSAGE = 600  # characters: a denial by Bedrock gives its reason after two long ARNs

_SPENT = re.compile(r"spend_limit|credit balance|reached your specified|billing", re.IGNORECASE)
_NO_MODEL = re.compile(r"model identifier|inference profile|end of its life|retired|deploymentnotfound", re.I)


class Busy(RetryRequest):
    """A rate limit or an overload, which every worker should wait out."""


class BadAnswer(RetryRequest):
    def __init__(self, message: str) -> None:
        super().__init__(message, after=0)


class Blocked(RetryNextRun):
    """A firewall in front of the API turned the request away, perhaps for a few of its words."""


def explain(error: Exception, model: str, provider: str) -> TriageError:
    """Returns the error that says what to do about a failed call."""
    import anthropic

    for cause in (error, error.__cause__):
        if isinstance(cause, TriageError):
            return cause
    if isinstance(error, anthropic.APIConnectionError):
        timed_out = isinstance(error, anthropic.APITimeoutError)
        return RetryRequest("Claude did not answer in time." if timed_out else "Could not reach Claude.")
    if isinstance(error, anthropic.APIStatusError):
        return _explain_status(error, model, provider)
    if isinstance(error, anthropic.WorkloadIdentityError):
        if error.status_code is None or error.status_code == 429 or error.status_code >= 500:
            return RetryRequest("Keyless sign-in to Anthropic failed for now.")
        return StopRun(
            f"Anthropic refused the keyless sign-in ({error.status_code}). "
            "Check that the federation rule matches this repository, and the ids in the workflow."
        )
    if isinstance(error, json.JSONDecodeError):
        return RetryRequest("Claude's reply was not JSON.")
    if isinstance(error, ImportError) or type(error).__name__ == "MissingDependencyError":
        return StopRun(
            f'The {provider} provider needs more packages. Install with the extra: ".[{provider}]".'
        )
    # The cloud clients pass on whatever their credential libraries raise.
    return StopRun(f"Could not sign in to {provider}: {type(error).__name__}: {error!s:.300}")


def _explain_status(error: anthropic.APIStatusError, model: str, provider: str) -> TriageError:
    status = error.status_code
    body = error.body if isinstance(error.body, dict) else {}
    said = _message_in(body)
    if status == 402 or _SPENT.search(f"{error.error_code} {said if status == 400 else ''}"):
        return StopRun(f"The Claude account's credit or spend limit is used up. Raise it. ({status}: {said})")
    if status in (403, 406, 413) and not body:
        return Blocked(f"A gateway in front of {provider} refused the request ({status}).")
    if status == 401:
        return StopRun(
            f"The {provider} credentials were rejected. Check the key or the role. ({status}: {said})"
        )
    if status == 403:
        return StopRun(
            f"The {provider} credentials were rejected for {model}. "
            f"Check the key or the role, and its access to that model. ({status}: {said})"
        )
    if status == 400 and "data retention" in said.lower():
        return StopRun(
            f"The model {model} needs data retention, which this account has not turned on. "
            f"Turn it on, or choose another model. ({status}: {said})"
        )
    if status in (404, 410) or (status == 400 and _NO_MODEL.search(said)):
        return StopRun(
            f"The model {model} is retired, misspelt or not offered here. "
            f"Change `model` or `duplicate-model`, or check the base URL. ({status}: {said})"
        )
    if status == 400 and "content filter" in said.lower():
        return AskPerson("The provider's content filter blocked the answer.")
    message = f"Claude answered {status}: {said}"
    if status in (408, 409, 429) or status >= 500:
        return (Busy if status in (429, 529) else RetryRequest)(message, retry_after(error.response.headers))
    return RetryNextRun(message)


def _message_in(body: dict[str, Any]) -> str:
    """Returns the provider's own words. Bedrock's denials spell the key with a capital."""
    inner = body.get("error")
    fields = inner if isinstance(inner, dict) else body
    return str(fields.get("message") or fields.get("Message") or "no message")[:MAX_MESSAGE]


def rejected_part(error: Exception, request: dict[str, Any]) -> str | None:
    """Returns the part of `output_config` that the provider rejected. A model's name does not show that."""
    message = str(error) if getattr(error, "status_code", None) == 400 else ""
    sent = request.get("output_config", {})
    if "effort" in sent and "effort" in message:
        return "effort"
    if re.search(r"output_config|output.format|structured.output", message, re.IGNORECASE):
        return next((part for part in ("format", "effort") if part in sent), None)
    return None
