"""What bots cost a server, and how it shares them out, beside an earlier release."""
