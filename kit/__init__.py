"""What other people import: games in process, their own bots, the environment and the client."""
