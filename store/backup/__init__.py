"""What an operator does to all streams: export, restore, archive and reindex.

Each is safe beside running servers and can be run again. A fault in one stream is reported, and
the others go on. A new kind of stream is covered once it is in `Store.logs`.
"""
