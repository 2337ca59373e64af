"""Run by Alembic, on the connection that `Database.upgrade` hands it."""

from alembic import context

from pbem.store.models import Row

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Row.metadata,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
