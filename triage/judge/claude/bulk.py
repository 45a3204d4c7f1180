"""Collects many questions and has them answered together: from disk, in batches, or by ordinary calls."""

from collections import Counter, deque
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from triage.backlog.report import cost_notice
from triage.judge.claude import prices
from triage.judge.claude.answer_cache import AnswerCache, digest
from triage.judge.claude.answers import Answer, Triage, read_reply, usage_of
from triage.judge.claude.batches import MAX_REQUESTS, Batches, NotServed
from triage.judge.claude.faults import BadAnswer, Busy
from triage.judge.claude.messages import WORKERS, Messages
from triage.judge.claude.questions import Question
from triage.judge.meter import Meter
from triage.model.clock import Deadline
from triage.model.errors import AskPerson, StopRun
from triage.model.progress import ShowProgress
from triage.model.settings import Settings
from triage.model.usage import Usage
from triage.text.escaping import plural

BATCH_DISCOUNT = 0.5
BATCH_TRIES = 2  # for a request that errored or expired, which costs nothing
FIRST_POLL, LONGEST_POLL = 2.0, 60.0  # seconds
SAY_EVERY = 300.0  # seconds of waiting


class Unfinished(StopRun):
    """The run is out of time. All that was paid for is kept, and the same command goes on from there."""


@dataclass(frozen=True)
class Voice:
    """How long work speaks to the person who waits for it."""

    confirm: Callable[[str], None]  # raises if they will not pay
    say: Callable[[str], None]
    progress: ShowProgress


def estimate(questions: Collection[Question[Any]], duplicate_model: str, batched: bool) -> float | None:
    """From the requests' real size, with the second opinions that first calls lead to.

    A batch may miss the prompt cache, so none is counted on there.
    """
    total = Usage()
    for question in questions:
        first, (fixed, varying) = question.shape is Triage, question.tokens()
        cached = fixed if question.cached and not batched else 0
        usual = prices.FIRST_CALL if first else prices.SECOND_CALL
        own = replace(usual, input_tokens=fixed + varying - cached, cache_read_tokens=cached)
        second = prices.cost(duplicate_model, prices.SECOND_CALL) if first else 0.0
        total += Usage(cost=prices.cost(question.model, own))
        total += Usage(cost=second and second * prices.SHARE_COMPARED)
    return total.cost and total.cost * (BATCH_DISCOUNT if batched else 1)


