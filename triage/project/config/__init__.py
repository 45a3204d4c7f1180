"""The team's policy, as written in `.github/triage.yml`. Its keys are all in `keys`."""

from triage.project.config.keys import Comments, Config, Reply, config_schema
from triage.project.config.parse import MAX_BYTES, parse_config
from triage.project.config.shared import DEFAULT_PATH, SharedFile

__all__ = [
    "DEFAULT_PATH",
    "MAX_BYTES",
    "Comments",
    "Config",
    "Reply",
    "SharedFile",
    "config_schema",
    "parse_config",
]
