"""The `triage` command. Only options live here, so that `--help` imports nothing heavy."""

from pathlib import Path
from typing import Annotated, Any

import typer

from triage.entry.process import run_and_exit

app = typer.Typer(
    help="Triage GitHub issues with Claude. Nothing is written without --apply.\n\n"
    "Credentials come from the environment: GITHUB_TOKEN, ANTHROPIC_API_KEY and SLACK_WEBHOOK_URL. "
    "Exit status: 0 done, 1 something failed, 2 bad input or settings.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _option(metavar: str, text: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False, **more)


Repo = Annotated[str | None, _option("OWNER/NAME", "A repository on GitHub.")]
Issues = Annotated[Path | None, _option("FILE", "A file from `triage export` or `gh issue list --json`.")]
Provider = Annotated[
    str | None, _option("NAME", "anthropic (default), bedrock, vertex, foundry, or local: no key.")
]
Model = Annotated[str | None, _option("ID", "The model that triages each issue.")]
DuplicateModel = Annotated[str | None, _option("ID", "The model for the second opinion on duplicates.")]
Effort = Annotated[str | None, _option("LEVEL", "low (default), medium, high, or the model's `default`.")]
BaseUrl = Annotated[str | None, _option("URL", "A gateway in front of the provider.")]
Config = Annotated[
    Path | None,
    _option("FILE", "Use this in place of .github/triage.yml."),
]
Checkout = Annotated[
    Path | None, _option("DIR", "A checkout, to search file contents.", exists=True, file_okay=False)
]
Tree = Annotated[Path | None, _option("FILE", "The project's paths, one a line.")]
Codeowners = Annotated[Path | None, _option("FILE", "Use this CODEOWNERS file.")]
ModelDir = Annotated[
    Path | None, _option("DIR", "A folder with the embedding model, so that none is downloaded.")
]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask before spending money.")]
CacheDir = Annotated[
    Path | None, _option("DIR", "Keeps past issues and Claude's answers (~/.cache/issue-triage).")
]
TimeLimit = Annotated[str | None, _option("MINUTES", "Take no new issue after this long.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON record a line, and nothing else.")]


def _execute(command: str, options: dict[str, Any]) -> None:
    from triage.entry.terminal import execute

    raise typer.Exit(execute(command, options))


@app.command()
def init(
    repo: Repo = None,
    folder: Annotated[
        Path | None,
        typer.Option(
            "--dir", metavar="DIR", help="Write here, not in this clone.", exists=True, file_okay=False
        ),
    ] = None,
    config: Config = None,
) -> None:
    """Write a workflow and a config that suit a repository. Nothing is overwritten."""
    _execute("init", locals())


@app.command()
def run(
    numbers: Annotated[
        list[str] | None, typer.Argument(metavar="NUMBER", help="Issues to triage.", show_default=False)
    ] = None,
    repo: Repo = None,
    issues: Issues = None,
    apply: Annotated[
        bool, typer.Option("--apply", help="Write to the repository, and post to Slack.")
    ] = False,
    digest: Annotated[
        bool,
        typer.Option(
            "--digest", help="Post the daily digest to Slack, with the issues that need a maintainer."
        ),
    ] = False,
    since: Annotated[
        str | None, _option("WHEN", "Take the issues updated since then: 48h, 7d, 2027-01-31.")
    ] = None,
    max_issues: Annotated[int | None, _option("N", "Triage at most this many (100).")] = None,
    time_limit: TimeLimit = None,
    cache_dir: CacheDir = None,
    provider: Provider = None,
    model: Model = None,
    duplicate_model: DuplicateModel = None,
    effort: Effort = None,
    base_url: BaseUrl = None,
    config: Config = None,
    checkout: Checkout = None,
    tree: Tree = None,
    codeowners: Codeowners = None,
    model_dir: ModelDir = None,
    json: Json = False,
) -> None:
    """Triage these issues, or catch up on all new ones, and show each decision."""
    _execute("run", locals())


@app.command()
def backtest(
    repo: Repo = None,
    issues: Issues = None,
    last: Annotated[int | None, _option("N", "Replay only the newest N. Needed with Claude.")] = None,
    yes: Yes = False,
    cache_dir: CacheDir = None,
    provider: Provider = None,
    model: Model = None,
    duplicate_model: DuplicateModel = None,
    effort: Effort = None,
    base_url: BaseUrl = None,
    config: Config = None,
    checkout: Checkout = None,
    tree: Tree = None,
    codeowners: Codeowners = None,
    model_dir: ModelDir = None,
    json: Json = False,
) -> None:
    """Triage past issues again, and compare with what maintainers did."""
    _execute("backtest", locals())


@app.command()
def backlog(
    repo: Annotated[
        str | None, _option("OWNER/NAME", "A repository on GitHub. With --issues, it only names the plan's.")
    ] = None,
    issues: Issues = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="For the plan. Default: standard output."),
    ] = None,
    last: Annotated[int | None, _option("N", "Plan only for the newest N open issues.")] = None,
    yes: Yes = False,
    time_limit: TimeLimit = None,
    cache_dir: CacheDir = None,
    provider: Provider = None,
    model: Model = None,
    duplicate_model: DuplicateModel = None,
    effort: Effort = None,
    base_url: BaseUrl = None,
    config: Config = None,
    checkout: Checkout = None,
    tree: Tree = None,
    codeowners: Codeowners = None,
    model_dir: ModelDir = None,
    json: Json = False,
) -> None:
    """Plan a clean-up of the open issues, as a checklist to edit."""
    _execute("backlog", locals())


@app.command()
def apply(
    plan: Annotated[Path, typer.Argument(metavar="PLAN", help="From `triage backlog`.", show_default=False)],
    repo: Repo = None,
    apply: Annotated[bool, typer.Option("--apply", help="Write to the repository.")] = False,
    assign: Annotated[bool, typer.Option("--assign", help="Also assign the ticked owners.")] = False,
    time_limit: TimeLimit = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Do what is ticked in a backlog plan."""
    _execute("apply", locals())


@app.command()
def audit(
    repo: Repo = None,
    since: Annotated[str | None, _option("WHEN", "How far back to look (30d).")] = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """List the recent decisions that people changed."""
    _execute("audit", locals())


@app.command()
def check(
    repo: Repo = None,
    issues: Issues = None,
    provider: Provider = None,
    model: Model = None,
    duplicate_model: DuplicateModel = None,
    base_url: BaseUrl = None,
    config: Config = None,
    checkout: Checkout = None,
    tree: Tree = None,
    codeowners: Codeowners = None,
    json: Json = False,
) -> None:
    """Check the config, labels, owners, permissions and model."""
    _execute("check", locals())


@app.command()
def export(
    repo: Repo = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Gzipped if it ends in .gz. Default: standard output."
        ),
    ] = None,
    config: Config = None,
) -> None:
    """Save a repository's issues as a tracker file, for --issues."""
    _execute("export", locals())


def main() -> None:
    def status() -> int:
        try:
            app(prog_name="triage")
        except SystemExit as stop:
            return stop.code if isinstance(stop.code, int) else 1
        return 0

    run_and_exit(status)
