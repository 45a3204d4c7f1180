"""The nouns, and what every layer needs. It imports no other layer."""
