"""Joins a repository with its config, which is all that the rules know of it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from triage.model.logins import looks_automated
from triage.model.repository import Label, Repository
from triage.project.codeowners import CodeOwners
from triage.project.config import Config
from triage.project.labels import Vocabulary
from triage.project.stored_dates import StoredDates


@dataclass(frozen=True)
class Project:
    """A repository and its config. What follows from them is worked out on first use."""

    repository: Repository
    config: Config

    @cached_property
    def labels(self) -> Vocabulary:
        return Vocabulary(self.repository, self.config)

    @cached_property
    def codeowners(self) -> CodeOwners:
        return CodeOwners(self.repository.codeowners)

    @cached_property
    def form_events(self) -> frozenset[tuple[str, str]]:
        """What the forms put on a new issue: the kind of event, and its subject, case-folded."""
        stamps = []
        for form in self.repository.forms:
            stamps += [("labeled", name) for name in form.labels]
            stamps += [("assigned", login) for login in form.assignees]
            if form.native_type:
                stamps.append(("typed", form.native_type))
        return frozenset((kind, subject.casefold()) for kind, subject in stamps)

    @cached_property
    def form_text(self) -> frozenset[str]:
        """The lines that the forms put in an issue's body."""
        return frozenset(line for form in self.repository.forms for line in form.text)

    @cached_property
    def configured_labels(self) -> frozenset[str]:
        """The labels that the config lets the action write beside those with a role, case-folded."""
        names = (*self.labels.extra, *self.config.team_labels, *self.config.reply_labels)
        return frozenset(map(str.casefold, names))

    @cached_property
    def mark_label(self) -> Label | None:
        """The `auto-triaged` label. None before the first run, or after something deleted it."""
        wanted = self.labels.mark.casefold()
        return next((label for label in self.repository.labels if label.name.casefold() == wanted), None)

    @property
    def stored_dates(self) -> StoredDates:
        return StoredDates.read(self.mark_label.description if self.mark_label else "")

    def is_automation(self, login: str) -> bool:
        return looks_automated(login) or login.casefold() in map(str.casefold, self.config.robots)

    def with_labels(self, archived: Collection[str] = (), uses: Mapping[str, int] | None = None) -> "Project":
        """Returns a copy that knows which labels turned out to be archived, and how often some are used."""
        known = {label.name: label for label in self.repository.labels}
        known |= {name: replace(known.get(name, Label(name)), archived=True) for name in archived}
        known |= {name: replace(known[name], uses=count) for name, count in (uses or {}).items()}
        return Project(replace(self.repository, labels=tuple(known.values())), self.config)
