"""Slack's installations and OAuth state, when a workspace uninstalled the app, and when each wait began."""

from alembic import op
from sqlalchemy import Column, DateTime, Text

revision = "0003"
down_revision = "0002"

_MOMENT = DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "installations",
        Column("workspace", Text, primary_key=True),
        Column("organisation", Text, nullable=False),
        Column("name", Text, nullable=False),
        Column("bot_user", Text, nullable=False),
        Column("bot_name", Text, nullable=False),
        Column("installed", _MOMENT, nullable=False),
        Column("sealed", Text, nullable=False),
        Column("renewing_until", _MOMENT),
    )
    op.create_index("installations_by_organisation", "installations", ["organisation"])
    op.create_table(
        "oauth_states",
        Column("state", Text, primary_key=True),
        Column("expires", _MOMENT, nullable=False),
    )
    op.add_column("workspaces", Column("uninstalled", _MOMENT))
    op.add_column("workspaces", Column("held_since", _MOMENT))
    op.add_column("destinations", Column("waiting_since", _MOMENT))
    op.create_index("destinations_by_wait", "destinations", ["waiting_since"])
