"""Stored mail, from who sent it to what it changes and what is answered."""
