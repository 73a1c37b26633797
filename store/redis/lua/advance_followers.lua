#!lua flags=allow-oom
-- Moves followers' cursors on, trims the outbox behind the slowest, and gives each its next
-- entries, under a lease that lasts while there are any. While another process has the lease, it
-- answers with the milliseconds that are left of it. A full Redis runs it, as it frees memory.
local outbox, cursors, lease = unpack(KEYS)
local me, lease_millis, most = unpack(ARGV)

local names = {}
for at = 4, #ARGV, 3 do
  local name, id, content = unpack(ARGV, at, at + 2)
  names[#names + 1] = name
  -- A cursor that is missing or damaged starts again, since any entry may be taken twice.
  if not string.match(redis.call('HGET', cursors, name) or '', '^%d+%-%d+$') then
    redis.call('HSET', cursors, name, '0-0')
  end
  -- A failover may have taken the entry back, and those after its id would then be passed over.
  local entry = id ~= '' and redis.call('XRANGE', outbox, id, id)[1]
  if entry and entry[2][2] == content then redis.call('HSET', cursors, name, id) end
end

local least_millis, least_number
for _, id in ipairs(redis.call('HVALS', cursors)) do
  local millis, number = string.match(id, '(%d+)-(%d+)')
  millis, number = tonumber(millis), tonumber(number)
  if not least_millis or millis < least_millis or (millis == least_millis and number < least_number) then
    least_millis, least_number = millis, number
  end
end
redis.call('XTRIM', outbox, 'MINID', string.format('%d-%d', least_millis, least_number + 1))

-- A step back of Redis's clock would lengthen the lease by as much.
redis.call('PEXPIRE', lease, lease_millis, 'LT')
local holder = redis.call('GET', lease)
if holder and holder ~= me then return redis.call('PTTL', lease) end

local pages, has_work = {}, false
for index, name in ipairs(names) do
  local after = '(' .. redis.call('HGET', cursors, name)
  pages[index] = redis.call('XRANGE', outbox, after, '+', 'COUNT', most)
  has_work = has_work or #pages[index] > 0
end
if has_work then redis.call('SET', lease, me, 'PX', lease_millis) else redis.call('DEL', lease) end
return pages
