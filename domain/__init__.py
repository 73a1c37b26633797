"""The rules: tables, events, chance and secrecy. Pure: no I/O, no clock, no global random."""
