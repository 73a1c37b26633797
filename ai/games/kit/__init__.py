"""The bots that every kit game gets."""
