"""Issues and texts that several test files start from."""

from tests.harness import OUTAGE_BODY, P0

DONE = ["bug", "p2", "auto-triaged"]
VAGUE = "It does not work"
DETAILS = f"{OUTAGE_BODY} It fails in src/parser/lexer.py."
MORE = [
    "The same thing happens under sustained load on our arm machines, roughly twice in every hour.",
    "Turning off compression makes it disappear completely, although downloads then take much longer.",
    "Separately, I bisected everything down to one commit that rewrote buffering inside the network stack.",
]
WAITING_REPLY = (
    "replies: {more: {when: It says too little, say: Tell us more., label: needs-info, waits: true}}"
)


def vague_issue(repo, **first_verdict):
    """Returns an issue that was triaged without confidence. With `DETAILS` added, the model finds it p0."""
    repo.installed()
    unsure = {"type": "support", "priority": "p3", "confidence": 0.5, "file": 0} | first_verdict
    repo.claude.verdicts[VAGUE] = lambda shown: P0 if "production shop" in shown else unsure
    issue = repo.world.open(VAGUE, "Help")
    repo.triage(issue)
    return issue


def closed_twin(repo):
    """Returns a new issue that the action has just closed as a duplicate of #1."""
    _, twin = repo.twins()
    repo.triage(twin)
    assert not twin.is_open
    return twin
