"""The providers' Messages API. It answers by keywords, which says nothing of Claude's accuracy."""

import html
import json
import re

from tests.standins.server import Reply, StandIn

KEY = "sk-ant-made-up-key"
FEDERATED_TOKEN = "sk-ant-made-up-federated-token"
OIDC_REQUEST_TOKEN = "made-up-oidc-request-token"
AWS = {
    "AWS_ACCESS_KEY_ID": "AKIAMADEUP",
    "AWS_SECRET_ACCESS_KEY": "made-up-secret",
    "AWS_REGION": "eu-west-1",
}
BYTES_A_TOKEN = 2.5
_UNSUPPORTED = {"oneOf", "minimum", "maximum", "minLength", "maxLength", "maxItems"}
_TYPE_WORDS = {
    "spam": "casino",
    "docs": "typo|docs|readme",
    "question": r"\bhow\b|\?",
    "feature": "add |support ",
}


def failure(status, kind, message, code=None, **headers):
    details = {"details": {"error_code": code}} if code else {}
    body = {"type": "error", "error": {"type": kind, "message": message, **details}}
    return Reply(status, body, {name.replace("_", "-"): value for name, value in headers.items()})


def message(text, stop_reason="end_turn", **usage):
    thinking = {"type": "thinking", "thinking": "", "signature": "stand-in"}
    content = [thinking, {"type": "text", "text": text}] if text else []
    fixed = {"id": "msg_stand_in", "type": "message", "role": "assistant", "model": "stand-in"}
    counted = {"input_tokens": 10, "output_tokens": int(len(text) / BYTES_A_TOKEN)} | usage
    return Reply(200, fixed | {"content": content, "stop_reason": stop_reason, "usage": counted})


def prompt(request):
    return request.json["messages"][0]["content"]


def is_second_opinion(request):
    return prompt(request).startswith("<original ")


def model_of(request):
    """Bedrock and Vertex have it in the path."""
    return request.json.get("model") or re.search(r"/models?/([^/]+?)(/invoke|:rawPredict)", request.path)[1]


def titles(request):
    """The title of the issue in hand comes last."""
    return [html.unescape(title) for title in re.findall(r"<title>(.*)</title>", prompt(request))]


def _follow_up(shown):
    """New words answer the request, or dispute the close, unless they are a promise or thanks."""
    does = set()
    for role, words in re.findall(r'(?s)<words by="(\w+)">(.*?)</words>', shown):
        if re.search(r"(?i)never mind", words):
            does.add("withdraws")
        elif not re.search(r"(?i)will do|thank", words):
            does |= {"answers"} if "<request>" in shown else set()
            does |= {f"{role}_objects"} if 'to="close"' in shown else set()
    return sorted(does)


