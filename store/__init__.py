"""Tables in Redis: streams, what derives from them, and the job queues."""
