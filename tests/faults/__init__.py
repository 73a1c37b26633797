"""Whole deployments under faults. `python -m tests.faults.trial 1000` is a long run."""
