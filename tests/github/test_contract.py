"""Our requests, and the stand-in's replies, against what GitHub publishes."""

import json
import re

import graphql
import jsonschema
import pytest

from tests.published import published
from tests.standins import github as stand_in
from tests.standins.runner import ROOT
from triage.github import documents

OPERATIONS = sorted(
    path.stem
    for path in documents.FOLDER.glob("*.graphql")
    if re.search(r"(?m)^(query|mutation) ", path.read_text())
)


@pytest.fixture(scope="module")
def schema():
    return graphql.build_schema(published("schema"), assume_valid=True)


@pytest.mark.parametrize("age", range(documents.OLDEST + 1))
@pytest.mark.parametrize("logins", [["ada", "bo"], []])
@pytest.mark.parametrize("name", OPERATIONS)
def test_every_graphql_document_is_valid(schema, name, age, logins):
    document = documents.build(
        name,
        {"number": [1, 2], "login": logins, "shown": [3], "path": ["a"], "label": ["b"], "since": ["c"]},
        age,
    )
    assert graphql.validate(schema, graphql.parse(document["query"])) == []


def test_the_stand_ins_schema_is_part_of_the_published_one(schema):
    ours = stand_in.schema()
    assert graphql.find_breaking_changes(ours, schema) == []
    assert len(ours.type_map) > 60


def as_json_schema(node):
    """OpenAPI 3.0's `nullable` is not JSON Schema."""
    if isinstance(node, list):
        return [as_json_schema(item) for item in node]
    if not isinstance(node, dict):
        return node
    converted = {key: as_json_schema(value) for key, value in node.items()}
    return {"anyOf": [converted, {"type": "null"}]} if node.get("nullable") is True else converted


def test_every_rest_call_and_reply_fits_the_openapi_description(repo):
    api = json.loads(published("openapi"))
    components = as_json_schema({"schemas": api["components"]["schemas"]})

    def check(value, described):
        if "$ref" in described:
            described = api["components"]["responses"][described["$ref"].rpartition("/")[2]]
        shape = as_json_schema(described["content"]["application/json"]["schema"])
        jsonschema.Draft4Validator({"allOf": [shape], "components": components}).validate(value)

    repo.world.set_codeowners("# padding\n" * 60_000 + "* @acme/cloud\n")
    repo.world.teams["acme/cloud"] = ["maintainer"]
    repo.act_as("app", members="read")
    _, twin = repo.twins()
    repo.claude.verdicts[twin.title] = {"type": "docs", "priority": "p3"}
    repo.while_thinking(lambda: repo.world.create_label("p3"))
    repo.world.archived.add(repo.world.create_label("docs")["name"])
    assert repo.triage(twin).status == 0

    seen = set()
    for request in (request for request in repo.github.requests if request.path != "/graphql"):
        method = request.method.lower()
        (path,) = (
            p
            for p, methods in api["paths"].items()
            if method in methods and re.fullmatch(re.sub(r"\{.*?\}", "[^/]+", p), request.path)
        )
        described = api["paths"][path][method]
        seen.add(described["operationId"])
        parameters = [
            api["components"]["parameters"].get(p.get("$ref", "").rpartition("/")[2], p)
            for p in described["parameters"]
        ]
        assert set(request.query) <= {parameter["name"] for parameter in parameters}
        if request.body:
            check(request.json, described["requestBody"])
        check(request.reply.body, described["responses"][str(request.reply.status)])
    calls = "".join(path.read_text() for path in (ROOT / "triage/github").glob("*.py"))
    assert len(seen) == len(re.findall(r"transport\.(?:get|post)\(", calls)), (
        "a REST call that this test misses"
    )


def test_the_published_payloads_are_handled_or_refused_clearly(repo):
    examples = {event["name"]: event["examples"] for event in json.loads(published("webhooks"))}
    handled = 0
    for name in ("issues", "issue_comment", "workflow_dispatch", "pull_request"):
        for payload in examples[name]:
            repo.world.issues.clear()
            given = payload.get("issue", {"number": 1, "title": "Due"})
            issue = repo.world.open(
                given["title"], given.get("body") or "", number=given["number"], minutes=10
            )
            step = repo.run((name, payload))
            assert step.status == (2 if name == "pull_request" else 0), step.log
            is_ignored = name == "issue_comment" and payload["sender"]["type"] == "Bot"
            is_ignored |= name == "issue_comment" and "pull_request" in given
            triages = name != "pull_request" and not is_ignored
            assert ("auto-triaged" in issue.labels) == triages
            handled += triages
    assert handled >= 4
