"""The handlers, by feature. Each authenticates, hands one command to a table, and answers."""
