#!lua
-- Draws the last span of service out to now, or after an outage begins a new one, and answers with
-- all. A member is a span's start, and its score the end. A full Redis refuses this, as it does moves.
local spans = KEYS[1]
local now, outage, step_back, kept = unpack(ARGV)

-- What lies far ahead was written before the clock stepped back.
redis.call('ZREMRANGEBYSCORE', spans, now + step_back, '+inf')
local last = redis.call('ZRANGE', spans, -1, -1, 'WITHSCORES')
local goes_on = last[1] and now - last[2] <= tonumber(outage)
redis.call('ZADD', spans, 'GT', now, goes_on and last[1] or now)
redis.call('ZREMRANGEBYRANK', spans, 0, -1 - kept)
return redis.call('ZRANGE', spans, 0, -1, 'WITHSCORES')
