"""The rule by which one result moves ratings."""

MODEL = "openskill-plackett-luce"
