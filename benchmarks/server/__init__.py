"""What the server costs, as ratios within one run. Run it on a machine that is otherwise idle."""
