#!lua
-- Gives each entry that the ledger lacks the next place in it, and queues it to be hashed.
-- Answers with the number of places given so far, or with nothing if `expected` is another.
local head, queue, digests, places = unpack(KEYS)
local origin, expected = unpack(ARGV)

-- Without each earlier entry's place, a table could be entered twice.
local count = redis.call('HLEN', places)
if tonumber(redis.call('HGET', head, 'size') or 0) ~= count - redis.call('LLEN', queue) then
  return 'damaged'
end
if expected ~= '' and tonumber(expected) ~= count then return false end
redis.call('HSETNX', head, 'origin', origin)
for at = 3, #ARGV, 2 do
  if redis.call('HSETNX', places, ARGV[at], count) == 1 then
    redis.call('RPUSH', queue, ARGV[at + 1])
    redis.call('SADD', digests, redis.sha1hex(ARGV[at + 1]))
    count = count + 1
  end
end
return count
