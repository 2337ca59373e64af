"""Add what a league's organiser needs: co-moderators, pauses, divisions, byes and a log."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_JSON = sa.JSON(none_as_null=True)


def upgrade() -> None:
    _add_campaign_columns()
    _add_campaign_tables()
    _add_game_columns()


def _add_campaign_columns() -> None:
    op.add_column("campaign", sa.Column("starts_at", sa.DateTime()))
    op.execute("UPDATE campaign SET starts_at = due_at WHERE stage = 'between rounds'")
    op.add_column("campaign", _required("pauses", _JSON, "[]"))
    op.add_column("campaign", _required("delay_seconds", sa.Integer(), "0"))
    op.add_column("campaign", _required("apart", _JSON, "[]"))
    op.add_column("campaign", sa.Column("draw", _JSON))
    op.add_column("member", sa.Column("listed_as", sa.Text()))
    op.add_column("member", sa.Column("division", sa.Integer()))
    op.add_column("round", _required("byes", _JSON, "[]"))
    op.add_column("round", sa.Column("through", sa.Integer()))
    op.add_column("entry", _required("division", sa.Integer(), "1"))
    op.add_column("entry", _required("goes_through", sa.Boolean(), sa.false()))


def _add_campaign_tables() -> None:
    _create_for_campaign(
        "co_moderator",
        _required("person_id", sa.Integer()),
        sa.Column("invited_as", sa.Text()),
        sa.ForeignKeyConstraint(["person_id"], ["person.id"], name="fk_co_moderator_person_id"),
        sa.UniqueConstraint(
            "campaign_id", "person_id", name="uq_co_moderator_campaign_id_person_id"
        ),
    )
    op.create_index("ix_co_moderator_person_id", "co_moderator", ["person_id"])
    _create_for_campaign(
        "adjustment",
        _required("member_id", sa.Integer()),
        _required("season", sa.Integer()),
        _required("twelfths", sa.Integer()),
        _required("reason", sa.Text()),
        sa.Column("judge_id", sa.Integer()),
        sa.ForeignKeyConstraint(["member_id"], ["member.id"], name="fk_adjustment_member_id"),
        sa.ForeignKeyConstraint(["judge_id"], ["person.id"], name="fk_adjustment_judge_id"),
    )
    _create_for_campaign(
        "campaign_log", _required("at", sa.DateTime()), _required("message", _JSON)
    )
    _create_for_campaign(
        "campaign_motion",
        _required("number", sa.Integer()),
        _required("person_id", sa.Integer()),
        *(_required(name, sa.Text()) for name in ("word", "argument", "occasion")),
        *(_required(name, _JSON) for name in ("message", "voters", "agreed", "refused")),
        _required("expires_at", sa.DateTime()),
        sa.Column("outcome", sa.Text()),
        sa.ForeignKeyConstraint(["person_id"], ["person.id"], name="fk_campaign_motion_person_id"),
    )
    for table in ("adjustment", "campaign_log", "campaign_motion"):
        op.create_index(f"ix_{table}_campaign_id", table, ["campaign_id"])


def _add_game_columns() -> None:
    op.add_column("request", sa.Column("subject", sa.Text()))
    op.add_column("person", sa.Column("one_thread", sa.Boolean()))
    op.add_column("person", sa.Column("away_from", sa.DateTime()))
    op.add_column("person", sa.Column("away_until", sa.DateTime()))
    op.add_column("tenure", sa.Column("link_until", sa.DateTime()))
    op.add_column("press", sa.Column("round", sa.Integer()))
    op.add_column("press", sa.Column("answers_id", sa.Integer()))


def _required(name: str, kind: sa.types.TypeEngine[Any], default: Any = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _create_for_campaign(table: str, *parts: sa.schema.SchemaItem) -> None:
    op.create_table(
        table,
        _required("id", sa.Integer()),
        _required("campaign_id", sa.Integer()),
        *parts,
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], name=f"fk_{table}_campaign_id"),
    )
