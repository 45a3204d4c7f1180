"""Carries out GraphQL mutations on a World."""

from tests.standins.resolvers import Resolvers, error


class Mutations(Resolvers):
    """The root of one request."""

    _has_waited = False
    _removals = ()  # this request's events

    def _target(self, node_id):
        self.need("issues", "write")
        quirks = self.world.quirks
        if quirks.delay and not self._has_waited:
            self._has_waited = True
            self.world.clock.sleep(quirks.dice.randint(0, quirks.delay))
        if quirks.fails():
            raise error("INTERNAL", "Something went wrong while executing your query.")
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
        names = self._label_names(input["labelIds"])
        if self.world.archived & set(names) and self.world.archived_as != "ignored":
            raise error("UNPROCESSABLE", "Archived labels cannot be added.")
        for removal in () if self.world.quirks.shows_readded_labels else self._removals:
            if removal["label"] in names:
                issue.timeline.remove(removal)
                issue.labels.append(removal["label"])
        self.world.label(
            issue, *(name for name in names if name not in self.world.archived), by=self.token.login
        )
        return {"labelable": self._issue(issue)}

    def removeLabelsFromLabelable(self, _, input):
        issue = self._target(input["labelableId"])
        before = len(issue.timeline)
        for name in self._label_names(input["labelIds"]):
            self.world.unlabel(issue, name, by=self.token.login)
        self._removals = issue.timeline[before:]
        return {"labelable": self._issue(issue)}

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
        return {"subject": self._issue(issue), "commentEdge": {"node": self._event(issue.timeline[-1])}}

    def closeIssue(self, _, input):
        issue, original = self._target(input["issueId"]), input.get("duplicateIssueId")
        reason = input.get("stateReason", "COMPLETED")
        self.world.close(issue, reason, self.token.login, original and self._target(original).number)
        return {}

    def reopenIssue(self, _, input):
        self.world.reopen(self._target(input["issueId"]), by=self.token.login)
        return {}

    def removeAssigneesFromAssignable(self, _, input):
        issue = self._target(input["assignableId"])
        for user_id in input["assigneeIds"]:
            self.world.unassign(issue, user_id.removeprefix("U_"), by=self.token.login)
        return {}

    def deleteIssueComment(self, _, input):
        issue = self._target(input["id"].split("_")[1])
        issue.timeline = [event for event in issue.timeline if event.get("id") != input["id"]]
        return {}

    def setIssueFieldValue(self, _, input):
        (value,) = input["issueFields"]
        option = value["singleSelectOptionId"].removeprefix("IFO_")
        self.world.set_priority(self._target(input["issueId"]), option, by=self.token.login)
        return {}

    def updateLabel(self, _, input):
        self.need("issues", "write")
        (name,) = self._label_names([input["id"]])
        if len(input["description"]) > 100:
            raise error("UNPROCESSABLE", "Description is too long (maximum is 100 characters).")
        self.world.labels[name.casefold()]["description"] = input["description"]
        return {}
