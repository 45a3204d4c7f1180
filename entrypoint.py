"""The container's entry point. Under `python -I`, nothing is imported from the user's checkout."""

import os

from triage.entry.process import run_and_exit
from triage.model.clock import Clock, Deadline


def main() -> int:
    deadline = Deadline(Clock())
    deadline.stop_on_signals()
    from triage.entry import action

    return action.main(os.environ, deadline)


if __name__ == "__main__":
    run_and_exit(main)
