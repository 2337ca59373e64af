"""A small trained network that reads a reply by pointing at its words. `tools.reader` trains it."""
