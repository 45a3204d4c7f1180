"""What a run tells people: the job summary, Slack and the terminal."""
