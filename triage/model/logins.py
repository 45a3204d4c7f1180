"""What a login, or the association shown beside it, says about an account."""

_INSIDE = ("owner", "member", "collaborator")


def is_app(login: str) -> bool:
    return login.endswith("[bot]")


def looks_automated(login: str) -> bool:
    """Returns whether a login looks like automation. `gh` writes apps as `app/name`, or without "[bot]"."""
    login = login.casefold()
    return (
        login == "github-actions" or login.startswith("app/") or login.endswith(("[bot]", "-bot", "-robot"))
    )


def is_insider(association: object) -> bool:
    """Returns whether GitHub shows them as an insider. It hides private members and counts readers."""
    return str(association).strip().lower() in _INSIDE
