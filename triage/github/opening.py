"""A run's first request: the repository, its labels, and the files that set its policy."""

import base64
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from triage.github import parse
from triage.github.faults import Json
from triage.github.transport import Transport
from triage.model.errors import FixInput, RetryNextRun
from triage.model.repository import Label, Repository
from triage.model.timeline import IssuePage
from triage.model.user_files import too_large
from triage.project import codeowners, config
from triage.project.forms import read_forms

FIRST_PAGE = 68  # the most that the request's one point buys


@dataclass(frozen=True)
class Opening:
    repository: Repository
    issues: Mapping[int, Json | None]  # read ahead, by number
    first_page: IssuePage | None


def open_repository(
    transport: Transport,
    warn: Callable[[str], None],
    config_path: str,
    workflow_path: str | None,
    issue: int | None = None,
    changed_since: datetime | None = None,
) -> Opening:
    """With `issue`, it also reads that issue and the first page of changes."""
    reply = transport.query(
        "Open",
        config=f"HEAD:{config_path}",
        configAlias=f"HEAD:{config_path.replace('.yml', '.yaml')}",
        workflow=f"HEAD:{workflow_path or ''}",
        inWorkflow=bool(workflow_path),
        single=issue is not None,
        number=issue or 0,
        first=FIRST_PAGE,
        since=changed_since and changed_since.isoformat(),
    )
    found = reply["repository"]
    path = f"/repos/{found['nameWithOwner']}"
    types = {node["name"]: node["id"] for node in parse.nodes(found.get("issueTypes")) if node["isEnabled"]}
    # The organisation's forms apply only where the repository has none.
    templates = parse.files_in(found["templates"] or (reply["inherited"] or {}).get("templates"))
    owners = next(filter(None, (found[f"codeowners{place}"] for place in range(3))), None)
    if owners and owners["byteSize"] >= codeowners.MAX_BYTES:
        warn("CODEOWNERS is 3 MB or more, so GitHub ignores it, and so does the action. Shorten it.")
        owners = None
    field: Json = next(
        filter(parse.is_priority_field, parse.nodes(found.get("issueFields"))), {"id": "", "options": []}
    )
    options = {option["name"]: option["id"] for option in field["options"]}
    repository = Repository(
        found["nameWithOwner"],
        found["url"],
        reply["viewer"]["login"],
        tuple(_labels(transport, found["labels"])),
        tuple(types),
        _text(transport, path, found["config"] or found["configAlias"], config_path, config.MAX_BYTES),
        _text(transport, path, owners, "CODEOWNERS", codeowners.MAX_BYTES),
        forms=read_forms(templates.items()),
        native_priorities=tuple(options),
        workflow=(found.get("workflow") or {}).get("text"),
        released_at=parse.time((found["latestRelease"] or {}).get("createdAt")),
        id=found["id"],
        head=(found["head"] or {}).get("oid"),
        native_type_ids=types,
        priority_field_id=field["id"],
        native_priority_ids=options,
    )
    if issue is None:
        return Opening(repository, {}, None)
    return Opening(repository, {issue: found["issue"]}, parse.page(found))


def _labels(transport: Transport, connection: Json) -> Iterator[Label]:
    while True:
        for node in parse.nodes(connection):
            yield Label(node["name"], node["description"] or "", parse.time(node["createdAt"]), id=node["id"])
        if not (after := parse.next_cursor(connection)):
            return
        connection = transport.query("Labels", after=after)["repository"]["labels"]


def _text(transport: Transport, path: str, blob: Json | None, name: str, limit: int) -> str | None:
    if not blob:
        return None
    if blob["byteSize"] > limit:
        raise too_large(name, limit)
    if blob["text"] is None:
        raise FixInput(f"{name} is not UTF-8 text. Save it as UTF-8.")
    if not blob["isTruncated"]:
        return str(blob["text"])
    whole = transport.get(f"{path}/git/blobs/{blob['oid']}")
    if whole is None:
        raise RetryNextRun(f"Could not read all of {name}.")
    return base64.b64decode(whole["content"]).decode(errors="replace")
