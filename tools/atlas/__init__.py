"""Authoring for the drawn Arrakis: `python -m tools.atlas` rewrites its outline data."""
