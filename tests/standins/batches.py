"""Anthropic's Message Batches, in the shapes of the SDK's types."""

import json
import re
from datetime import timedelta

from tests.standins.server import Reply, Request
from triage.model.clock import Clock

_ENDS = ("succeeded", "errored", "canceled", "expired")


def _error(kind, message):
    return {"type": "error", "error": {"type": kind, "message": message}}


class Batches:
    """`complete(request)` answers one request. `intercept` may return a Reply, "expired" or "canceled".

    A batch ends once `takes` has passed on `clock`. Its results come in reverse order.
    """

    def __init__(self, complete):
        self.clock = Clock()
        self.takes = timedelta(0)
        self.offered = True
        self.intercept = lambda request: None
        self.made = {}  # id -> when, and the results
        self.requests = []  # each that any batch held
        self._complete = complete

    def answer(self, request, url):
        name, results = re.fullmatch(r"/v1/messages/batches(?:/(\w+))?(/results)?", request.path).groups()
        if not self.offered or (name and name not in self.made):
            return Reply(404, _error("not_found_error", "Not found"))
        if request.method == "POST":
            return self._create(request, url)
        if not name:
            listed = [self._shown(each, url) for each in reversed(self.made)]
            return Reply(200, {"data": listed, "has_more": False, "first_id": None, "last_id": None})
        if not results:
            return Reply(200, self._shown(name, url))
        if not self._shown(name, url)["results_url"]:
            return Reply(400, _error("invalid_request_error", "The batch has not ended."))
        lines = "".join(json.dumps(row) + "\n" for row in reversed(self.made[name][1]))
        return Reply(200, lines, {"content-type": "application/x-jsonl"})

    def _create(self, request, url):
        listed = request.json["requests"]
        keys = {each["custom_id"] for each in listed}
        if not listed or len(keys) < len(listed) or not all(re.fullmatch(r"[\w-]{1,64}", k) for k in keys):
            return Reply(400, _error("invalid_request_error", "Each request needs a custom_id of its own."))
        rows = [{"custom_id": each["custom_id"], "result": self._result(each["params"])} for each in listed]
        name = f"msgbatch_{len(self.made) + 1:02}"
        self.made[name] = self.clock.now(), rows
        return Reply(200, self._shown(name, url, ended=False))

    def _result(self, params):
        request = Request("POST", "/v1/messages", {}, {}, json.dumps(params).encode())
        self.requests.append(request)
        reply = request.reply = self.intercept(request) or self._complete(request)
        if reply in _ENDS:
            return {"type": reply}
        if reply.status == 200:
            return {"type": "succeeded", "message": reply.body}
        return {"type": "errored", "error": reply.body}

    def _shown(self, name, url, ended=True):
        at, rows = self.made[name]
        ended = ended and self.clock.now() >= at + self.takes
        counts = {end: ended * sum(row["result"]["type"] == end for row in rows) for end in _ENDS}
        return {
            "id": name,
            "type": "message_batch",
            "processing_status": "ended" if ended else "in_progress",
            "request_counts": counts | {"processing": 0 if ended else len(rows)},
            "created_at": at.isoformat(),
            "expires_at": (at + timedelta(days=1)).isoformat(),
            "ended_at": (at + self.takes).isoformat() if ended else None,
            "archived_at": None,
            "cancel_initiated_at": None,
            "results_url": f"{url}/v1/messages/batches/{name}/results" if ended else None,
        }
