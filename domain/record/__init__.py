"""What is written down: events and their facts, the hash chain, the secret and the signature."""
