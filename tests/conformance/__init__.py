"""What every registered game must do. A game joins in by its `tests/domain/ID/oracle.py`."""
