#!lua flags=allow-oom
-- Answers with the size of the ledger's tree and the entries that come next. It also writes, since
-- Redis waits for replicas only after a connection's own write.
local head, queue = unpack(KEYS)
local size = redis.call('HGET', head, 'size') or '0'
redis.call('HSET', head, 'size', size)
return {size, redis.call('LRANGE', queue, 0, ARGV[1] - 1)}
