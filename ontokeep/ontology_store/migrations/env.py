"""Alembic's entry point. It runs inside the caller's transaction, on one part of the store."""

from alembic import context

part = context.config.attributes["part"]
context.configure(connection=context.config.attributes["connection"], version_table=f"{part}_format")
context.run_migrations(part=part)
