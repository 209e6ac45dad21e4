"""Slack: Block Kit rendering, and Bolt over Socket Mode or HTTP."""
