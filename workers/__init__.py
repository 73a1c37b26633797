"""A dispatcher that turns due entries into RQ jobs, those jobs, and the workers that run them."""
