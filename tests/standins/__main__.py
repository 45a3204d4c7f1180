"""Serves a tracker folder until Ctrl-C: python -m tests.standins examples/demo"""

import contextlib
import sys
import threading
from pathlib import Path

from tests.standins.stack import Stack, world_from

if len(sys.argv) != 2:
    sys.exit(__doc__)
stack = Stack(world_from(Path(sys.argv[1])))
print(*(f"export {name}={value}" for name, value in stack.environment.items()), sep="\n")
print(f"# Then, in another shell: triage run --repo {stack.world.name} --apply", flush=True)
with contextlib.suppress(KeyboardInterrupt):
    threading.Event().wait()
