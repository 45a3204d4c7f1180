"""Builds GraphQL documents from the files in `queries/`.

- A spread such as `...Whole` pulls in the file of that name.
- A line with `number_EACH` is repeated for each item of the variable `number`.
- An Enterprise Server may lack recent parts of the schema, so each document has three versions. The second
  leaves out the lines that end in `# newest`. The third also leaves out those that end in `# newer`, and
  takes in those that start with `# older:`.
"""

import re
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "queries"

# The versions of a document, by the schema that they are for. A higher number is older.
CURRENT, OLDER, OLDEST = 0, 1, 2
_LEFT_OUT = {CURRENT: (), OLDER: ("# newest",), OLDEST: ("# newest", "# newer")}


def build(name: str, variables: dict[str, Any], version: int = CURRENT) -> dict[str, Any]:
    """Returns the body of a request: the query with its fragments, and the variables that it declares."""
    files = [name]
    lines: list[str] = []
    values = dict(variables)
    for file in files:  # the list grows as spreads are found
        for line in _read_lines(file, version):
            copies, item_values = _repeat(line, variables)
            lines += copies
            values |= item_values
            for fragment in re.findall(r"\.\.\.([A-Z]\w+)", line):
                # GraphQL refuses a fragment that no line uses.
                if copies and fragment not in files:
                    files.append(fragment)
    query = "\n".join(lines)
    declared = set(re.findall(r"\$(\w+):", query))
    if query.startswith("query"):  # GitHub does not promise that a null filter is the same as none
        declared = {key for key in declared if values.get(key) is not None}
    return {"query": query, "variables": {key: value for key, value in values.items() if key in declared}}


def next_older_version(name: str, variables: dict[str, Any], version: int) -> int | None:
    """Returns the next older version in which the document differs, or None if there is none."""
    document = build(name, variables, version)
    for older in range(version + 1, OLDEST + 1):
        if build(name, variables, older) != document:
            return older
    return None


@cache
def _read_lines(name: str, version: int) -> list[str]:
    """Reads the lines of one file that belong to this version, without comments or blank lines."""
    text = (FOLDER / f"{name}.graphql").read_text(encoding="utf-8")
    if version == OLDEST:
        text = text.replace("# older:", "")
    kept = (line for line in text.splitlines() if not line.endswith(_LEFT_OUT[version]))
    without_comments = (line.partition("#")[0].strip() for line in kept)
    return [line for line in without_comments if line]


def _repeat(line: str, variables: dict[str, Any]) -> tuple[list[str], dict[str, Any]]:
    """Returns a copy of an `_EACH` line for each item, and a variable for each. Any other line stays one."""
    repeated = re.search(r"\$(\w+)_EACH", line)
    if not repeated:
        return [line], {}
    name = repeated[1]
    items = variables.get(name, ())
    copies = [line.replace("_EACH", f"_{place}") for place in range(len(items))]
    return copies, {f"{name}_{place}": item for place, item in enumerate(items)}
