"""Mail out: queued with the change that causes it, composed when its turn comes, then sent."""
