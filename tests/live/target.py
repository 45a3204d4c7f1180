"""What the live check runs against: the services that its variables name, and stand-ins for the rest."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from tests.live.account import Account
from tests.standins.claude import KEY, Claude
from tests.standins.scratch import ScratchGitHub
from tests.standins.slack import Slack
from tests.standins.world import BOT, PERMISSIONS, Token, World

TOPIC = "triage-scratch"
PREFIX = "TRIAGE_LIVE_"
# Who runs the action, and who reports the issues.
ACCOUNTS = {
    "app": (BOT, BOT),
    "personal": ("maintainer", "maintainer"),
    "app-and-reporter": (BOT, "reporter"),
}


class Refused(Exception):
    """The live check must not start."""


@dataclass(repr=False)  # it holds secrets
class Target:
    clock: object
    action: Account
    reporter: Account
    claude_key: str
    claude_url: str  # empty for Anthropic's own
    slack_webhook: str
    claude: Claude | None  # the stand-ins, where they are used
    slack: Slack | None
    description: list = field(default_factory=list)


def stand_in_github(clock, accounts, topics=(TOPIC,)):
    """Starts a scratch repository on loopback. Returns it, and the variables that point at it."""
    world = World(clock)
    world.files["README.md"] = "A scratch repository."
    for login in ACCOUNTS[accounts]:
        may_commit = {"contents": "write"} if login in world.writers else {}
        world.tokens[f"made_up_token_of_{login}"] = Token(login, PERMISSIONS | may_commit)
    github = ScratchGitHub(world, topics)
    action, reporter = ACCOUNTS[accounts]
    variables = {"API_URL": github.url, "REPO": world.name, "GITHUB_TOKEN": f"made_up_token_of_{action}"}
    if reporter != action:
        variables["REPORTER_TOKEN"] = f"made_up_token_of_{reporter}"
    return github, {PREFIX + name: value for name, value in variables.items()}


def connect(variables, clock, cleanup):
    """Returns the target, or raises `Refused` without having written. `cleanup` stops the stand-ins."""

    def setting(name):
        return variables.get(PREFIX + name, "").strip()

    repo, token = setting("REPO"), setting("GITHUB_TOKEN")
    if repo.count("/") != 1 or not token:
        raise Refused(f"Set {PREFIX}REPO to OWNER/NAME, and {PREFIX}GITHUB_TOKEN to a token for it.")
    api_url = setting("API_URL") or "https://api.github.com"
    action = Account(api_url, repo, token, clock)
    reporter = Account(api_url, repo, setting("REPORTER_TOKEN") or token, clock)
    _require_scratch(action)

    claude = slack = None
    if not setting("ANTHROPIC_API_KEY"):
        claude = Claude()
        cleanup.callback(claude.close)
    if not setting("SLACK_WEBHOOK_URL"):
        slack = Slack()
        cleanup.callback(slack.close)
    target = Target(
        clock=clock,
        action=action,
        reporter=reporter,
        claude_key=KEY if claude else setting("ANTHROPIC_API_KEY"),
        claude_url=claude.url if claude else setting("ANTHROPIC_URL"),
        slack_webhook=slack.webhook if slack else setting("SLACK_WEBHOOK_URL"),
        claude=claude,
        slack=slack,
    )
    target.description = _describe(target)
    return target


def _require_scratch(account):
    try:
        response = account.try_rest("GET", "")
    except OSError as error:  # whose text may quote a malformed token
        name = type(error).__name__
        raise Refused(f"Could not ask GitHub ({name}). Check the network, the URL and the token.") from None
    if response.status_code != 200:
        raise Refused(
            f"GitHub answered {response.status_code} for {account.repo}. Check its name and the token."
        )
    if TOPIC not in response.json().get("topics", ()):
        raise Refused(
            f"{account.repo} is not marked as scratch, so nothing was written. The live check opens issues "
            f"and triages every open one. If that does no harm there, give it the topic `{TOPIC}`."
        )


def _describe(target):
    """Returns a line for each service, which says whether it is real."""
    action, reporter = target.action, target.reporter
    claude = f"real, at {_host(target.claude_url) or 'api.anthropic.com'}"
    slack = f"real, at {_host(target.slack_webhook)}"
    return [
        f"GitHub: {action.repo} at {_host(action.api_url)}",
        f"Accounts: {action.login} runs the action, and {reporter.login} reports",
        f"Claude: {f'stand-in, as {PREFIX}ANTHROPIC_API_KEY is not set' if target.claude else claude}",
        f"Slack: {f'stand-in, as {PREFIX}SLACK_WEBHOOK_URL is not set' if target.slack else slack}",
    ]


def _host(url):
    return urlsplit(url).hostname
