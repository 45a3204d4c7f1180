"""The repository's labels as things to write: created on first use, and found to be archived."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count
from urllib.parse import quote

from triage.github.transport import Transport
from triage.model.errors import LabelsArchived, RetryNextRun, StopRun
from triage.project.project import Project
from triage.project.stored_dates import StoredDates


class LabelStore:
    def __init__(self, transport: Transport, project: Project, stored_dates: StoredDates) -> None:
        """`stored_dates` go into the mark's description, if that label has to be created."""
        self._transport = transport
        self._project = project
        self._stored_dates = stored_dates
        self._path = f"/repos/{project.repository.name}/labels"
        self._ids = {label.name.casefold(): label.id for label in project.repository.labels}
        self._refusal: StopRun | None = None

    def ids(self, names: Sequence[str]) -> list[str]:
        """Returns the labels' node ids, and creates those that are missing."""
        return [self._ids.get(name.casefold()) or self._create(name) for name in names]

    def _description(self, name: str, stored_dates: StoredDates) -> str:
        labels, known = self._project.labels, self._project.mark_label
        description = labels.style(name).description
        if not labels.is_mark(name):
            return description
        return stored_dates.written_into((known and known.description) or description)

    def _create(self, name: str) -> str:
        if self._refusal:
            raise self._refusal
        wanted = {
            "name": name,
            "color": self._project.labels.style(name).colour,
            "description": self._description(name, self._stored_dates),
        }
        try:
            label = self._transport.post(self._path, wanted)
        except StopRun as refusal:
            self._refusal = refusal
            raise
        # Another run may have been first.
        label = label or self._transport.get(f"{self._path}/{quote(name, safe='')}")
        if not label:
            raise RetryNextRun(f"GitHub would not create the label `{name}`. Create it by hand.")
        if label.get("archived_at"):
            self._raise_archived(frozenset([label["name"]]))
        self._ids[name.casefold()] = str(label["node_id"])
        return self._ids[name.casefold()]

    def archived(self) -> frozenset[str]:
        """Lists the archived labels. Only the REST API shows them, so a run asks only after a fault."""
        names: set[str] = set()
        for page in count(1):
            labels = self._transport.get(self._path, per_page=100, page=page) or []
            names |= {label["name"] for label in labels if label.get("archived_at")}
            if len(labels) < 100:
                break
        return frozenset(names)

    def raise_if_archived(self, names: Sequence[str]) -> None:
        """Raises if that is why these labels could not be added."""
        if names and (archived := self.archived()).intersection(names):
            self._raise_archived(archived)

    def _raise_archived(self, names: frozenset[str]) -> None:
        if self._project.labels.mark in names:
            raise StopRun(
                f"The label `{self._project.labels.mark}` is archived. Unarchive it: the action needs it."
            )
        raise LabelsArchived(names)

    def save_start_date(self) -> None:
        """Creates the mark if need be, and puts the start into its description."""
        self.ids([self._project.labels.mark])
        if self._project.mark_label and self._stored_dates != self._project.stored_dates:
            self._describe(self._stored_dates)

    def save_digest_time(self, firing: datetime, sent: datetime) -> None:
        self._describe(replace(self._stored_dates, digest=firing, sent=sent))

    def _describe(self, stored_dates: StoredDates) -> None:
        mark = self._project.labels.mark
        self._transport.mutate(
            "Describe", {"id": self.ids([mark])[0], "description": self._description(mark, stored_dates)}
        )
