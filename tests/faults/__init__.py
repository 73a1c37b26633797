"""Whole deployments under faults. `python -m tests.faults.trial 200` is a long run."""
