"""`backlog` plans a clean-up of the open issues, and `apply` carries it out."""
