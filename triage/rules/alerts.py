"""Decides whether an issue is worth interrupting a team for. When in doubt, it is."""

from dataclasses import dataclass
from datetime import timedelta

from triage.model.issues import Alert, Priority
from triage.model.verdicts import IssueText, Verdict
from triage.project.labels import DATA_LOSS, POSSIBLE_P0, VULNERABILITY
from triage.rules.assessment import Assessment
from triage.rules.authorship import Actor
from triage.rules.classify import judged_priority
from triage.rules.history import History
from triage.rules.quotes import SHORT_QUOTE, is_quoted, reporters_words
from triage.text.markdown import own_text

BURST_WITHIN = timedelta(days=1)
MAX_QUOTE = 200  # characters
# The flag that keeps each alert until a maintainer responds. A p0 needs one only where no priority shows it.
FLAG_OF: dict[Alert, str] = {
    "p0": POSSIBLE_P0,
    "possible-p0": POSSIBLE_P0,
    "vulnerability": VULNERABILITY,
    "data-loss": DATA_LOSS,
}


@dataclass(frozen=True)
class RaisedAlert:
    kind: Alert
    quote: str = ""  # which code has found in the issue


def alert_for(
    history: History, assessment: Assessment, priority: Priority | None, original: History | None
) -> RaisedAlert | None:
    """Returns the alert that this triage raises, unless the issue or its original has raised it before.

    `priority` is as it will stand, and `original` is the issue that this one seems to repeat.
    """
    for alert in _alerts(history, assessment, priority, original):
        is_known = original is not None and alert.kind != "vulnerability" and has_raised(original, alert.kind)
        if not (is_known or _is_waiting_with(history, alert.kind, priority)):
            return alert
    return None


def _alerts(
    history: History, assessment: Assessment, priority: Priority | None, original: History | None
) -> list[RaisedAlert]:
    """Returns all that could alert, the most urgent first. After the first triage, only new words can."""
    verdict, text = assessment.verdict, assessment.text
    words = [own_text(each.body) for each in text.new_words]
    if not history.marked:
        words += reporters_words(text)
    quotes = checked_quotes(verdict, words) if verdict else {}
    if original and not history.marked and was_flagged(original, "vulnerability"):
        quotes.setdefault("vulnerability", "")

    if priority == "p0":
        is_announced = history.marked or Actor.THE_ACTION in history.prioritised_by
        production = quotes.pop("possible-p0", "")
        if history.priority != "p0" or not is_announced:
            quotes["p0"] = production
    elif verdict and "possible-p0" in quotes:
        is_p0_unlabelled = not history.project.config.prioritises("bug") and (
            judged_priority(history, verdict, verdict.type, text) == "p0"
        )
        if is_p0_unlabelled:
            quotes["p0"] = quotes.pop("possible-p0")
        elif not (text.new_words or _is_serious_and_unseen(history, verdict)):
            del quotes["possible-p0"]
    by_urgency: tuple[Alert, ...] = ("vulnerability", "p0", "data-loss", "possible-p0")
    return [RaisedAlert(kind, quotes[kind]) for kind in by_urgency if kind in quotes]


def _is_serious_and_unseen(history: History, verdict: Verdict) -> bool:
    is_serious = verdict.type == "bug" and verdict.priority <= "p1"
    return is_serious and Actor.MAINTAINER not in history.prioritised_by


def checked_quotes(verdict: Verdict, words: list[str]) -> dict[Alert, str]:
    """Returns the verdict's alarming quotes that are really among these words."""
    given: dict[Alert, str] = {
        "vulnerability": verdict.vulnerability_quote,
        "data-loss": verdict.data_loss_quote,
        "possible-p0": verdict.p0_quotes[0],
    }
    found = {kind: quote[:MAX_QUOTE] for kind, quote in given.items() if is_quoted(quote, words, SHORT_QUOTE)}
    return {} if verdict.type == "spam" else found


def reported_harm(verdict: Verdict | None, text: IssueText) -> set[Alert]:
    """Returns which of a vulnerability and a loss of data the reporter describes, in any of their words."""
    return set(checked_quotes(verdict, reporters_words(text))) - {"possible-p0"} if verdict else set()


def _flag(history: History, kind: Alert) -> str:
    return history.project.labels.name(FLAG_OF[kind]) or ""


def was_flagged(history: History, kind: Alert) -> bool:
    return history.set_by("labeled", _flag(history, kind)) is not None


def _is_waiting_with(history: History, kind: Alert, priority: Priority | None) -> bool:
    """Returns whether the issue still waits with this alert. A rise to p0 is news all the same."""
    flag = _flag(history, kind)
    if (kind == "p0" and priority == "p0") or not history.has(flag):
        return False
    return not history.has_response_since(history.labelled_at(flag))


def has_raised(earlier: History, kind: Alert) -> bool:
    """Returns whether another report of the same problem is open and shows that it has raised this alert."""
    if not earlier.snapshot.is_open:
        return False
    if earlier.priority == "p0" and kind in ("p0", "possible-p0"):
        return True
    is_upgrade = kind == "p0" and earlier.project.config.prioritises("bug")
    return was_flagged(earlier, kind) and not is_upgrade
