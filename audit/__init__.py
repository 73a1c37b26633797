"""Read, verify and retell history files, with no server."""
