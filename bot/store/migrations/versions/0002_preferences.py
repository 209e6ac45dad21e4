"""A destination's own settings, and memory that expires. From here on the log holds further kinds of news."""

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "preferences",
        Column("platform", Text, primary_key=True),
        Column("workspace", Text, primary_key=True),
        Column("address", Text, primary_key=True),
        Column("direct", Boolean, primary_key=True),
        Column("preferences", Text, nullable=False),
    )
    op.add_column("memory", Column("expires", DateTime(timezone=True)))
