"""A Slack incoming webhook. It validates blocks with slack_sdk's own models."""

from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block

from tests.standins.server import Reply, StandIn

PATH = "/services/T000/B000/made-up-webhook-secret"


class Slack(StandIn):
    def __init__(self, port=0):
        super().__init__(port)
        self.webhook = self.url + PATH
        self.messages = []
        self.team_webhook = f"{self.webhook}-for-a-team"
        self.team_messages = []

    def answer(self, request):
        if request.path == "/help":
            return Reply(200, "<html>Slack API</html>")
        if request.path.count("/") != PATH.count("/"):  # a malformed URL
            return Reply(302, "", {"location": f"{self.url}/help"})
        if not request.path.startswith(PATH):
            return Reply(404, "no_service")
        blocks = Block.parse_all(request.json.get("blocks"))
        if not request.json.get("text"):
            return Reply(400, "no_text")
        try:
            if len(blocks) > 50 or not all(block and block.to_dict() for block in blocks):
                return Reply(400, "invalid_blocks")
        except SlackObjectFormationError:
            return Reply(400, "invalid_blocks")
        (self.messages if request.path == PATH else self.team_messages).append(request.json)
        return Reply(200, "ok")


def text_of(message):
    parts = [part for block in message["blocks"] for part in block.get("elements") or [block["text"]]]
    return "\n".join(part["text"] for part in parts)
