"""What the server does: refereeing, seeks, tournaments, advice, and the followers."""
