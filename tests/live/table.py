"""Makes the table of what held, from pytest's reports."""


def table(reports):
    """Returns a line for each test: its result, its name in words, and what it saw or why it was skipped."""
    rows = {}
    for report in sorted(reports, key=lambda report: report.start):
        name = report.head_line.partition("[")[0].removeprefix("test_").replace("_", " ")
        seen = "; ".join(str(value) for key, value in report.user_properties if key == "seen")
        if report.failed and report.when == "teardown":
            rows[f"tidying up after: {name}"] = ("FAILED", "")
        elif report.failed:
            rows[name] = ("FAILED", seen)
        elif report.skipped:
            rows[name] = ("skipped", report.longrepr[2].removeprefix("Skipped: "))
        elif report.when == "call":
            rows[name] = ("seen" if name.startswith(("whether ", "which ")) else "held", seen)
    return [f"{result:8}{name}{f': {note}' if note else ''}" for name, (result, note) in rows.items()]
