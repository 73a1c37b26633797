"""Files on disk, as the server, the audits and the clients all write them."""
