"""All that the policy knows of the repository."""

from dataclasses import dataclass
from functools import cached_property

from triage.core.codeowners import CodeOwners
from triage.core.config import Config
from triage.core.labels import Vocabulary
from triage.core.snapshots import Repository


@dataclass(frozen=True)
class Project:
    repository: Repository
    config: Config

    @cached_property
    def labels(self) -> Vocabulary:
        return Vocabulary(self.repository, self.config)

    @cached_property
    def codeowners(self) -> CodeOwners:
        return CodeOwners(self.repository.codeowners)
