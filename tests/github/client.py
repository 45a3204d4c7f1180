"""The reader alone, on a harness's stand-in."""

from tests.standins.stack import TOKEN
from triage.github.first_read import read_repository
from triage.github.reader import GitHub
from triage.github.transport import Transport
from triage.model.clock import Deadline


def connect(repo):
    transport = Transport(repo.github.url, None, TOKEN, repo.world.name, Deadline(repo.clock))
    return GitHub(transport, read_repository(transport, print, "triage.yml", None), repo.clock, print)
