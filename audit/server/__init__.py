"""Auditing a whole server by its ledger, going on from the last run."""
