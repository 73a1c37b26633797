"""What a release offered stays on offer, and what it stored still opens."""
