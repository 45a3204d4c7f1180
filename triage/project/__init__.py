"""What a repository says about itself: its config, labels, CODEOWNERS and forms."""
