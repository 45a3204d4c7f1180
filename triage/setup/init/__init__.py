"""`init`: chooses a workflow and a config that suit a repository."""
