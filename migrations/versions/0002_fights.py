"""Weapons, wounds, armour and declarations."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ITEMS: dict[str, dict[str, type[sa.Text | sa.Integer]]] = {
    "weapons": {"skill": sa.Text, "killing": sa.Text, "shock": sa.Text, "spray": sa.Integer},
    "boxes": {"value": sa.Integer},
    "wounds": {"killing": sa.Integer, "shock": sa.Integer},
    "armor": {"light": sa.Integer, "heavy": sa.Integer},
}


def upgrade() -> None:
    for table, columns in ITEMS.items():
        op.create_table(
            table,
            sa.Column("character_id", sa.Integer, sa.ForeignKey("characters.id"), primary_key=True),
            sa.Column("name", sa.Text, primary_key=True),
            *(sa.Column(name, kind(), nullable=False) for name, kind in columns.items()),
        )
    op.create_table(
        "declarations",
        sa.Column("character_id", sa.Integer, sa.ForeignKey("characters.id"), primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("after_entry", sa.Integer, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )


def downgrade() -> None:
    for table in ("declarations", *ITEMS):
        op.drop_table(table)
