"""GitHub's GraphQL and REST endpoints over a World, with tokens, permissions and rate limits."""

import base64
import re
from collections import Counter
from datetime import timedelta
from functools import cache, lru_cache
from pathlib import Path

import graphql

from tests.standins.mutations import Mutations
from tests.standins.resolvers import oid, stamp
from tests.standins.server import Reply, StandIn

SCHEMA_FILE = Path(__file__).with_name("schema.graphql")
HOUR = timedelta(hours=1)
WRITES_A_MINUTE = 80
MAX_TREE = 100_000
NOT_IN_ENTERPRISE_3_23 = ("ISSUE_HYBRID",)


@cache
def schema(age=0, lacks=()):
    lines = [line for line in SCHEMA_FILE.read_text().splitlines() if not line.strip().startswith(lacks)]
    return graphql.build_schema(
        "\n".join(line for line in lines if not line.endswith(("# newest", "# newer")[:age]))
    )


@lru_cache(maxsize=256)
def _checked(query, age, lacks):
    document = graphql.parse(query, no_location=True)
    return document, graphql.validate(schema(age, lacks), document)


def operation(request):
    """The GraphQL operation's name, or the REST method and path."""
    found = re.match(r"(?:query|mutation) (\w+)", request.json.get("query", ""))
    return found[1] if found else f"{request.method} {request.path}"


def is_write(request):
    return request.method != "GET" and not request.json.get("query", "").startswith("query")


def _points(document, variables):
    """GitHub's formula: the requests that full pages of every connection would take, over 100."""
    main, *rest = document.definitions
    fragments = {fragment.name.value: fragment for fragment in rest}

    def value(node):
        return variables.get(node.name.value) if node.kind == "variable" else node.value

    def requests(node, parents):
        total = 0
        for child in node.selection_set.selections if node.selection_set else ():
            if not all(value(directive.arguments[0].value) for directive in child.directives or ()):
                continue
            arguments = {a.name.value: a.value for a in getattr(child, "arguments", None) or ()}
            size = arguments.get("first") or arguments.get("last")
            total += parents if size or (child.kind == "field" and child.name.value == "issues") else 0
            target = fragments[child.name.value] if child.kind == "fragment_spread" else child
            total += requests(target, parents * int(value(size)) if size else parents)
        return total

    return max(1, int(requests(main, 1) / 100 + 0.5))


def _user(login, url):
    links = ("events", "followers", "following", "gists", "html", "organizations", "received_events", "repos")
    urls = {f"{name}_url": f"{url}/users/{login}" for name in (*links, "starred", "subscriptions", "avatar")}
    basics = {"login": login, "id": 1, "node_id": f"U_{login}", "type": "User", "site_admin": False}
    return basics | urls | {"url": f"{url}/users/{login}", "gravatar_id": ""}


