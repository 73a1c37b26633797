"""From the files, folders and links that people bring, to the events in them."""
