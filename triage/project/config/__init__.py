"""The team's policy, as written in `.github/triage.yml`."""

from triage.project.config.model import Config, config_schema
from triage.project.config.parse import DEFAULT_PATH, MAX_BYTES, parse_config
from triage.project.config.sections import Comments, Ignore, Labels, Reply, Team, Thresholds

__all__ = [
    "DEFAULT_PATH",
    "MAX_BYTES",
    "Comments",
    "Config",
    "Ignore",
    "Labels",
    "Reply",
    "Team",
    "Thresholds",
    "config_schema",
    "parse_config",
]
