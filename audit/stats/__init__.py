"""What a pile of sound histories shows: results, the fairness of shuffles, and flat tables."""
