"""Builds GraphQL documents from the files in `queries/`.

- A spread such as `...Whole` pulls in the file of that name.
- A line with `number_EACH` is repeated for each item of the variable `number`.
- For an older GitHub Enterprise Server, lines that end in `# newer` go and `# older:` lines come in.
"""

import re
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "queries"


@cache
def _source(name: str, older: bool) -> str:
    names, lines = [name], []
    for current in names:
        for line in (FOLDER / f"{current}.graphql").read_text(encoding="utf-8").splitlines():
            if older:
                line = "" if line.endswith("# newer") else line.replace("# older:", "")
            if line := line.partition("#")[0].strip():
                lines.append(line)
                names += [spread for spread in re.findall(r"\.\.\.([A-Z]\w+)", line) if spread not in names]
    return "\n".join(lines)


def build(name: str, variables: dict[str, Any], older: bool = False) -> dict[str, Any]:
    lines, values = [], dict(variables)
    for line in _source(name, older).splitlines():
        if repeated := re.search(r"\$(\w+)_EACH", line):
            values.pop(repeated[1], None)
            for place, item in enumerate(variables[repeated[1]]):
                values[f"{repeated[1]}_{place}"] = item
                lines.append(line.replace("_EACH", f"_{place}"))
        else:
            lines.append(line)
    query = "\n".join(lines)
    declared = set(re.findall(r"\$(\w+):", query))
    return {"query": query, "variables": {key: value for key, value in values.items() if key in declared}}
