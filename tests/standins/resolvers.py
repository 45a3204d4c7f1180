"""Answers GraphQL fields from a World, as one token sees it."""

import hashlib
import re
from bisect import bisect_left, bisect_right
from datetime import datetime
from itertools import islice

from graphql import GraphQLError

TRUNCATED_AT = 512_000
IP_ALLOW_LIST = (
    "Although you appear to have the correct authorization credentials, the `other` organization has an "
    "IP allow list enabled, and your IP address is not permitted to access this resource."
)


def stamp(time):
    return time and time.strftime("%Y-%m-%dT%H:%M:%SZ")


def oid(text):
    return hashlib.sha1(text.encode()).hexdigest()


def error(kind, message):
    return GraphQLError(message, extensions={"type": kind})


def actor(login):
    """GraphQL shows an app without the "[bot]" that REST adds."""
    kind = "Bot" if login and login.endswith("[bot]") else "User"
    return login and {"__typename": kind, "id": f"U_{login}", "login": login.removesuffix("[bot]")}


def connection(items, view=lambda item: item, first=None, last=None, after=None):
    if not 1 <= (first or last or 1) <= 100:
        raise error("EXCESSIVE_PAGINATION", "`first` and `last` must be between 1 and 100.")
    start = max(0, len(items) - last) if last else int(after or 0)
    end = len(items) if last else start + (first or 0)
    page = {"hasNextPage": end < len(items), "endCursor": str(end)}
    return {"totalCount": len(items), "pageInfo": page, "nodes": lambda _: map(view, items[start:end])}


