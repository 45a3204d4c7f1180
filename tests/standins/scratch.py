"""The GitHub stand-in, with the REST endpoints by which the live check plays a reporter and tidies up."""

import base64
import re

from tests.standins.github import GitHub, is_write
from tests.standins.resolvers import oid, stamp
from tests.standins.server import Reply


class ScratchGitHub(GitHub):
    def __init__(self, world, topics=()):
        super().__init__(world)
        self.topics = list(topics)

    def _rest(self, request, path, token):
        route = f"{request.method} {path.removeprefix(f'/repos/{self.world.name}')}"
        handlers = {
            r"GET ": self._get_repository,
            r"POST /issues": self._open_issue,
            r"PATCH /issues/(\d+)": self._update_issue,
            r"POST /issues/(\d+)/comments": self._add_comment,
            r"DELETE /labels/(.+)": self._delete_label,
            r"GET /contents/(.+)": self._get_file,
            r"PUT /contents/(.+)": self._put_file,
        }
        for pattern, handler in handlers.items():
            if found := re.fullmatch(pattern, route):
                scope = "contents" if "/contents/" in route else "issues"
                if is_write(request) and token.permissions.get(scope) != "write":
                    return Reply(403, {"message": "Resource not accessible by integration"})
                return handler(request.json, token.login, *found.groups())
        return super()._rest(request, path, token)

    def _get_repository(self, given, login):
        return Reply(200, {"full_name": self.world.name, "topics": self.topics})

    def _open_issue(self, given, login):
        issue = self.world.open(given["title"], given["body"], author=login)
        shown = {"number": issue.number, "node_id": f"I_{issue.number}", "title": issue.title}
        return Reply(201, shown | {"created_at": stamp(issue.created_at)})

    def _update_issue(self, given, login, number):
        issue = self.world.issues[int(number)]
        self.world.edit(issue, given.get("body"), given.get("title"), by=login)
        if given.get("state") == "closed":
            self.world.close(issue, given["state_reason"].upper(), by=login)
        return Reply(200, {"number": issue.number})

    def _add_comment(self, given, login, number):
        self.world.comment(self.world.issues[int(number)], given["body"], by=login)
        return Reply(201, {"body": given["body"]})

    def _delete_label(self, given, login, name):
        if name.casefold() not in self.world.labels:
            return Reply(404, {"message": "Not Found"})
        self.world.delete_label(name)
        return Reply(204, "")

    def _get_file(self, given, login, path):
        if path not in self.world.files:
            return Reply(404, {"message": "Not Found"})
        text = self.world.files[path]
        return Reply(200, {"sha": oid(text), "content": base64.encodebytes(text.encode()).decode()})

    def _put_file(self, given, login, path):
        old = self.world.files.get(path)
        if old is not None and given.get("sha") != oid(old):
            return Reply(422, {"message": 'Invalid request. "sha" wasn\'t supplied.'})
        self.world.files[path] = base64.b64decode(given["content"]).decode()
        return Reply(201 if old is None else 200, {})
