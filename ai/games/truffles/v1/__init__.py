"""Version 1 as it was released. Audits recompute its moves, so nothing here may change one."""
