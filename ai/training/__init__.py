"""Training by self-play: `python -m drey.ai.training --help`. Only this folder needs NumPy."""
