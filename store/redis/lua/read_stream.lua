#!lua flags=no-writes
-- A stream's length, the last id that it ever had, and a page of its entries after the caller's tip.
-- If that tip is not in the stream, as after a failover, the page starts from the first. With no
-- head, the caller's version is taken on trust.
local stream, after, head, last, room = KEYS[1], tonumber(ARGV[1]), ARGV[2], ARGV[3], ARGV[4] + 0

local kind = redis.call('TYPE', stream).ok
if kind == 'none' then return false end
-- A string names the tip of a stream that is all in the archive.
if kind ~= 'stream' then return {0, kind == 'string' and redis.call('GET', stream) or '0-0', 0, {}} end

local summary, last_id = redis.call('XINFO', 'STREAM', stream), nil
for index = 1, #summary, 2 do
  if summary[index] == 'last-generated-id' then last_id = summary[index + 1] end
end

if head ~= '' then
  local known = redis.call('XRANGE', stream, after, after)[1]
  if not known or string.sub(known[2][2], -66, -3) ~= head then after = 0 end
end

local page, from, at_once = {}, after + 1, 4
repeat
  local found = redis.call('XRANGE', stream, from, last, 'COUNT', at_once)
  for _, entry in ipairs(found) do
    page[#page + 1], from, room = entry, '(' .. entry[1], room - #entry[2][2]
  end
until #found < at_once or room <= 0
return {redis.call('XLEN', stream), last_id, after, page}
