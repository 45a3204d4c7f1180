"""Each provider through its real client. Credentials are made up and explicit, so no default chain runs."""

import json

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.standins.claude import AWS, FEDERATED_TOKEN, KEY, OIDC_REQUEST_TOKEN, failure, message, model_of
from tests.standins.runner import opened, start_entrypoint
from tests.standins.server import StandIn

DONE = ["bug", "p2", "auto-triaged"]
KEYLESS = {
    "anthropic_api_key": "",
    "anthropic_federation_rule_id": "fdrl_1",
    "anthropic_organization_id": "org-1",
    "anthropic_service_account_id": "svac_1",
}


def through(repo, provider, environment=None, **inputs):
    """A duplicate, so that both models are called."""
    _, twin = repo.twins()
    inputs = {"provider": provider, "anthropic_api_key": "", "base_url": repo.claude.url} | inputs
    step = repo.triage(twin, environment=environment, **inputs)
    assert (step.status, twin.labels, twin.is_open) == (0, DONE, False), step.log
    return repo.claude.calls


def test_bedrock_signs_with_the_jobs_role_and_uses_inference_profiles(repo):
    first, second = through(repo, "bedrock", AWS)
    assert first.path == "/model/global.anthropic.claude-sonnet-5-6/invoke"
    assert second.path == "/model/global.anthropic.claude-opus-5-6/invoke"
    assert "Credential=AKIAMADEUP/" in first.headers["authorization"]
    assert "/eu-west-1/bedrock/" in first.headers["authorization"]


def test_bedrock_copes_with_the_older_models(repo):
    models = {"model": "us.anthropic.claude-sonnet-4-6", "duplicate_model": "claude-opus-4-7"}
    first, rejected, again = through(repo, "bedrock", AWS, bedrock_api_key=KEY, **models)
    assert first.path == "/model/us.anthropic.claude-sonnet-4-6/invoke" and rejected.reply.status == 400
    assert "format" not in again.json["output_config"] and '"new_quote"' in again.json["system"][0]["text"]


def test_bedrock_ids_that_need_a_suffix_get_it(repo):
    calls = through(repo, "bedrock", AWS, model="claude-haiku-4-5", duplicate_model="claude-opus-4-6")
    assert [call.path.split("/")[2].removeprefix("global.anthropic.") for call in calls] == [
        "claude-haiku-4-5-20251001-v1:0",
        "claude-opus-4-6-v1",
    ]


def test_vertex(repo):
    first, _ = through(repo, "vertex", vertex_project_id="my-project", vertex_access_token=KEY)
    assert (
        first.path
        == "/projects/my-project/locations/global/publishers/anthropic/models/claude-sonnet-5-6:rawPredict"
    )


@pytest.mark.parametrize(
    ("provider", "ids"),
    [
        ("bedrock", ["claude-haiku-4-5-20251001-v1:0", "claude-opus-4-5-20251101-v1:0"]),
        ("vertex", ["claude-haiku-4-5@20251001", "claude-opus-4-5@20251101"]),
    ],
)
def test_the_clouds_get_the_dated_ids_of_the_4_5_models(repo, provider, ids):
    inputs = {"model": "claude-haiku-4-5", "duplicate_model": "claude-opus-4-5"}
    calls = through(repo, provider, AWS, vertex_project_id="my-project", vertex_access_token=KEY, **inputs)
    assert [model_of(call).removeprefix("global.anthropic.") for call in calls] == ids


def use_google_credentials(repo, monkeypatch, **fields):
    """Names a made-up key file, whose token comes from the stand-in."""
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    account = {
        "type": "service_account",
        "client_email": "triage@made-up.example",
        "private_key": key.decode(),
        "token_uri": f"{repo.claude.url}/google/token",
    }
    path = repo.folder / "google.json"
    path.write_text(json.dumps(account | fields))
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(path))
    monkeypatch.delenv("GCLOUD_PROJECT", raising=False)
    # Whatever else the library might ask for stays on this machine.
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, repo.claude.url)
    for name in ("GCE_METADATA_HOST", "GCE_METADATA_IP"):
        monkeypatch.setenv(name, repo.claude.url.removeprefix("http://"))


@pytest.mark.parametrize(("given", "used"), [("", "from-the-file"), ("my-project", "my-project")])
def test_the_vertex_project_defaults_to_that_of_the_credentials(repo, monkeypatch, given, used):
    use_google_credentials(repo, monkeypatch, project_id="from-the-file")
    first, _ = through(repo, "vertex", vertex_project_id=given)
    assert first.path.startswith(f"/projects/{used}/")
    assert first.headers["authorization"] == f"Bearer {FEDERATED_TOKEN}"


def test_a_vertex_access_token_needs_the_project(repo):
    step = repo.triage(repo.crash(), provider="vertex", vertex_access_token=KEY, base_url=repo.claude.url)
    assert (step.status, repo.github.requests) == (2, []) and "`vertex-project-id`" in step.errors[0]


def test_google_credentials_without_a_project_name_the_input(repo, monkeypatch):
    use_google_credentials(repo, monkeypatch)
    step = repo.triage(repo.crash(), provider="vertex", base_url=repo.claude.url)
    assert (step.status, repo.claude.requests) == (1, []) and "`vertex-project-id`" in step.errors[0]


