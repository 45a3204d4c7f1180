"""Loopback stand-ins for GitHub, the Messages API and a Slack webhook, shared by tests and benchmarks."""
