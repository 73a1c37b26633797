"""What spans tables and can be worked out again from their streams."""
