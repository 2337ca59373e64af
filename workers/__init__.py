"""The Celery app, and the entry point that hands its dispatcher to the use cases."""

__all__: list[str] = []
