#!lua flags=allow-oom
-- Answers with the size of the ledger's tree and the entries that come next. It also writes, since
-- Redis waits for replicas only after a connection's own write.
local head, queue = unpack(KEYS)
return {redis.call('HINCRBY', head, 'size', 0), redis.call('LRANGE', queue, 0, ARGV[1] - 1)}
