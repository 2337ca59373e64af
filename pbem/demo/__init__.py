"""Stand-ins for the outside world: a post office, players, and an inbox page."""
