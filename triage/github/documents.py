"""Builds GraphQL documents from the files in `queries/`.

- A spread such as `...Whole` pulls in the file of that name.
- A line with `number_EACH` is repeated for each item of the variable `number`.
- Enterprise Servers lag behind. At age 1, lines that end in `# newest` go. At age 2, so do those that end in
  `# newer`, and `# older:` lines come in.
"""

import re
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "queries"
OLDEST = 2
_GONE_AT = ((), ("# newest",), ("# newest", "# newer"))


@cache
def _lines(name: str, age: int) -> list[str]:
    text = (FOLDER / f"{name}.graphql").read_text(encoding="utf-8")
    lines = (text.replace("# older:", "") if age == OLDEST else text).splitlines()
    return list(
        filter(None, (line.partition("#")[0].strip() for line in lines if not line.endswith(_GONE_AT[age])))
    )


def build(name: str, variables: dict[str, Any], age: int = 0) -> dict[str, Any]:
    names, lines, values = [name], [], dict(variables)
    for line in (line for current in names for line in _lines(current, age)):
        copies = [line]
        if repeated := re.search(r"\$(\w+)_EACH", line):
            items = dict(enumerate(variables.get(repeated[1], ())))
            values |= {f"{repeated[1]}_{place}": item for place, item in items.items()}
            copies = [line.replace("_EACH", f"_{place}") for place in items]
        lines += copies
        names += {
            spread: None
            for spread in re.findall(r"\.\.\.([A-Z]\w+)", "".join(copies[:1]))
            if spread not in names
        }
    query = "\n".join(lines)
    declared = set(re.findall(r"\$(\w+):", query))
    return {"query": query, "variables": {key: value for key, value in values.items() if key in declared}}
