"""Checks that the token and the models can do their work."""

from collections.abc import Iterator
from datetime import timedelta

from triage.github.reader import GitHub
from triage.model.errors import FixInput, TriageError
from triage.run.context import Context
from triage.setup.check.report import Finding

NEAR_RETIREMENT = timedelta(days=90)


def check_permissions(github: GitHub) -> Iterator[Finding]:
    """Checks that the token can label issues and read pull requests."""
    can_label, can_read_pulls = github.access()
    if not can_label and github.repository.account.endswith("[bot]"):
        # GitHub's "viewer can" fields are made for people, and a write would be the only proof.
        doubt = "GitHub does not confirm that the token can label issues. See that it has `issues: write`."
        yield Finding("warning", "permissions", doubt)
    elif not can_label:
        yield Finding("problem", "permissions", "The token cannot label issues. Give it `issues: write`.")
    if not can_read_pulls:
        yield Finding(
            "problem", "permissions", "The token cannot read past fixes. Give it `pull-requests: read`."
        )
    if can_label and can_read_pulls:
        yield Finding("ok", "permissions", "No permission is missing.")


def check_models(context: Context) -> Iterator[Finding]:
    """Checks that both models answer, and that neither is about to be retired."""
    settings = context.settings
    if settings.provider == "local":
        yield Finding("ok", "model", "The local provider needs no key. It only previews.")
        return
    try:
        settings.require_model_access()
    except FixInput as error:
        yield Finding("problem", "model", str(error))
        return
    faults: list[str] = []
    probes = {model: context.messages.probe(model) for model in (settings.model, settings.duplicate_model)}
    for model, probe in probes.items():
        try:
            info = probe.result()
        except TriageError as error:
            if model == settings.model or faults:
                faults.append(str(error))
            else:
                instead = f"`{model}` cannot be used, so `{settings.model}` will give the second opinions."
                yield Finding("warning", "model", f"{instead} {error}")
            continue
        retires_at = info.retires_at if info else None
        retires_soon = retires_at is not None and retires_at - context.deadline.started < NEAR_RETIREMENT
        is_deprecated = info is not None and info.lifecycle != "active"
        if retires_soon or is_deprecated:
            when = f"retires on {retires_at:%Y-%m-%d}" if retires_at else "is deprecated"
            advice = "Set `model` or `duplicate-model` to a newer one."
            yield Finding("warning", "model", f"`{model}` {when}. {advice}")
        else:
            yield Finding("ok", "model", f"`{model}` answers.")
    for fault in dict.fromkeys(faults):  # a bad key fails both models in the same words
        yield Finding("problem", "model", fault)
