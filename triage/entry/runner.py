"""Speaks the Actions runner's protocols. Nothing that it is given can become a workflow command."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from triage.entry.ownership import hand_back
from triage.model.progress import Advance
from triage.text.document import Block
from triage.text.escaping import no_commands, one_line
from triage.text.job_summary import MAX_BYTES, render_markdown

FILES_FOLDER = ".triage"  # in the workspace, the one place whose path is the same for later steps
MAX_PLAN_BYTES = MAX_BYTES - 50_000  # the rest is for the report
LONG_WORK = 100  # items


class Runner:
    def __init__(self, environment: Mapping[str, str], hide: Callable[[str], str]) -> None:
        self._environment = environment
        self.hide = hide

    def log(self, text: str) -> None:
        print(no_commands(one_line(self.hide(text))), flush=True)

    @contextmanager
    def progress(self, what: str) -> Iterator[Advance]:
        """A line in the log for each tenth of long work."""
        shown = 0

        def advance(done: int, total: int) -> None:
            nonlocal shown
            if total >= LONG_WORK and done * 10 // total > shown:
                shown = done * 10 // total
                self.log(f"{what}: {done:,} of {total:,}")

        yield advance

    def annotate(self, level: str, text: str) -> None:
        print(f"::{level}::{no_commands(one_line(self.hide(text))).replace('%', '%25')}", flush=True)

    def summarise(self, blocks: list[Block]) -> None:
        self._append("GITHUB_STEP_SUMMARY", render_markdown(blocks, self.hide))

    def summarise_plan(self, plan: str) -> None:
        """After the report, and as much of it as fits. Users' text in a plan is inert already."""
        data = self.hide(plan).encode(errors="replace")
        if len(data) > MAX_PLAN_BYTES:
            data = data[: data.rfind(b"\n", 0, MAX_PLAN_BYTES)]
            data += b"\n\nThe rest does not fit in a job summary. The `plan-file` output has all of it.\n"
        self._append("GITHUB_STEP_SUMMARY", "\n" + data.decode())

    def output(self, values: Mapping[str, object]) -> None:
        """Each value is one line, so none needs a delimiter."""
        lines = (f"{name}={'' if value is None else value}\n" for name, value in values.items())
        self._append("GITHUB_OUTPUT", self.hide("".join(lines)))

    def leave_file(self, name: str, text: str) -> str | None:
        """For later steps. Gives its path from the workspace, or None with a warning."""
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
        hand_back([folder, folder / ".gitignore", folder / name])
        return f"{FILES_FOLDER}/{name}"

    def _append(self, variable: str, text: str) -> None:
        if path := self._environment.get(variable):
            with Path(path).open("a", encoding="utf-8", errors="replace") as file:
                file.write(text)
