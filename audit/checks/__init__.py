"""What a history is held to, a module for each kind of check."""
