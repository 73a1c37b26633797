#!lua flags=allow-oom
-- Takes an agenda's oldest member that is due, by putting it off until the lease ends.
-- Answers with that member and the time that it was due, or nothing, and the agenda's next time.
local agenda, now, lease_end = KEYS[1], ARGV[1], ARGV[2]

local due = redis.call('ZRANGE', agenda, '-inf', now, 'BYSCORE', 'LIMIT', 0, 1)[1]
if due then redis.call('ZADD', agenda, lease_end, due) end
return {due or false, redis.call('ZRANGE', agenda, 0, 0, 'WITHSCORES')[2] or false}
