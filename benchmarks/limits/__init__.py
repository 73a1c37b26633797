"""What the heaviest callers cost a bystander, and Redis, at the default limits."""
