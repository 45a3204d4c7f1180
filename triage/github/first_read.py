"""Makes a run's first request, which reads the repository, its labels, and the files that set its policy."""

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

FIRST_PAGE = 68  # issues; with more, the request would cost a second point of the rate limit


@dataclass(frozen=True)
class FirstRead:
    """What a run's first request read."""

    repository: Repository
    issues: Mapping[int, Json | None]  # by number, unparsed; None for one that is gone
    first_page: IssuePage | None
    config_path: str  # it ends in .yaml if the repository spells it so


def read_repository(
    transport: Transport,
    warn: Callable[[str], None],
    config_path: str,
    workflow_path: str | None,
    issue: int | None = None,
    changed_since: datetime | None = None,
) -> FirstRead:
    """Reads the repository. With `issue`, it also reads that issue and the first page of changed issues."""
    reply = transport.query(
        "Open",
        config=f"HEAD:{config_path}",
        configAlias=f"HEAD:{_as_yaml(config_path)}",
        workflow=f"HEAD:{workflow_path or ''}",
        inWorkflow=bool(workflow_path),
        single=issue is not None,
        number=issue or 0,
        first=FIRST_PAGE,
        since=changed_since and changed_since.isoformat(),
    )
    found = reply["repository"]
    if found["configAlias"] and not found["config"]:
        config_path = _as_yaml(config_path)
    repository = _parse_repository(transport, reply, config_path, warn)
    if issue is None:
        return FirstRead(repository, issues={}, first_page=None, config_path=config_path)
    return FirstRead(
        repository, issues={issue: found["issue"]}, first_page=parse.page(found), config_path=config_path
    )


def read_shared_config(transport: Transport, file: config.SharedFile) -> str:
    """Returns the text of the config that another extends. It takes a request of its own."""
    owner, name = file.repo.split("/")
    found = transport.query("SharedConfig", owner=owner, name=name, config=f"HEAD:{file.path}")["inherited"]
    if not found:
        raise FixInput(
            f"Cannot read the shared config {file}: the repository does not exist, or the token cannot see "
            "it. A workflow's own token reads only its own repository and public ones. Correct the name, "
            "keep the file in a public repository, or pass a `github-token` with `contents: read` on both."
        )
    text = _read_file(transport, file.repo, found["config"], name=str(file), limit=config.MAX_BYTES)
    if text is None:
        raise FixInput(
            f"Cannot read the shared config {file}: it is not on the default branch, or the token lacks "
            "`contents: read` there. To name another file, write OWNER/REPO:PATH."
        )
    return text


def _as_yaml(path: str) -> str:
    return path.replace(".yml", ".yaml")


def _parse_repository(
    transport: Transport, reply: Json, config_path: str, warn: Callable[[str], None]
) -> Repository:
    """Returns the repository in a reply. Labels and files that did not fit in it take further requests."""
    found = reply["repository"]
    repo = found["nameWithOwner"]
    type_ids = {
        node["name"]: node["id"] for node in parse.nodes(found.get("issueTypes")) if node["isEnabled"]
    }
    priority_field = _priority_field(found)
    priority_ids = {option["name"]: option["id"] for option in priority_field["options"]}
    # The organisation's forms apply only where the repository has none.
    templates = parse.files_in(found["templates"] or (reply["inherited"] or {}).get("templates"))
    config_blob = found["config"] or found["configAlias"]
    codeowners_blob = _codeowners_blob(found, warn)
    return Repository(
        name=repo,
        url=found["url"],
        account=reply["viewer"]["login"],
        labels=tuple(_read_labels(transport, found["labels"])),
        native_types=tuple(type_ids),
        config=_read_file(transport, repo, config_blob, name=config_path, limit=config.MAX_BYTES),
        codeowners=_read_file(
            transport, repo, codeowners_blob, name="CODEOWNERS", limit=codeowners.MAX_BYTES
        ),
        forms=read_forms(templates.items()),
        native_priorities=tuple(priority_ids),
        workflow=(found.get("workflow") or {}).get("text"),
        released_at=parse.time((found["latestRelease"] or {}).get("createdAt")),
        id=found["id"],
        head=(found["head"] or {}).get("oid"),
        native_type_ids=type_ids,
        priority_field_id=priority_field["id"],
        native_priority_ids=priority_ids,
    )


def _priority_field(repository: Json) -> Json:
    """Returns the organisation's Priority field, or an empty field if it has none."""
    for field in parse.nodes(repository.get("issueFields")):
        if parse.is_priority_field(field):
            return field
    return {"id": "", "options": []}


def _codeowners_blob(repository: Json, warn: Callable[[str], None]) -> Json | None:
    """Returns the CODEOWNERS file that GitHub uses: the first of three places, unless it is too large."""
    blob: Json | None = repository["codeowners0"] or repository["codeowners1"] or repository["codeowners2"]
    if blob and blob["byteSize"] >= codeowners.MAX_BYTES:
        warn("CODEOWNERS is 3 MB or more, so GitHub ignores it, and so does the action. Shorten it.")
        return None
    return blob


def _read_labels(transport: Transport, connection: Json) -> Iterator[Label]:
    """Yields the labels on the page in hand, and then requests the other pages."""
    while True:
        for node in parse.nodes(connection):
            yield Label(
                name=node["name"],
                description=node["description"] or "",
                created_at=parse.time(node["createdAt"]),
                id=node["id"],
            )
        if not (after := parse.next_cursor(connection)):
            return
        connection = transport.query("Labels", after=after)["repository"]["labels"]


def _read_file(transport: Transport, repo: str, blob: Json | None, *, name: str, limit: int) -> str | None:
    """Returns a file's text, or None if it is missing. GraphQL cuts a long file short, so REST reads that."""
    if not blob:
        return None
    if blob["byteSize"] > limit:
        raise too_large(name, limit)
    if blob["text"] is None:
        raise FixInput(f"{name} is not UTF-8 text. Save it as UTF-8.")
    if not blob["isTruncated"]:
        return str(blob["text"])
    whole = transport.get(f"/repos/{repo}/git/blobs/{blob['oid']}")
    if whole is None:
        raise RetryNextRun(f"Could not read all of {name}.")
    return base64.b64decode(whole["content"]).decode(errors="replace")
