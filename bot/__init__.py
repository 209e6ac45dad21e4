"""A Slack and Matrix bot that tells you what changed in Kubernetes."""

__version__ = "0.1.0"
