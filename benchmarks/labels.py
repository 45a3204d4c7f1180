"""Scores label discovery, with no config: python -m benchmarks.labels LABELSETS.json

The file maps each project to `labels` (name -> description) and `expected` (role -> the labels that would be
right, or [] where the project has none).
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from triage.model.repository import Label, Repository
from triage.project.config import Config
from triage.project.labels import ROLES, Vocabulary

GOOD = ("right", "rightly none")


def outcome(vocabulary, role, expected):
    name = vocabulary.name(role)
    if name in expected[role]:
        return "right"
    if name and vocabulary.exists(name):
        return "another role's" if any(name in names for names in expected.values()) else "unexpected label"
    if not expected[role]:
        return "rightly none"
    return "twin" if name else "left to the config"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelsets", type=Path)
    projects = json.loads(parser.parse_args().labelsets.read_text(encoding="utf-8-sig"))
    counts, labelled, whole = Counter(), 0, 0
    for project, given in projects.items():
        labels = tuple(Label(name, text or "") for name, text in given["labels"].items())
        vocabulary, expected = Vocabulary(Repository(project, labels=labels), Config()), given["expected"]
        outcomes = {role: outcome(vocabulary, role, expected) for role in expected if role in ROLES}
        counts.update(outcomes.values())
        labelled += sum(bool(expected[role]) for role in outcomes)
        whole += all(result in GOOD for result in outcomes.values())
        for role, result in outcomes.items():
            if result not in GOOD:
                print(f"{project}: {role}: {result}: {vocabulary.name(role)!r}, expected {expected[role]}")
    right = counts["right"]
    print(f"Right: {right} of {labelled} roles that have a label ({right / max(labelled, 1):.1%})")
    print(f"Wholly right: {whole} of {len(projects)} projects")
    for result in ("another role's", "unexpected label", "twin", "left to the config"):
        print(f"{result.capitalize()}: {counts[result]}")


if __name__ == "__main__":
    main()