class Bulk:
    """A sender whose futures are done only after `flush`."""

    def __init__(
        self,
        settings: Settings,
        messages: Messages,
        kept: AnswerCache,
        deadline: Deadline,
        meter: Meter,
        voice: Voice,
        batched: bool,
    ) -> None:
        self.kept = kept
        self._settings, self._messages, self._deadline = settings, messages, deadline
        self._meter, self._voice = meter, voice
        self._batches = Batches(messages.connected, kept, deadline)
        self._batched = batched and settings.provider == "anthropic"
        self._open: dict[str, tuple[Question[Any], Future[Any]]] = {}
        self._proven: set[str] = set()  # models that have answered an ordinary call
        self._tries: Counter[str] = Counter()
        self._unbatchable: set[str] = set()
        self._reused = 0
        self._confirmed = False

    def ask(self, question: Question[Answer]) -> Future[Answer]:
        key = digest(question.issue, question.model, self._settings.effort, question.rules, question.message)
        _, future = self._open.setdefault(key, (question, Future()))
        self._reused += self._answer_from_disk(key)
        return future

    def flush(self) -> None:
        while self._open:
            under_way = self._batches.under_way() if self._settings.provider == "anthropic" else {}
            awaited = {
                name: keys for name, keys in under_way.items() if not self._open.keys().isdisjoint(keys)
            }
            sent = {key for keys in awaited.values() for key in keys}
            if unsent := [key for key in self._open if key not in sent]:
                self._send(unsent)
            else:
                self._wait(awaited)

    def _send(self, keys: list[str]) -> None:
        if not self._confirmed:
            questions = [self._open[key][0] for key in keys]
            cost = estimate(questions, self._settings.duplicate_model, self._batched)
            self._voice.confirm(cost_notice(len(keys), self._reused, cost, self._batched))
            self._confirmed = True
        self.kept.save()
        # One ordinary call goes first. It shows a bad key, or what the model rejects, now and not in an hour.
        scouts = {q.model: key for key in keys if (q := self._open[key][0]).model not in self._proven}
        if alone := (
            [*scouts.values()] or [*self._unbatchable.intersection(keys)] if self._batched else keys
        ):
            self._proven.update(scouts)
            self._call(alone)
            return
        self._stop_if_late()
        try:
            self._batches.submit(
                {key: self._messages.params(self._open[key][0]) for key in keys[:MAX_REQUESTS]}
            )
        except NotServed as fault:
            self._voice.say(f"Message Batches are not offered here, so it takes ordinary calls. {fault}")
            self._batched = self._confirmed = False

    def _call(self, keys: list[str]) -> None:
        """A few at a time, so that a stop waits for the calls that are paid for and starts no more."""
        waiting, stop = deque(keys), None
        calls: dict[Future[Any], str] = {}
        with self._voice.progress("Asking Claude") as advance:
            while calls or (waiting and self._deadline.left and not stop):
                while waiting and len(calls) < WORKERS and self._deadline.left and not stop:
                    key = waiting.popleft()
                    calls[self._messages.ask(self._open[key][0])] = key
                for call in wait(calls, return_when=FIRST_COMPLETED).done:
                    key, fault = calls.pop(call), call.exception()
                    if fault is None or isinstance(fault, AskPerson):
                        self._keep(key, fault or call.result())
                    elif isinstance(fault, StopRun):
                        stop = fault
                    else:
                        self._open.pop(key)[1].set_exception(fault)
                self.kept.save()
                advance(len(keys) - len(waiting) - len(calls), len(keys))
        if stop:
            raise stop
        if waiting:
            self._stop_if_late()

    def _wait(self, batches: dict[str, list[str]]) -> None:
        """Anthropic counts a batch's answers only when it ends, so time is all the progress there is."""
        pause, began, said = FIRST_POLL, self._deadline.elapsed, 0
        keys = [key for key in dict.fromkeys(k for ks in batches.values() for k in ks) if key in self._open]
        ends: dict[str, str] = {}
        while True:
            batches = {name: held for name, held in batches.items() if not self._collect(name, held, ends)}
            if not batches:
                break
            what, waited = (
                f"{plural(len(keys), 'answer')} in {', '.join(batches)}",
                self._deadline.elapsed - began,
            )
            if waited >= said * SAY_EVERY:
                so_far = (
                    f"{waited / 60:.0f} minutes so far" if said else "You may stop, and run it again later"
                )
                self._voice.say(f"Waiting for {what}. {so_far}.")
                said += 1
            if not self._deadline.wait(pause):
                raise Unfinished(f"Claude is still working on {what}.")
            pause = min(pause * 1.5, LONGEST_POLL)
        for key in keys:
            if key in self._open and key not in self._unbatchable:
                self._tries[key] += 1
                if self._tries[key] >= BATCH_TRIES or ends.get(key) == "canceled":
                    why = (
                        f"The batch gave no answer ({ends.get(key, 'lost')}). Run it again to ask once more."
                    )
                    self._open.pop(key)[1].set_exception(Busy(why))

    def _collect(self, name: str, held: list[str], ends: dict[str, str]) -> bool:
        """Whether the batch has ended. `ends` learns how its requests did."""
        if (results := self._batches.results(name)) is None:
            return False
        for key, result in results:
            ends[key] = result.type
            if result.type == "succeeded" and key in self._open:
                question = self._open[key][0]
                usage = usage_of(result.message, question.model)
                self._meter.add(
                    question.issue, replace(usage, cost=usage.cost and usage.cost * BATCH_DISCOUNT)
                )
                try:
                    self._keep(key, read_reply(result.message, question.shape))
                except AskPerson as refusal:
                    self._keep(key, refusal)
                except BadAnswer:
                    self._unbatchable.add(key)  # an ordinary call makes room for a longer answer
        # Answers that this run did not ask for stay in the batch, for a run that does.
        unread = [key for key in held if ends.get(key) == "succeeded" and key not in self._unbatchable]
        self._batches.shrink(name, [key for key in unread if not self.kept.get("answer", key)])
        return True

    def _keep(self, key: str, answer: Any) -> None:
        refused = isinstance(answer, AskPerson)
        self.kept.put("answer", key, str(answer) if refused else answer.model_dump())
        self._answer_from_disk(key)

    def _answer_from_disk(self, key: str) -> bool:
        (question, future), found = self._open[key], self.kept.get("answer", key)
        if isinstance(found, str):
            future.set_exception(AskPerson(found))
        else:
            try:
                future.set_result(question.shape.model_validate(found))
            except ValidationError:  # there is none, or an earlier release had another shape
                return False
        del self._open[key]
        return True

    def _stop_if_late(self) -> None:
        if not self._deadline.left:
            raise Unfinished(f"The run stopped with {plural(len(self._open), 'question')} still to ask.")
