"""The truths that are not tables."""
