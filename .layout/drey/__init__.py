"""Drey: an event-sourced referee for hidden-information tabletop games."""
