"""The nouns that every feature uses, the errors, the settings and the clock."""
