"""Mail: doors that store it, a reader, the conversation that it leads to, and the outbox."""
