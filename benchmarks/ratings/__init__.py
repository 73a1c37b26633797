"""How well ratings find the strength of players whose strength is known."""
