"""Errors, named for what the caller does next."""


class TriageError(Exception):
    """The message is written for the user and holds no secret."""

    exit_status = 1


class FixInput(TriageError):
    """A setting or a file is wrong. Say what to change, and write nothing."""

    exit_status = 2


class StopRun(TriageError):
    """No further issue can succeed: bad credentials, spent credit, a retired model."""


class PauseRun(StopRun):
    """The run is out of time or of requests. Nothing has failed, and the next run goes on from here."""


class OutOfTime(PauseRun):
    """The time limit is reached. What the model has answered is still written."""


class RetryNextRun(TriageError):
    """A passing fault. Leave the issue unmarked for the next sweep, and turn the run red."""


class RetryRequest(RetryNextRun):
    """Worth another request in this run, `after` so many seconds if the server said."""

    def __init__(self, message: str, after: float | None = None) -> None:
        super().__init__(message)
        self.after = after


class SkipIssue(TriageError):
    """The issue was deleted or transferred, so nothing is left to do."""


class AskPerson(TriageError):
    """The model will not judge this issue. Hand it to a maintainer."""


class IssueChanged(RetryNextRun):
    """A write had to wait, and people may have acted meanwhile. Read the issue and decide again."""


class LabelsArchived(IssueChanged):
    """GitHub will not add these labels. Decide again without them."""

    def __init__(self, names: frozenset[str]) -> None:
        super().__init__(f"These labels are archived: {', '.join(sorted(names))}.")
        self.names = names
