"""What Slack is told: alerts and the digest."""
