"""Characters, sessions and the log."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    campaign = op.create_table(
        "campaign",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("rules", sa.Text, nullable=False),
    )
    op.bulk_insert(campaign, [{"id": 1, "name": "Untitled campaign", "rules": "{}"}])
    _characters()
    _log()


def _characters() -> None:
    op.create_table(
        "characters",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("key", sa.Text, unique=True),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("npc", sa.Boolean, nullable=False),
        sa.Column("hidden", sa.Boolean, nullable=False),
        sa.Column("alias", sa.Text),
        sa.Column("retired", sa.Boolean, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("notes", sa.Text, nullable=False),
        sa.Column("will", sa.Integer),
        sa.Column("base_will", sa.Integer),
        sa.Column("mana", sa.Integer),
        sa.Column("max_mana", sa.Integer),
        sa.Column("xp", sa.Integer, nullable=False),
    )
    _items("stats", sa.Column("value", sa.Text, nullable=False))
    _items("skills", sa.Column("rating", sa.Text, nullable=False), sa.Column("stat", sa.Text))
    _items("miracles", sa.Column("pool", sa.Text, nullable=False), sa.Column("text", sa.Text, nullable=False))
    _items("lenga_attributes", sa.Column("value", sa.Integer, nullable=False))
    _items(
        "spells",
        sa.Column("attribute", sa.Text, nullable=False),
        sa.Column("skill", sa.Integer, nullable=False),
        sa.Column("tn", sa.Integer, nullable=False),
        sa.Column("mana", sa.Integer, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )


def _items(table: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        table,
        sa.Column("character_id", sa.Integer, sa.ForeignKey("characters.id"), primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        *columns,
    )


def _log() -> None:
    op.create_table(
        "sessions",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("number", sa.Integer, nullable=False, index=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("story_date", sa.Text, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("planned", sa.Boolean, nullable=False),
        sa.Column("open", sa.Boolean, nullable=False, index=True),
        sa.Column("started_at", sa.DateTime, nullable=False),
        sa.Column("utc_offset", sa.Integer, nullable=False),
    )
    op.create_table(
        "entries",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("place", sa.Integer, nullable=False, index=True),
        sa.Column("batch", sa.Integer, nullable=False, index=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("session_id", sa.Integer, sa.ForeignKey("sessions.id")),
        sa.Column("replaces_id", sa.Integer, sa.ForeignKey("entries.id")),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("secret", sa.Boolean, nullable=False),
        sa.Column("backstage", sa.Boolean, nullable=False),
        sa.Column("starred", sa.Boolean, nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.Column("utc_offset", sa.Integer, nullable=False),
        sa.Column("search", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Index("ix_entries_session_id_place", "session_id", "place"),
    )
    op.create_table(
        "participants",
        sa.Column("entry_id", sa.Integer, sa.ForeignKey("entries.id"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("place", sa.Integer, nullable=False),
        sa.Column("character_id", sa.Integer, sa.ForeignKey("characters.id")),
        sa.Column("action", sa.Text),
        sa.Column("succeeded", sa.Boolean),
        sa.Index("ix_participants_character_id_place_entry_id", "character_id", "place", "entry_id"),
    )


def downgrade() -> None:
    for table in ("participants", "entries", "sessions", "spells", "lenga_attributes", "miracles", "skills"):
        op.drop_table(table)
    for table in ("stats", "characters", "campaign"):
        op.drop_table(table)
