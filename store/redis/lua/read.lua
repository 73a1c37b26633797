#!lua flags=no-writes
-- A stream's length, the last id that it ever had, and its entries after the caller's tip.
-- If that tip is not in the stream, as after a failover, the entries start from the first.
local stream, version, head = KEYS[1], ARGV[1], ARGV[2]

local kind = redis.call('TYPE', stream).ok
if kind == 'none' then return false end
if kind ~= 'stream' then return {0, '0-0', 0, {}} end

local summary, last = redis.call('XINFO', 'STREAM', stream), nil
for index = 1, #summary, 2 do
  if summary[index] == 'last-generated-id' then last = summary[index + 1] end
end

local known = redis.call('XRANGE', stream, version, version)[1]
local after = known and string.sub(known[2][2], -66, -3) == head and tonumber(version) or 0
return {redis.call('XLEN', stream), last, after, redis.call('XRANGE', stream, after + 1, '+')}
