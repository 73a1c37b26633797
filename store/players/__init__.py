"""Players in Redis: their accounts, feeds, lists and seeks."""