class Resolvers:
    def __init__(self, world, token, sorted_issues, hides_duplicates=False):
        self.world = world
        self.token = token
        self.hides_duplicates = hides_duplicates
        self.sorted_issues = sorted_issues
        self.items_read = 0  # the issues and commits that a query has listed or looked up

    def need(self, scope, level="read"):
        if self.token.permissions.get(scope) not in (level, "write"):
            raise error("FORBIDDEN", "Resource not accessible by integration")

    def viewer(self, _):
        return {"login": self.token.login}

    def repository(self, _, owner=None, name=None):
        world = self.world
        wanted = f"{owner}/{name}".casefold()
        files = world.other_repositories.get(wanted) or (name == ".github" and world.inherited_files)
        if files and wanted not in world.private_repositories - self.token.private_repositories:
            return {"object": lambda _, expression: self._object(_, expression, files)}
        if owner and wanted != world.name.casefold():
            raise error("NOT_FOUND", f"Could not resolve to a Repository with the name '{owner}/{name}'.")
        return {
            "id": world.id,
            "url": f"https://github.example/{world.name}",
            "nameWithOwner": world.name,
            "object": self._object,
            "labels": lambda _, **page: connection(
                [
                    n
                    for n, label in world.labels.items()
                    if world.archived_as != "unlisted" or label["name"] not in world.archived
                ],
                self._label,
                **page,
            ),
            "issueTypes": lambda _, **page: connection(world.types, self._type, **page),
            "issueFields": lambda _, **page: connection(
                [self._priority_field()] if world.priorities else [], **page
            ),
            "latestRelease": world.released_at and {"createdAt": stamp(world.released_at)},
            "assignableUsers": lambda _, query="", **page: connection(
                sorted(login for login in world.assignable if query.casefold() in login.casefold()),
                actor,
                **page,
            ),
            "issue": self._issue_by_number,
            "issues": self._issues,
            "pullRequests": lambda _, **page: self.need("pull-requests") or connection(list(world.pulls)),
        }

    def _object(self, _, expression, files=None):
        self.need("contents")
        files, path = files or self.world.files, expression.partition(":")[2]
        if not path:
            return (
                {"__typename": "Commit", "oid": oid(str(len(files))), "history": self._history}
                if files
                else None
            )
        if path in files:
            text = files[path]
            blob = {"__typename": "Blob", "oid": oid(text), "byteSize": len(text.encode())}
            return blob | {
                "isTruncated": len(text) > TRUNCATED_AT,
                "text": None if "\0" in text else text[:TRUNCATED_AT],
            }
        inside = [name for name in files if name.startswith(f"{path}/")]
        entries = [
            {"name": name.rpartition("/")[2], "object": self._object(_, f"HEAD:{name}", files)}
            for name in inside
        ]
        return {"__typename": "Tree", "oid": oid(path), "entries": entries} if entries else None

    def _history(self, _, first, path=None):
        def view(commit):
            self.items_read += 1
            at, login, _ = commit
            return {
                "oid": oid(repr(commit)),
                "committedDate": stamp(at),
                "author": {"user": {"login": login}},
            }

        touching = (
            c
            for c in reversed(self.world.commits)
            if not path or any(f"{p}/".startswith(f"{path}/") for p in c[2])
        )
        return connection(list(islice(touching, first)), view, first)

    def _priority_field(self):
        options = [{"id": f"IFO_{name}", "name": name} for name in self.world.priorities]
        return {"__typename": "IssueFieldSingleSelect", "id": "IF_1", "name": "Priority", "options": options}

    def _label(self, name):
        label = self.world.labels.get(name.casefold()) or {"name": name, "at": None}  # deleted
        return label | {"createdAt": stamp(label["at"])}

    def _type(self, name):
        return name and {"id": f"IT_{name}", "name": name, "isEnabled": True}

    def _issue_by_number(self, _, number):
        self.need("issues")
        if number not in self.world.issues:
            raise error("NOT_FOUND", f"Could not resolve to an Issue with the number of {number}.")
        return self._counted_issue(self.world.issues[number])

    def _issues(self, _, filterBy=None, orderBy=None, after=None, **page):
        """Its cursors hold the sort key, as GitHub's do, so they outlive changes to the list."""
        self.need("issues")
        filters, order = filterBy or {}, orderBy or {"field": "CREATED_AT", "direction": "ASC"}
        if self.world.quirks.null_since_matches_nothing and filters.get("since", "absent") is None:
            return connection([], **page)
        if "assignee" in filters:
            login = filters["assignee"].casefold()
            if login not in map(str.casefold, self.world.assignable):  # the least forgiving reading
                raise error("INVALID", f"Could not find an assignee with the login '{login}'.")
            held = self.sorted_issues("assigned")
            return connection([i for i in held if i.is_open and login in map(str.casefold, i.assignees)])

        def key(issue):
            value = getattr(issue, order["field"].lower())
            return len(value) if order["field"] == "COMMENTS" else value.timestamp(), issue.number

        by_time = order["field"] != "COMMENTS"
        issues = self.sorted_issues(
            order["field"].lower() if by_time and not filters.get("since") else "updated_at"
        )
        if filters.get("since"):
            since = datetime.fromisoformat(filters["since"])
            issues = sorted(issues[bisect_left(issues, since, key=lambda i: i.updated_at) :], key=key)
        if filters.get("states"):
            issues = sorted((issue for issue in issues if issue.is_open), key=key)
        if wanted := set(map(str.casefold, filters.get("labels") or ())):
            needed = len(wanted) if self.world.quirks.labels_filter_means_all else 1
            issues = [i for i in issues if len(wanted & set(map(str.casefold, i.labels))) >= needed]
        for value in filters.get("issueFieldValues") or ():
            issues = [issue for issue in issues if f"IFO_{issue.priority}" == value["singleSelectOptionId"]]
        cursor = after and tuple(map(float, after.split()))
        if order["direction"] == "DESC":
            issues = issues[: bisect_left(issues, cursor, key=key) if cursor else None][::-1]
        elif cursor:
            issues = issues[bisect_right(issues, cursor, key=key) :]
        result = connection(issues, self._counted_issue, **page)
        shown = issues[: page.get("first", 0)]
        result["pageInfo"]["endCursor"] = " ".join(map(str, key(shown[-1]))) if shown else None
        return result

    def _counted_issue(self, issue):
        self.items_read += 1
        return self._issue(issue)

    def _issue(self, issue):
        return issue and {
            "__typename": "Issue",
            "id": f"I_{issue.number}",
            "number": issue.number,
            "repository": {"id": self.world.id},
            "title": issue.title,
            "body": issue.body,
            "author": actor(issue.author),
            "authorAssociation": self._association(issue.author),
            "createdAt": stamp(issue.created_at),
            "updatedAt": stamp(issue.updated_at),
            "closedAt": stamp(issue.closed_at),
            "lastEditedAt": stamp(issue.edited_at),
            "state": "OPEN" if issue.is_open else "CLOSED",
            "stateReason": "NOT_PLANNED"
            if self.hides_duplicates and issue.state_reason == "DUPLICATE"
            else issue.state_reason,
            "locked": issue.locked,
            "viewerCanLabel": self.token.permissions.get("issues") == "write",
            "duplicateOf": lambda _: self._issue(self.world.issues.get(issue.duplicate_of)),
            "issueType": self._type(issue.type),
            "labels": lambda _, **page: connection(issue.labels, self._label, **page),
            "assignees": lambda _, **page: connection(issue.assignees, actor, **page),
            "reactions": lambda _, **page: connection(
                issue.reactors, lambda who: {"user": actor(who)}, **page
            ),
            "comments": lambda _, **page: connection(
                [e for e in issue.timeline if e["kind"] == "IssueComment"], self._event, **page
            ),
            "userContentEdits": lambda _, **page: connection(
                issue.revisions[::-1],
                lambda edit: {"editedAt": stamp(edit[0]), "editor": actor(edit[1]), "diff": edit[2]},
                **page,
            ),
            "issueFieldValues": lambda _, **page: connection(
                [issue.priority] if issue.priority else [], self._priority, **page
            ),
            "timelineItems": lambda _, itemTypes, **page: self._timeline(issue, itemTypes, page),
            "closedByPullRequestsReferences": lambda _, includeClosedPrs=False, **page: (
                self.need("pull-requests")
                or connection([issue] if issue.fixed_files and includeClosedPrs else [], self._pull, **page)
            ),
        }

    def _priority(self, option):
        return {"__typename": "IssueFieldSingleSelectValue", "name": option, "field": self._priority_field()}

    def _association(self, login):
        return "COLLABORATOR" if login in self.world.writers - self.world.private_members else "NONE"

    def _pull(self, issue):
        def files(_, **page):
            return connection(issue.fixed_files, lambda path: {"path": path}, **page)

        return {
            "__typename": "PullRequest",
            "merged": True,
            "repository": {"id": self.world.id},
            "files": files,
        }

    def _timeline(self, issue, item_types, page):
        if issue.broken:
            raise error("INTERNAL", "Something went wrong while executing your query.")
        wanted = {name.replace("_", "") for name in item_types}
        events = [event for event in self.world.shown_timeline(issue) if event["kind"].upper() in wanted]
        if since := page.pop("since", None):
            events = [event for event in events if event["at"] >= datetime.fromisoformat(since)]
        return connection(events, self._event, **page)

    def _event(self, event):
        if event.get("forbidden"):
            return error("FORBIDDEN", IP_ALLOW_LIST)
        return {
            "__typename": event["kind"],
            "createdAt": stamp(event["at"]),
            "actor": actor(event["actor"]),
            "author": actor(event["actor"]),
            "authorAssociation": self._association(event["actor"]),
            "id": event.get("id"),
            "body": event.get("body"),
            "isMinimized": event.get("hidden", False),
            "value": event.get("value"),
            "newValue": event.get("value"),
            "issueField": lambda _: self._priority_field(),
            "duplicate": lambda _: self._issue(self.world.issues.get(event.get("duplicate"))),
            "label": lambda _: self._label(event["label"]),
            "assignee": actor(event.get("assignee")),
            "issueType": self._type(event.get("type")),
            "willCloseTarget": event.get("will_close", False),
            "canonical": lambda _: self._issue(self.world.issues.get(event["canonical"])),
            "closer": lambda _: (
                (self.need("pull-requests") or {"__typename": "PullRequest"}) if event["by_pull"] else None
            ),
        }

    def search(self, _, query, type, first, after=None):
        words = re.findall(r'(?<!:)"([^" ]+)"', query)
        if len(re.findall(r" (?:AND|OR|NOT) ", query)) > 5 or sum(map(len, words)) > 256:
            raise error("INVALID", "The search is too long, or has more than five AND, OR or NOT operators.")
        if type == "ISSUE_ADVANCED" and " OR " in re.sub(r"\(.*\)", "", query):
            raise error("INVALID", "Outside parentheses, OR leaves the repository.")
        if type == "ISSUE" and "(" in re.sub(r'"[^"]*"', "", query):
            return connection([])  # it takes a parenthesis as text, which no issue has
        if type == "ISSUE_HYBRID" and self.world.quirks.refuses_hybrid_search:
            raise error("FORBIDDEN", "Resource not accessible by integration")
        if lacking := re.search(r'-label:"(.*)" created:(\S+)\.\.(\S+)', query):
            since, until = map(datetime.fromisoformat, lacking.group(2, 3))
            found = [
                i
                for i in self.world.issues.values()
                if i.is_open and not i.locked and lacking[1] not in i.labels
            ]
            return connection(
                [i for i in found if since <= i.created_at <= until], self._counted_issue, first, after=after
            )
        if type == "ISSUE_HYBRID":  # by words too: it says nothing of GitHub's search by meaning
            words = [word for word in query.split() if ":" not in word and len(word) > 3]

        def hits(title):
            return sum(word in title.lower() for word in words)

        found = sorted((i for i in self.world.issues.values() if hits(i.title)), key=lambda i: -hits(i.title))
        pulls = [] if "is:issue" in query else [title for title in self.world.pulls.values() if hits(title)]
        return {
            "nodes": [
                *({"__typename": "PullRequest"} for _ in pulls),
                *map(self._counted_issue, found[:first]),
            ][:first]
        }
