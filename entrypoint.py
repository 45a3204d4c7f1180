"""The container's entry point. Under `python -I`, nothing is imported from the user's checkout."""

import os

from triage.core.clock import Clock, Deadline
from triage.fronts.process import run_and_exit


def main() -> int:
    deadline = Deadline(Clock())
    deadline.stop_on_signals()
    from triage.fronts import action

    return action.main(os.environ, deadline)


if __name__ == "__main__":
    run_and_exit(main)
