"""A run's first request: the repository, its labels, and the files that set its policy."""

import base64
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from triage.core import codeowners, config
from triage.core.errors import FixInput, RetryLater
from triage.core.inputs import too_large
from triage.core.snapshots import Label, Page, Repository
from triage.tracker.github import parse
from triage.tracker.github.parse import Json
from triage.tracker.github.transport import Transport

FIRST_PAGE = 70  # the most that the request's one point buys


@dataclass(frozen=True)
class Opening:
    repository: Repository
    issues: Mapping[int, Json | None]  # read ahead, by number
    first_page: Page | None


def open_repository(
    transport: Transport,
    warn: Callable[[str], None],
    config_path: str,
    issue: int | None = None,
    changed_since: datetime | None = None,
) -> Opening:
    """With `issue`, it also reads that issue and the first page of changes."""
    reply = transport.query(
        "Open",
        config=f"HEAD:{config_path}",
        configAlias=f"HEAD:{config_path.replace('.yml', '.yaml')}",
        single=issue is not None,
        number=issue or 0,
        first=FIRST_PAGE,
        since=changed_since and changed_since.isoformat(),
    )
    found = reply["repository"]
    path = f"/repos/{found['nameWithOwner']}"
    types = {node["name"]: node["id"] for node in parse.nodes(found.get("issueTypes")) if node["isEnabled"]}
    templates = (found["templates"] or {}).get("entries") or ()
    owners = next(filter(None, (found[f"codeowners{place}"] for place in range(3))), None)
    if owners and owners["byteSize"] >= codeowners.MAX_BYTES:
        warn("CODEOWNERS is 3 MB or more, so GitHub ignores it, and so does the action. Shorten it.")
        owners = None
    form_labels, form_types = parse.declared_by_templates(
        (entry["name"], (entry["object"] or {}).get("text") or "") for entry in templates
    )
    repository = Repository(
        found["nameWithOwner"],
        found["url"],
        reply["viewer"]["login"],
        tuple(_labels(transport, found["labels"])),
        tuple(types),
        _text(transport, path, found["config"] or found["configAlias"], config_path, config.MAX_BYTES),
        _text(transport, path, owners, "CODEOWNERS", codeowners.MAX_BYTES),
        form_labels=form_labels,
        form_types=form_types,
        # A server too old for issue types may also lack the duplicate close.
        our_close_reasons=("duplicate",) if "issueTypes" in found else ("duplicate", "not_planned"),
        id=found["id"],
        head=(found["head"] or {}).get("oid"),
        native_type_ids=types,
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
        raise RetryLater(f"Could not read all of {name}.")
    return base64.b64decode(whole["content"]).decode(errors="replace")
