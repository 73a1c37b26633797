#!lua
-- Records that a process has served from one time until now. It answers whether it did so, with all
-- spans, and with when any process last began or came back. A member is a span's start, and its score
-- the end. Unless told to, it writes nothing that merely lengthens the last span. A full Redis refuses
-- this, as it does moves.
local spans, last_return = unpack(KEYS)
local since, now, outage, step_back, kept, must_write, was_away = unpack(ARGV)

-- What lies far ahead was written before the clock stepped back.
redis.call('ZREMRANGEBYSCORE', spans, now + step_back, '+inf')
local joined = redis.call('ZRANGE', spans, since - outage, '+inf', 'BYSCORE', 'WITHSCORES')
local start = joined[1] and string.match(joined[1], '^%d+$')
local writes = must_write == '1' or #joined ~= 2 or not start
if writes then
  redis.call('ZREMRANGEBYSCORE', spans, since - outage, '+inf')
  redis.call('ZADD', spans, math.max(now, joined[#joined] or 0), start or since)
  redis.call('ZREMRANGEBYRANK', spans, 0, -1 - kept)
end
if was_away == '1' or not start then redis.call('SET', last_return, now) end
return {writes and 1 or 0, redis.call('ZRANGE', spans, 0, -1, 'WITHSCORES'), redis.call('GET', last_return)}