@pytest.mark.parametrize(("time_limit", "seconds"), [("8", [115, 230, 461]), ("100s", [115, 130, 130])])
def test_the_timeout_grows_with_the_room_for_the_answer_up_to_the_time_limit(repo, time_limit, seconds):
    repo.claude.intercept = lambda request: message("{", "max_tokens")
    repo.triage(repo.crash(), time_limit=time_limit)
    assert [round(float(call.headers["x-stainless-read-timeout"])) for call in repo.claude.calls] == seconds


def test_foundry_takes_deployment_names_whose_price_is_unknown(repo):
    first, second = through(repo, "foundry", foundry_api_key=KEY, model="quick", duplicate_model="careful")
    assert (first.json["model"], second.json["model"]) == ("quick", "careful")
    assert "price unknown" in (repo.folder / "summary").read_text()


def test_a_gateway_gets_the_key_in_both_headers(repo):
    first, _ = through(
        repo, "anthropic", anthropic_api_key=f" {KEY}\n", base_url=f"{repo.claude.url}/gateway"
    )
    assert first.path == "/gateway/v1/messages"
    assert (first.headers["x-api-key"], first.headers["authorization"]) == (KEY, f"Bearer {KEY}")


def test_a_model_without_effort_is_asked_again_without_it(repo):
    rejected, again, _ = through(repo, "anthropic", anthropic_api_key=KEY, model="claude-haiku-4-5")
    assert rejected.reply.status == 400 and list(again.json["output_config"]) == ["format"]


def oidc(repo):
    return {
        "ACTIONS_ID_TOKEN_REQUEST_URL": f"{repo.claude.url}/oidc?api-version=2.0",
        "ACTIONS_ID_TOKEN_REQUEST_TOKEN": OIDC_REQUEST_TOKEN,
    }


def test_keyless_sign_in_exchanges_githubs_token_once(repo):
    calls = through(repo, "anthropic", oidc(repo), **KEYLESS)
    (exchange,) = (request for request in repo.claude.requests if request.path == "/v1/oauth/token")
    assert exchange.json["assertion"] == "jwt-for-https://api.anthropic.com"
    assert {call.headers["authorization"] for call in calls} == {f"Bearer {FEDERATED_TOKEN}"}


@pytest.mark.parametrize(
    ("path", "advice"), [("/v1/oauth/token", "federation rule"), ("/oidc", "`id-token: write`")]
)
def test_a_refused_keyless_sign_in_stops_the_run(repo, path, advice):
    repo.claude.intercept = lambda request: (
        failure(403, "permission_error", "No") if request.path == path else None
    )
    step = repo.triage(repo.crash(), environment=oidc(repo), **KEYLESS)
    assert (step.status, repo.world.issues[1].labels) == (1, []) and advice in step.errors[0]


@pytest.mark.parametrize(
    ("inputs", "advice"),
    [
        (KEYLESS, "`id-token: write`"),
        (KEYLESS | {"anthropic_service_account_id": ""}, "`anthropic-service-account-id`"),
        ({"provider": "bedrock"}, "`aws-region`"),
        ({"provider": "foundry"}, "`foundry-api-key`"),
        ({"provider": "foundry", "foundry_api_key": KEY}, "`foundry-resource`"),
    ],
)
def test_missing_provider_settings_are_named(repo, inputs, advice):
    step = repo.triage(repo.crash(), **inputs)
    assert (step.status, repo.github.requests) == (2, []) and advice in step.errors[0]


def test_an_older_enterprise_server_still_closes_and_reopens(repo):
    repo.github.older, repo.github.limit = True, None
    server = {
        "GITHUB_API_URL": f"{repo.github.url}/api/v3",
        "GITHUB_GRAPHQL_URL": f"{repo.github.url}/api/graphql",
    }
    _, twin = repo.twins()
    assert repo.triage(twin, environment=server).status == 0
    assert (twin.state_reason, twin.labels, len(twin.comments)) == ("NOT_PLANNED", DONE, 1)
    assert all(request.path.startswith("/api/") for request in repo.github.requests)
    assert repo.triage(repo.crash(minutes=0), environment=server).records[0]["similar"] == [1]
    repo.world.comment(twin, "/reopen", by=twin.author)
    repo.sweep(environment=server)
    assert twin.is_open


def test_all_three_clients_go_through_a_proxy(live):
    """The stand-ins take absolute URLs, so one can play the proxy for all three."""

    class Proxy(StandIn):
        def answer(self, request):
            servers = (live.github, live.claude, live.slack)
            return next(s for s in servers if s.url.endswith(request.headers["host"])).serve(request)

    proxy, issue = Proxy(), live.crash()
    environment = live.step_environment(
        ("workflow_dispatch", {}), {"http_proxy": proxy.url, "HTTP_PROXY": proxy.url}
    )
    step = live.finish(start_entrypoint(environment))
    proxy.close()
    assert (step.status, issue.labels, len(live.slack.messages)) == (0, DONE, 1), step.log
    assert len(proxy.requests) == sum(
        len(server.requests) for server in (live.github, live.claude, live.slack)
    )


def test_empty_variables_do_not_reach_the_sdk(live):
    issue = live.crash()
    blanks = {"ANTHROPIC_BASE_URL": "", "ANTHROPIC_API_KEY": "", "ANTHROPIC_CUSTOM_HEADERS": ""}
    step = live.finish(
        start_entrypoint(live.step_environment(opened(issue), blanks, base_url=live.claude.url))
    )
    assert (step.status, issue.labels) == (0, DONE), step.log
