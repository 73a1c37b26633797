#!lua
-- Adds an entry to a shard's outbox, for a stream to which nothing is appended.
redis.call('XADD', KEYS[1], '*', 'm', ARGV[2])
redis.pcall('PUBLISH', ARGV[3], ARGV[1])
