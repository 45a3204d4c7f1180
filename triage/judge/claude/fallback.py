"""Has `model` give the second opinion when `duplicate-model` gives none."""

from collections.abc import Callable

from triage.judge.claude.faults import Busy
from triage.judge.claude.messages import Messages
from triage.model.errors import AskPerson, RetryRequest, StopRun, TriageError
from triage.model.verdicts import SecondOpinion


def opinion_of_either_model(
    ask: Callable[[str], SecondOpinion], messages: Messages, warn: Callable[[str], None]
) -> SecondOpinion:
    """Calls `ask` with `duplicate-model`, and if that fails, with `model`. Raises the last fault."""
    model, duplicate_model = messages.settings.model, messages.settings.duplicate_model
    try:
        return ask(duplicate_model)
    except TriageError as error:
        if model == duplicate_model:
            raise
        fault = error
    opinion = ask(model)
    # That `model` answered the same question shows that the fault lies with `duplicate-model` alone.
    if _concerns_one_question(fault):
        warn(f"`{model}` gave a second opinion where `{duplicate_model}` gave none. {fault}")
    else:
        cause = messages.stop_using(duplicate_model, StopRun(str(fault)))
        warn(f"`{duplicate_model}` could not be used, so `{model}` gave the second opinions. {cause}")
    return opinion


def _concerns_one_question(fault: TriageError) -> bool:
    """Returns whether the next question may well be answered. A model that stays busy would hold each up."""
    return isinstance(fault, AskPerson | RetryRequest) and not isinstance(fault, Busy)