class Claude(StandIn):
    """An issue duplicates a similar one with the same title. `verdicts` and `opinions` override, by title.

    In an override, `duplicate_of` is short for one suspect, and `same` for the relation.
    """

    def __init__(self, port=0):
        super().__init__(port)
        self.verdicts = {}
        self.opinions = {}
        self.models = {}  # id -> what /v1/models says of it
        self._cached = set()

    @property
    def calls(self):
        return [
            request
            for request in self.requests
            if request.path != "/google/token" and "messages" in request.json
        ]

    def answer(self, request):
        bearer = request.headers.get("authorization", "")
        if request.path == "/oidc":  # GitHub's side of a keyless sign-in
            allowed = bearer == f"Bearer {OIDC_REQUEST_TOKEN}"
            return (
                Reply(200, {"value": f"jwt-for-{request.query['audience']}"}) if allowed else Reply(403, {})
            )
        if request.path == "/v1/oauth/token" and not request.json.get("service_account_id"):
            return failure(400, "invalid_request_error", "service_account_id: Field required")
        if request.path in ("/v1/oauth/token", "/google/token"):
            return Reply(200, {"access_token": FEDERATED_TOKEN, "token_type": "Bearer", "expires_in": 3600})
        offered = {
            bearer.removeprefix("Bearer "),
            request.headers.get("api-key"),
            request.headers.get("x-api-key"),
        }
        if not (offered & {KEY, FEDERATED_TOKEN} or bearer.startswith("AWS4-HMAC-SHA256 ")):
            return failure(401, "authentication_error", f"invalid key {bearer}")
        if found := re.fullmatch(r"/v1/models/(.+)", request.path):
            return Reply(
                200, {"id": found[1], "type": "model", "lifecycle": "active"} | self.models.get(found[1], {})
            )
        return self.complete(request)

    def complete(self, request):
        if problem := self._problem(request):
            return failure(400, "invalid_request_error", problem)
        if "system" not in request.json:
            return message("OK")
        answer = self._opinion(request) if is_second_opinion(request) else self._verdict(request)
        return message(json.dumps(answer), **self._usage(request))

    def _problem(self, request):
        body = request.json
        schema = body.get("output_config", {}).get("format", {}).get("schema")
        if rejected := {"temperature", "top_p", "top_k", "thinking", "tool_choice"} & set(body):
            return f"{rejected.pop()}: Extra inputs are not permitted"
        if "sonnet-4-6" in request.path and body.get("anthropic_version") != "bedrock-2023-05-31":
            return "Invalid API version"
        if "opus-4-7" in request.path and schema:
            return "output_config.format: Extra inputs are not permitted"
        if "haiku-4-5" in body.get("model", "") and "effort" in body.get("output_config", {}):
            return "This model does not support the effort parameter."
        if schema and schema.get("additionalProperties") is not False:
            return "schema: additionalProperties must be false"
        if schema and any(_UNSUPPORTED & set(part) for part in schema["properties"].values()):
            return "schema: unsupported keyword"
        return None

    def _usage(self, request):
        (system,) = request.json["system"]
        fixed = int(len(system["text"] + json.dumps(request.json.get("output_config"))) / BYTES_A_TOKEN)
        varying = int(len(prompt(request).encode()) / BYTES_A_TOKEN)
        if "cache_control" not in system:
            return {"input_tokens": fixed + varying}
        kind = "cache_read_input_tokens" if system["text"] in self._cached else "cache_creation_input_tokens"
        self._cached.add(system["text"])
        return {"input_tokens": varying, kind: fixed}

    def _verdict(self, request):
        (title,) = titles(request)
        kind = next((kind for kind, words in _TYPE_WORDS.items() if re.search(words, title, re.I)), "bug")
        shown = re.findall(r'<i number="(\d+)"[^>]*>(.*?)(?: \| .*)?</i>', prompt(request))
        override = self.verdicts.get(title, {})
        answer = {
            "evidence": f"The stand-in read the title as {kind}.",
            "type": kind,
            "confidence": 0.9,
            "production_quote": "",
            "regression_quote": "",
            "reproducer_quote": "",
            "priority": "p2" if kind in ("bug", "feature") else "p3",
            "file": 1 if '<f id="1">' in prompt(request) else 0,
            "suspects": sorted(int(n) for n, other in shown if html.unescape(other) == title)[:1],
            "searches": [],
            "extra_labels": [],
            "replies": [],
            "vulnerability_quote": "",
            "data_loss_quote": "",
            "follow_up": _follow_up(prompt(request)),
            "bookkeeping": bool(re.search("(?i)dashboard$", title)),
        } | (override(prompt(request)) if callable(override) else override)
        return answer | ({"suspects": [answer.pop("duplicate_of")]} if "duplicate_of" in answer else {})

    def _opinion(self, request):
        *originals, new = titles(request)
        numbers = re.findall(r'<original number="(\d+)"', prompt(request))
        at = originals.index(new) if new in originals else 0
        answer = {
            "evidence": "The stand-in compared the titles.",
            "original": int(numbers[at]),
            "confidence": 0.95,
        }
        answer |= {"new_quote": new, "original_quote": originals[at], "disputed": False, "related": []}
        answer |= self.opinions.get(new, {})
        return {"relation": "same" if answer.pop("same", new in originals) else "different"} | answer
