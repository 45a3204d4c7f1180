"""A judge that needs no key, for previews."""
