"""Tables in the event log: how their streams are read, indexed, watched and archived."""
