"""Render and carry messages. Nothing here knows about Kubernetes."""
