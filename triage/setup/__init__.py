"""`init` and `check`: setting the action up in a repository."""
