"""Writes to the Actions runner: the log, annotations, the job summary, outputs and files for later steps."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from triage.entry.ownership import give_to_runner
from triage.model.progress import Advance
from triage.text.document import Block
from triage.text.escaping import no_commands, one_line
from triage.text.job_summary import MAX_BYTES, render_markdown

FILES_FOLDER = ".triage"  # in the workspace, the one place whose path is the same for later steps
MAX_PLAN_BYTES = MAX_BYTES - 50_000  # the rest is for the report
LONG_WORK = 100  # items; shorter work shows no progress


class Runner:
    """The Actions runner. `hide` takes secrets out of each text, and none can become a workflow command."""

    def __init__(self, environment: Mapping[str, str], hide: Callable[[str], str]) -> None:
        self._environment = environment
        self.hide = hide

    def log(self, text: str) -> None:
        print(self._safe_line(text), flush=True)

    @contextmanager
    def progress(self, what: str) -> Iterator[Advance]:
        """Yields a function that logs a line for each tenth of long work."""
        tenths_logged = 0

        def advance(done: int, total: int) -> None:
            nonlocal tenths_logged
            if total < LONG_WORK:
                return
            tenths = done * 10 // total
            if tenths > tenths_logged:
                tenths_logged = tenths
                self.log(f"{what}: {done:,} of {total:,}")

        yield advance

    def annotate(self, level: str, text: str) -> None:
        """Shows an `error` or a `warning` on the run's page."""
        escaped = self._safe_line(text).replace("%", "%25")
        print(f"::{level}::{escaped}", flush=True)

    def summarise(self, blocks: list[Block]) -> None:
        """Adds a report to the job summary."""
        self._append("GITHUB_STEP_SUMMARY", render_markdown(blocks, self.hide))

    def summarise_plan(self, plan: str) -> None:
        """Adds as much of a backlog plan as fits to the job summary. The plan has escaped users' text."""
        data = self.hide(plan).encode(errors="replace")
        if len(data) > MAX_PLAN_BYTES:
            data = data[: data.rfind(b"\n", 0, MAX_PLAN_BYTES)]
            data += b"\n\nThe rest does not fit in a job summary. The `plan-file` output has all of it.\n"
        self._append("GITHUB_STEP_SUMMARY", "\n" + data.decode())

    def output(self, values: Mapping[str, object]) -> None:
        """Sets the step's outputs. Each value is one line, so none needs a delimiter."""
        lines = (f"{name}={'' if value is None else value}\n" for name, value in values.items())
        self._append("GITHUB_OUTPUT", self.hide("".join(lines)))

    def leave_file(self, name: str, text: str) -> str | None:
        """Writes a file for later steps. Returns its path from the workspace, or warns and returns None."""
        folder = Path(self._environment.get("GITHUB_WORKSPACE") or ".", FILES_FOLDER)
        try:
            if folder.is_symlink():
                folder.unlink()
            folder.mkdir(exist_ok=True)
            for path, content in ((folder / ".gitignore", "*\n"), (folder / name, self.hide(text))):
                path.unlink(missing_ok=True)  # the checkout may have put a link there
                path.write_text(content, encoding="utf-8", errors="replace")
        except OSError as error:
            self.annotate("warning", f"Could not write {FILES_FOLDER}/{name}: {error.strerror}.")
            return None
        give_to_runner([folder, folder / ".gitignore", folder / name])
        return f"{FILES_FOLDER}/{name}"

    def _safe_line(self, text: str) -> str:
        return no_commands(one_line(self.hide(text)))

    def _append(self, variable: str, text: str) -> None:
        """Appends to the file that an environment variable names, if it is set."""
        if path := self._environment.get(variable):
            with Path(path).open("a", encoding="utf-8", errors="replace") as file:
                file.write(text)
