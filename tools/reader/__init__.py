"""Train the network of `engine.interpret.learned`."""
