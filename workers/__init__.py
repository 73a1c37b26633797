"""RQ jobs, and the dispatcher that turns what is due into jobs."""
