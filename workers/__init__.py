"""Workers: RQ jobs that lease what is due, and share their time between callers."""
