"""Answers GraphQL fields from a World, as one token sees it."""

import hashlib
import re
from bisect import bisect_left, bisect_right
from datetime import datetime

from graphql import GraphQLError

TRUNCATED_AT = 512_000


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
    def __init__(self, world, token, sorted_issues):
        self.world = world
        self.token = token
        self.sorted_issues = sorted_issues

    def need(self, scope, level="read"):
        if self.token.permissions.get(scope) not in (level, "write"):
            raise error("FORBIDDEN", "Resource not accessible by integration")

    def viewer(self, _):
        return {"login": self.token.login}

    def repository(self, _, owner=None, name=None):
        world = self.world
        if owner and f"{owner}/{name}".casefold() != world.name.casefold():
            raise error("NOT_FOUND", f"Could not resolve to a Repository with the name '{owner}/{name}'.")
        return {
            "id": world.id,
            "url": f"https://github.example/{world.name}",
            "nameWithOwner": world.name,
            "object": self._object,
            "labels": lambda _, **page: connection(list(world.labels), self._label, **page),
            "issueTypes": lambda _, **page: connection(world.types, self._type, **page),
            "assignableUsers": lambda _, query="", **page: connection(
                sorted(login for login in world.assignable if query.casefold() in login.casefold()),
                actor,
                **page,
            ),
            "issue": self._issue_by_number,
            "issues": self._issues,
            "pullRequests": lambda _, **page: self.need("pull-requests") or connection(list(world.pulls)),
        }

    def _object(self, _, expression):
        self.need("contents")
        files, path = self.world.files, expression.partition(":")[2]
        if not path:
            return {"__typename": "Commit", "oid": oid(str(len(files)))} if files else None
        if path in files:
            text = files[path]
            blob = {"__typename": "Blob", "oid": oid(text), "byteSize": len(text.encode())}
            return blob | {
                "isTruncated": len(text) > TRUNCATED_AT,
                "text": None if "\0" in text else text[:TRUNCATED_AT],
            }
        inside = [name for name in files if name.startswith(f"{path}/")]
        entries = [
            {"name": name.rpartition("/")[2], "object": self._object(_, f"HEAD:{name}")} for name in inside
        ]
        return {"__typename": "Tree", "oid": oid(path), "entries": entries} if entries else None

    def _label(self, name):
        label = self.world.labels[name.casefold()]
        return label | {"createdAt": stamp(label["at"])}

    def _type(self, name):
        return name and {"id": f"IT_{name}", "name": name, "isEnabled": True}

    def _issue_by_number(self, _, number):
        self.need("issues")
        if number not in self.world.issues:
            raise error("NOT_FOUND", f"Could not resolve to an Issue with the number of {number}.")
        return self._issue(self.world.issues[number])

    def _issues(self, _, filterBy=None, orderBy=None, after=None, **page):
        """Its cursors hold the sort key, as GitHub's do, so they outlive changes to the list."""
        self.need("issues")
        filters, order = filterBy or {}, orderBy or {"field": "CREATED_AT", "direction": "ASC"}
        if "assignee" in filters:
            login = filters["assignee"].casefold()
            if login not in map(str.casefold, self.world.assignable):  # the least forgiving reading
                raise error("INVALID", f"Could not find an assignee with the login '{login}'.")
            held = self.sorted_issues("assigned")
            return connection([i for i in held if i.is_open and login in map(str.casefold, i.assignees)])

        def key(issue):
            return getattr(issue, order["field"].lower()).timestamp(), issue.number

        issues = self.sorted_issues(order["field"].lower() if not filters.get("since") else "updated_at")
        if filters.get("since"):
            since = datetime.fromisoformat(filters["since"])
            issues = sorted(issues[bisect_left(issues, since, key=lambda i: i.updated_at) :], key=key)
        cursor = after and tuple(map(float, after.split()))
        if order["direction"] == "DESC":
            issues = issues[: bisect_left(issues, cursor, key=key) if cursor else None][::-1]
        elif cursor:
            issues = issues[bisect_right(issues, cursor, key=key) :]
        result = connection(issues, self._issue, **page)
        shown = issues[: page.get("first", 0)]
        result["pageInfo"]["endCursor"] = " ".join(map(str, key(shown[-1]))) if shown else None
        return result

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
            "stateReason": issue.state_reason,
            "locked": issue.locked,
            "viewerCanLabel": self.token.permissions.get("issues") == "write",
            "duplicateOf": lambda _: self._issue(self.world.issues.get(issue.duplicate_of)),
            "issueType": self._type(issue.type),
            "labels": lambda _, **page: connection(issue.labels, self._label, **page),
            "assignees": lambda _, **page: connection(issue.assignees, actor, **page),
            "reactions": lambda _, **page: connection(
                issue.reactors, lambda who: {"user": actor(who)}, **page
            ),
            "timelineItems": lambda _, itemTypes, **page: self._timeline(issue, itemTypes, page),
            "closedByPullRequestsReferences": lambda _, includeClosedPrs=False, **page: (
                self.need("pull-requests")
                or connection([issue] if issue.fixed_files and includeClosedPrs else [], self._pull, **page)
            ),
        }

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
        wanted = {name.replace("_", "") for name in item_types}
        return connection([e for e in issue.timeline if e["kind"].upper() in wanted], self._event, **page)

    def _event(self, event):
        return {
            "__typename": event["kind"],
            "createdAt": stamp(event["at"]),
            "actor": actor(event["actor"]),
            "author": actor(event["actor"]),
            "authorAssociation": self._association(event["actor"]),
            "body": event.get("body"),
            "label": lambda _: self._label(event["label"]),
            "assignee": actor(event.get("assignee")),
            "issueType": self._type(event.get("type")),
            "willCloseTarget": event.get("will_close", False),
            "canonical": lambda _: self._issue(self.world.issues.get(event["canonical"])),
            "closer": lambda _: (
                (self.need("pull-requests") or {"__typename": "PullRequest"}) if event["by_pull"] else None
            ),
        }

    def search(self, _, query, type, first):
        words = re.findall(r'"([^"]+)"', query)
        if len(re.findall(r" (?:AND|OR|NOT) ", query)) > 5 or sum(map(len, words)) > 256:
            raise error("INVALID", "The search is too long, or has more than five AND, OR or NOT operators.")

        def hits(title):
            return sum(word in title.lower() for word in words)

        found = sorted((i for i in self.world.issues.values() if hits(i.title)), key=lambda i: -hits(i.title))
        pulls = [] if "is:issue" in query else [title for title in self.world.pulls.values() if hits(title)]
        return {
            "nodes": [*({"__typename": "PullRequest"} for _ in pulls), *map(self._issue, found[:first])][
                :first
            ]
        }

    def _target(self, node_id):
        self.need("issues", "write")
        issue = self.world.issues.get(int(node_id.removeprefix("I_")))
        if not issue:
            raise error("NOT_FOUND", f"Could not resolve to a node with the global id of '{node_id}'.")
        return issue

    def _label_names(self, ids):
        names = {label["id"]: label["name"] for label in self.world.labels.values()}
        if unknown := [label_id for label_id in ids if label_id not in names]:
            raise error("NOT_FOUND", f"Could not resolve to a node with the global id of '{unknown[0]}'.")
        return [names[label_id] for label_id in ids]

    def addLabelsToLabelable(self, _, input):
        issue = self._target(input["labelableId"])
        self.world.label(issue, *self._label_names(input["labelIds"]), by=self.token.login)
        return {}

    def removeLabelsFromLabelable(self, _, input):
        issue = self._target(input["labelableId"])
        for name in self._label_names(input["labelIds"]):
            self.world.unlabel(issue, name, by=self.token.login)
        return {}

    def addAssigneesToAssignable(self, _, input):
        issue = self._target(input["assignableId"])
        for user_id in input["assigneeIds"]:
            self.world.assign(issue, user_id.removeprefix("U_"), by=self.token.login)
        return {"assignable": self._issue(issue)}

    def updateIssueIssueType(self, _, input):
        issue = self._target(input["issueId"])
        self.world.set_type(
            issue, (input.get("issueTypeId") or "").removeprefix("IT_") or None, by=self.token.login
        )
        return {"issue": self._issue(issue)}

    def addComment(self, _, input):
        issue = self._target(input["subjectId"])
        if issue.locked:
            raise error("FORBIDDEN", "Unable to create comment because issue is locked.")
        self.world.comment(issue, input["body"], by=self.token.login)
        return {}

    def closeIssue(self, _, input):
        issue, original = self._target(input["issueId"]), input.get("duplicateIssueId")
        reason = input.get("stateReason", "COMPLETED")
        self.world.close(issue, reason, self.token.login, original and self._target(original).number)
        return {}

    def reopenIssue(self, _, input):
        self.world.reopen(self._target(input["issueId"]), by=self.token.login)
        return {}
