"""What a repository's workflows do that concerns the action: run it, or delete labels."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from triage.model.errors import FixInput
from triage.project.labels.extra import matcher
from triage.project.labels.words import key_of, words_of
from triage.project.safe_yaml import load_yaml

FOLDER = ".github/workflows"
SUFFIXES = (".yml", ".yaml")

# Whether each deletes unlisted labels unless it is told otherwise. Forks keep the name.
_PRUNES_BY_DEFAULT = {
    "ghaction-github-labeler": True,
    "action-label-syncer": True,
    "github-label-sync": True,
    "github-label-sync-action": True,
    "label-sync": False,
}
_SYNCING = {"sync", "syncer", "synchronize", "manage", "manager"}
_KEEPS = {"skipdelete", "allowaddedlabels", "dryrun"}
_DELETES = {"prune", "delete", "deleteotherlabels", "removemissing"}
_COMMAND = re.compile(r"(?<![\w-])github-label-sync(?![\w-]).*")
_LIST = re.compile(r"\.(ya?ml|json|toml|csv)$", re.IGNORECASE)
_USUAL_LIST = ".github/labels.yml"


@dataclass(frozen=True)
class LabelSync:
    """A step that makes the labels match a list."""

    workflow: str
    surely_prunes: bool
    lists: tuple[str, ...]  # paths in the repository
    spared: tuple[str, ...] = ()  # patterns

    def spares(self, label: str) -> bool:
        return any(matcher(pattern)(label) for pattern in self.spared)


def runs_the_action(workflows: Mapping[str, str]) -> list[str]:
    """The names of those that do."""
    found = (name for name, step in _steps(workflows) if _action(step) == "issue-triage-action")
    return list(dict.fromkeys(found))


def label_syncs(workflows: Mapping[str, str]) -> list[LabelSync]:
    """Those that delete labels, or may."""
    return [sync for name, step in _steps(workflows) if (sync := _sync(name, step))]


def lists_label(text: str, label: str) -> bool:
    """Whether a list, in any format, has the name as a value of its own."""
    lines = (line for line in text.splitlines() if not line.lstrip().startswith(("#", "//")))
    entry = re.compile(rf"""(?:^-?|["'\[,:=]) ?{re.escape(label)} ?(?:$|["'\]}},:#])""", re.IGNORECASE)
    return any(entry.search(" ".join(line.split())) for line in lines)


def _sync(workflow: str, step: dict[str, Any]) -> LabelSync | None:
    if command := _COMMAND.search(str(step.get("run", "")).replace("\\\n", " ")):
        name, arguments = "github-label-sync", [word.strip("\"'") for word in command[0].split()]
        short = {"-A": "allowaddedlabels", "-d": "dryrun"}
        inputs = {short.get(word, key_of(word)): "true" for word in arguments if word.startswith("-")}
        values = [word.rpartition("=")[2] for word in arguments]
    else:
        name, given = _action(step), step.get("with")
        inputs = {key_of(k): str(v).strip() for k, v in given.items()} if isinstance(given, dict) else {}
        values = [line.strip() for value in inputs.values() for line in value.splitlines()]
    # Of a project's own script, only the step's name tells.
    said = set(words_of(name or str(step.get("name", ""))))
    is_sync = said & {"label", "labels"} and said & _SYNCING and not said & {"pr", "prs", "pull"}
    if name not in _PRUNES_BY_DEFAULT and not is_sync:
        return None
    switches = {key: value.lower() for key, value in inputs.items()}
    told = [switches[key] != "false" for key in _DELETES & switches.keys()]
    prunes = any(told) if told else _PRUNES_BY_DEFAULT.get(name)
    if prunes is False or any(switches.get(key) == "true" for key in _KEEPS):
        return None
    named = [value for value in values if _LIST.search(value)]
    local = tuple(value.removeprefix("./") for value in named if "://" not in value and "${{" not in value)
    spared = tuple(line.strip() for line in inputs.get("exclude", "").splitlines())
    return LabelSync(workflow, bool(prunes), local if named else (_USUAL_LIST,), spared)


def _action(step: dict[str, Any]) -> str:
    """`owner/Name@v1` gives `name`."""
    return str(step.get("uses", "")).partition("@")[0].strip().rpartition("/")[2].lower()


def _steps(workflows: Mapping[str, str]) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, text in sorted(workflows.items()):
        # Parsing is slow, and a large project has a hundred workflows.
        if not name.lower().endswith(SUFFIXES) or not re.search("label|issue-triage", text, re.IGNORECASE):
            continue
        with suppress(FixInput):  # GitHub does not run a broken one either
            workflow = load_yaml(text.removeprefix("\ufeff"), name, as_text=True)[0]
            jobs = workflow.get("jobs") if isinstance(workflow, dict) else None
            for job in jobs.values() if isinstance(jobs, dict) else ():
                steps = job.get("steps", [job]) if isinstance(job, dict) else None  # or it calls a workflow
                if isinstance(steps, list):
                    yield from ((name, step) for step in steps if isinstance(step, dict))
