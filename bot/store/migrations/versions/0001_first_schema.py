"""The first schema."""

from alembic import op
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    ForeignKey,
    Integer,
    LargeBinary,
    Text,
    UniqueConstraint,
)

revision = "0001"
down_revision = None

Serial = BigInteger().with_variant(Integer(), "sqlite")
Moment = DateTime(timezone=True)


def upgrade() -> None:
    _news()
    _destinations()
    _outbox()
    op.create_table(
        "seen_keys", Column("key", Text, primary_key=True), Column("seen", Moment, nullable=False)
    )
    op.create_table("memory", Column("key", Text, primary_key=True), Column("value", Text, nullable=False))


def _news() -> None:
    op.create_table(
        "sources", Column("name", Text, primary_key=True), Column("status", Text), Column("mark", LargeBinary)
    )
    op.create_table(
        "payloads", Column("name", Text, primary_key=True), Column("data", LargeBinary, nullable=False)
    )
    op.create_table("catalogue", Column("stamp", BigInteger, nullable=False), Column("data", LargeBinary))
    op.execute("INSERT INTO catalogue (stamp) VALUES (0)")
    op.create_table(
        "changes",
        Column("key", Text, primary_key=True),
        Column("logged", Moment, nullable=False),
        Column("position", BigInteger),
        Column("change", Text),
    )
    op.create_index("changes_by_position", "changes", ["position"], unique=True)


def _destinations() -> None:
    op.create_table(
        "workspaces",
        Column("platform", Text, primary_key=True),
        Column("workspace", Text, primary_key=True),
        Column("held_until", Moment),
        Column("unauthorised", Boolean, nullable=False),
    )
    op.create_table(
        "destinations",
        Column("id", Serial, primary_key=True),
        Column("platform", Text, nullable=False),
        Column("workspace", Text, nullable=False),
        Column("address", Text, nullable=False),
        Column("direct", Boolean, nullable=False),
        Column("topics", Text),
        Column("schedule", Text),
        Column("progress", Text),
        Column("seen", BigInteger),
        Column("next_due", Moment),
        Column("version", BigInteger, nullable=False),
        Column("turn", Integer, nullable=False),
        Column("ready_at", Moment, nullable=False),
        Column("claim", Text),
        Column("failures", Integer, nullable=False),
        Column("paused", Text, nullable=False),
        Column("thread", Text),
        UniqueConstraint("platform", "workspace", "address", "direct", name="one_row_a_destination"),
        sqlite_autoincrement=True,
    )
    op.create_index("destinations_by_seen", "destinations", ["platform", "turn", "seen"])
    op.create_index("destinations_by_due", "destinations", ["platform", "turn", "next_due"])
    op.create_index("destinations_by_ready", "destinations", ["platform", "workspace", "turn", "ready_at"])


def _outbox() -> None:
    op.create_table(
        "messages",
        Column("id", Serial, primary_key=True),
        Column("content", Text, nullable=False),
        Column("used", Moment, nullable=False),
        Column("message", Text, nullable=False),
        UniqueConstraint("content", name="one_row_a_message"),
    )
    op.create_table(
        "outbox",
        Column("id", Serial, primary_key=True),
        Column("key", Text, nullable=False),
        Column("destination", BigInteger, ForeignKey("destinations.id", ondelete="CASCADE"), nullable=False),
        Column("message", BigInteger, ForeignKey("messages.id"), nullable=False),
        Column("reply", Boolean, nullable=False),
        Column("alerts", Text),
        Column("queued", Moment, nullable=False),
        Column("doubtful_since", Moment),
        Column("last_doubt", Moment),
        Column("finished", Moment),
        Column("result", Text),
        sqlite_autoincrement=True,
    )
    op.create_index("outbox_by_destination", "outbox", ["destination", "finished", "id"])
    op.create_index("outbox_by_message", "outbox", ["message"])
    op.create_index("outbox_by_finished", "outbox", ["finished"])
