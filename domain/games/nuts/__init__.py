"""Hide Your Nuts, from hideyournutsgame.com."""
