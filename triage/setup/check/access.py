"""Checks that the token and the models can do their work."""

from collections.abc import Iterator
from datetime import timedelta

from triage.github.reader import GitHub
from triage.model.errors import FixInput, TriageError
from triage.run.context import Context
from triage.setup.check.report import Finding

NEAR_RETIREMENT = timedelta(days=90)


def check_permissions(github: GitHub) -> Iterator[Finding]:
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
    settings = context.settings
    if settings.provider == "local":
        yield Finding("ok", "model", "The local judge needs no key. It only previews.")
        return
    try:
        settings.require_model_access()
    except FixInput as error:
        yield Finding("problem", "model", str(error))
        return
    faults = []
    probes = {model: context.messages.probe(model) for model in (settings.model, settings.duplicate_model)}
    for model, probe in probes.items():
        try:
            info = probe.result()
        except TriageError as error:
            faults.append(str(error))
            continue
        retires = info and info.retires_at
        if info and (
            info.lifecycle != "active" or (retires and retires - context.deadline.started < NEAR_RETIREMENT)
        ):
            when = f"retires on {retires:%Y-%m-%d}" if retires else "is deprecated"
            yield Finding(
                "warning", "model", f"`{model}` {when}. Set `model` or `duplicate-model` to a newer one."
            )
        else:
            yield Finding("ok", "model", f"`{model}` answers.")
    yield from (Finding("problem", "model", fault) for fault in dict.fromkeys(faults))
