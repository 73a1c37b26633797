#!lua flags=allow-oom
-- A feed's notes after a cursor, and that cursor in full. Nothing, if what followed it may be gone.
-- A cursor of three numbers lies within the note that its first two name, so that comes again.
local feed, positions, barrier = unpack(KEYS)
local after, most, replicas = unpack(ARGV)

-- Redis waits for replicas only after a connection's own write.
if replicas ~= '0' then redis.call('INCR', barrier) end

local floor, last = unpack(redis.call('HMGET', positions, ':floor', ':last'))
last = last or '0-0'
if not floor or redis.call('EXISTS', feed) == 0 then floor = last end

if after == '' then after = floor elseif after == 'now' then after = last end
local within = string.match(after, '^(%d+%-%d+)%-')
if after ~= floor and #redis.call('XRANGE', feed, within or after, within or after) == 0 then return false end
return {after, redis.call('XRANGE', feed, within or '(' .. after, '+', 'COUNT', most)}
