"""Keeping a host running: backups, moving a game, pruning, metrics."""
