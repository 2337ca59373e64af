"""Read shipments and moves."""
