"""Campaigns: a roster, rounds of games drawn from it, standings, and ratings."""