class GitHub(StandIn):
    def __init__(self, world, port=0):
        super().__init__(port)
        self.world = world
        self.limit = (
            1000  # an hour, for GraphQL points and for REST requests; None on a server without limits
        )
        self.older = False  # an Enterprise Server without issue types or the duplicate close
        self.enterprise = False  # a later one: no issue fields, and a duplicate close reads as not planned
        self.lacks = ()  # fields and enum values that the schema leaves out, such as NOT_IN_ENTERPRISE_3_23
        self.used = Counter()
        self._reset = None
        self.recent_writes = []
        self._sorted = {}

    @property
    def writes(self):
        return [request for request in self.requests if is_write(request)]

    def answer(self, request):
        now, path = self.world.now(), re.sub(r"^/api(/v3)?", "", request.path)
        token = self.world.tokens.get(request.headers.get("authorization", "").rpartition(" ")[2])
        if not token:
            return Reply(401, {"message": "Bad credentials"})
        if self._reset is None or now >= self._reset:
            self._reset, self.used = now + HOUR, Counter()
        resource = "graphql" if path == "/graphql" else "core"
        if is_write(request):
            self.recent_writes = [at for at in self.recent_writes if now - at < timedelta(minutes=1)] + [now]
        if self.limit and self.used[resource] >= self.limit:
            spent = {"type": "RATE_LIMITED", "message": "API rate limit exceeded for installation."}
            reply = Reply(200, {"errors": [spent]}) if resource == "graphql" else Reply(403, spent)
        elif self.limit and is_write(request) and len(self.recent_writes) > WRITES_A_MINUTE:
            reply = Reply(403, {"message": "You have exceeded a secondary rate limit."}, {"retry-after": 60})
        elif resource == "graphql":
            reply = self._graphql(request, token)
        else:
            self.used["core"] += 1
            reply = self._rest(request, path, token)
        if self.limit:
            reply.headers |= {
                "x-ratelimit-limit": self.limit,
                "x-ratelimit-remaining": max(0, self.limit - self.used[resource]),
                "x-ratelimit-used": self.used[resource],
                "x-ratelimit-reset": int(self._reset.timestamp()),
                "x-ratelimit-resource": resource,
            }
        return reply

    def _sorted_issues(self, key):
        if self._sorted.get(key, (None,))[0] != self.world.version:
            issues = self.world.issues.values()
            if key == "assigned":
                listed = [issue for issue in issues if issue.assignees]
            else:
                listed = sorted(issues, key=lambda issue: (getattr(issue, key), issue.number))
            self._sorted[key] = self.world.version, listed
        return self._sorted[key][1]

    def _graphql(self, request, token):
        variables = request.json.get("variables") or {}
        age = 2 if self.older else int(self.enterprise)
        document, invalid = _checked(request.json["query"], age, self.lacks)
        if invalid:
            errors = [{"message": e.message, "extensions": {"code": "undefinedField"}} for e in invalid]
            return Reply(200, {"errors": errors})
        request.points = _points(document, variables)
        self.used["graphql"] += request.points
        root = Mutations(self.world, token, self._sorted_issues, hides_duplicates=self.enterprise)
        result = graphql.execute_sync(schema(age, self.lacks), document, root, variable_values=variables)
        heaviest = self.world.quirks.heaviest_query
        if heaviest and root.items_read > heaviest:
            message = "Something went wrong while executing your query. This may be the result of a timeout."
            return Reply(502, {"data": None, "errors": [{"message": message}]})
        errors = [{"message": e.message, "path": e.path, **(e.extensions or {})} for e in result.errors or ()]
        return Reply(200, {"data": result.data} | ({"errors": errors} if errors else {}))

    def _rest(self, request, path, token):
        world = self.world
        route = f"{request.method} {path.removeprefix(f'/repos/{world.name}')}"
        needed = (
            ("contents", "read") if "/git/" in route else ("issues", "write") if is_write(request) else None
        )
        if needed and token.permissions.get(needed[0]) not in (needed[1], "write"):
            return Reply(403, {"message": "Resource not accessible by integration"})
        if found := re.fullmatch(r"GET /git/trees/(\w+)", route):
            paths = [name for name in world.files if request.query.get("recursive") or "/" not in name]
            tree = [
                {"path": name, "mode": "100644", "type": "blob", "sha": oid(name)}
                for name in paths[:MAX_TREE]
            ]
            return Reply(200, {"sha": found[1], "tree": tree, "truncated": len(paths) > MAX_TREE})
        if found := re.fullmatch(r"GET /git/blobs/(\w+)", route):
            data = next(text for text in world.files.values() if oid(text) == found[1]).encode()
            blob = {"sha": found[1], "node_id": "B_1", "url": self.url + path, "size": len(data)}
            return Reply(200, blob | {"encoding": "base64", "content": base64.encodebytes(data).decode()})
        if route == "GET /labels":
            size, page = int(request.query["per_page"]), int(request.query["page"])
            return Reply(
                200, [*map(self._label, list(world.labels.values())[(page - 1) * size : page * size])]
            )
        if route == "POST /labels":
            given = request.json
            if (
                given["name"].casefold() in world.labels
                or len(given["name"]) > 50
                or len(given["description"]) > 100
            ):
                return Reply(422, {"message": "Validation Failed", "documentation_url": self.url})
            return Reply(
                201, self._label(world.create_label(given["name"], given["color"], given["description"]))
            )
        if (found := re.fullmatch(r"GET /labels/(.+)", route)) and found[1].casefold() in world.labels:
            return Reply(200, self._label(world.labels[found[1].casefold()]))
        if found := re.fullmatch(r"GET /collaborators/(.+)/permission", route):
            level = "write" if found[1] in world.writers else "read"
            role = {"role_name": "triage" if found[1] in world.triagers else level}
            return Reply(200, role | {"permission": level, "user": _user(found[1], self.url) | role})
        found = re.fullmatch(r"GET /orgs/(.+)/teams/(.+)/members", route)
        if found and token.permissions.get("members") and (team := f"{found[1]}/{found[2]}") in world.teams:
            return Reply(200, [_user(login, self.url) for login in world.teams[team]])
        return Reply(404, {"message": "Not Found"})

    def _label(self, label):
        shown = {key: label[key] for key in ("name", "color", "description")}
        archived_at = stamp(label["at"]) if label["name"] in self.world.archived else None
        fixed = {
            "default": False,
            "archived_at": archived_at,
            "archived_by": None,
            "url": f"{self.url}/label",
        }
        return shown | fixed | {"id": int(label["id"][3:]), "node_id": label["id"]}
