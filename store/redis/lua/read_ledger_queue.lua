#!lua flags=allow-oom
-- Answers with the size of the ledger's tree and the entries that come next, of which a changed
-- one is empty. It also writes, since Redis waits for replicas only after a connection's own write.
local head, queue, digests = unpack(KEYS)
local size = redis.call('HGET', head, 'size') or '0'
redis.call('HSET', head, 'size', size)
local entries = redis.call('LRANGE', queue, 0, ARGV[1] - 1)
for at, entry in ipairs(entries) do
  if redis.call('SISMEMBER', digests, redis.sha1hex(entry)) == 0 then entries[at] = '' end
end
return {size, entries}
