"""The three stand-ins together, and the environment that points a run at them."""

from datetime import timedelta

from tests.standins.claude import KEY, Claude
from tests.standins.github import GitHub
from tests.standins.slack import Slack
from tests.standins.world import World
from triage.replay.format import read_tracker

TOKEN = "ghs_made_up_token"


def world_from(folder, clock=None, fresh=timedelta(hours=24)):
    """A folder's tracker, tree and CODEOWNERS, ending ten minutes ago. The `fresh` issues are untriaged."""
    world = World(clock)
    tracker = read_tracker(next(folder.glob("issues.jsonl*")))
    shift = world.now() - timedelta(minutes=10) - tracker.issues[-1].created_at
    world.load(tracker, shift, unlabelled_after=world.now() - fresh)
    world.files |= dict.fromkeys((folder / "tree.txt").read_text().splitlines(), "")
    if (folder / "CODEOWNERS").exists():
        world.set_codeowners((folder / "CODEOWNERS").read_text())
    return world


class Stack:
    def __init__(self, world):
        self.world = world
        self.github, self.claude, self.slack = GitHub(world), Claude(), Slack()

    @property
    def environment(self):
        """For the command line."""
        return {
            "GITHUB_API_URL": self.github.url,
            "GITHUB_TOKEN": TOKEN,
            "ANTHROPIC_BASE_URL": self.claude.url,
            "ANTHROPIC_API_KEY": KEY,
            "SLACK_WEBHOOK_URL": self.slack.webhook,
        }

    def forget_requests(self):
        for server in (self.github, self.claude, self.slack):
            server.requests.clear()

    def close(self):
        for server in (self.github, self.claude, self.slack):
            server.close()
