"""Read a team's files, and judge them against a version."""
