"""One token's access to GitHub's HTTP API. It shares no code with the action, so replies come as they are."""

from functools import cached_property

import requests

WRITE_GAP = 1  # seconds, as GitHub advises


class Account:
    def __init__(self, api_url, repo, token, clock):
        self.api_url = api_url.rstrip("/")
        self.graphql_url = self.api_url.removesuffix("/v3") + "/graphql"
        self.repo = repo
        self.token = token
        self._clock = clock

    def _send(self, method, url, body, is_write):
        if is_write:
            self._clock.sleep(WRITE_GAP)
        headers = {"authorization": f"Bearer {self.token}"}
        # A redirect could lead to a repository other than the one that was found to be scratch.
        return requests.request(method, url, json=body, headers=headers, timeout=30, allow_redirects=False)

    def try_rest(self, method, path, body=None):
        """Returns the response to a request for a path under the repository, whatever its status."""
        return self._send(method, f"{self.api_url}/repos/{self.repo}{path}", body, is_write=method != "GET")

    def rest(self, method, path, body=None):
        response = self.try_rest(method, path, body)
        assert response.status_code in (200, 201), f"{method} {path}: {response.status_code} {response.text}"
        return response.json()

    def try_graphql(self, document, **variables):
        """Returns the whole reply, with any errors."""
        owner, name = self.repo.split("/")
        if "$owner" in document:
            variables |= {"owner": owner, "name": name}
        body = {"query": document, "variables": variables}
        response = self._send("POST", self.graphql_url, body, is_write=document.startswith("mutation"))
        assert response.status_code == 200, f"GraphQL: {response.status_code} {response.text}"
        return response.json()

    def graphql(self, document, **variables):
        reply = self.try_graphql(document, **variables)
        assert not reply.get("errors"), reply["errors"]
        return reply["data"]

    @cached_property
    def login(self):
        return self.graphql("query Viewer { viewer { login } }")["viewer"]["login"]

    @cached_property
    def is_app(self):
        return self.login.endswith("[bot]") or self.login == "github-actions"

    @cached_property
    def is_maintainer(self):
        if self.is_app:
            return False
        response = self.try_rest("GET", f"/collaborators/{self.login}/permission")
        # GitHub refuses to tell those who have no write access.
        return response.status_code == 200 and response.json()["permission"] in ("admin", "write")
