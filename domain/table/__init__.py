"""One table: its commands, how they are decided, its state, and what each viewer sees of it."""
