#!lua flags=allow-oom
-- Moves followers' cursors on, trims the outbox behind the slowest, and gives each its next
-- entries, under a lease that lasts while there are any. While another process has the lease, it
-- answers with the milliseconds that are left of it. A full Redis runs it, as it frees memory.
-- Followers are nearly always level, so those at one place share its check and its page. The answer
-- is the pages, and each follower's place among them.
local outbox, cursors, lease = unpack(KEYS)
local me, lease_millis, most = unpack(ARGV)

local stored, cursor_of = redis.call('HGETALL', cursors), {}
for at = 1, #stored, 2 do cursor_of[stored[at]] = stored[at + 1] end

local names, moved, content_at = {}, {}, {[''] = false}
for at = 4, #ARGV, 3 do
  local name, id, content = unpack(ARGV, at, at + 2)
  names[#names + 1] = name
  if content_at[id] == nil then
    local entry = redis.call('XRANGE', outbox, id, id)[1]
    content_at[id] = entry and entry[2][2] or false
  end
  -- A failover may have taken the entry back, and those after its id would then be passed over.
  -- A cursor that is missing or damaged starts again, since any entry may be taken twice.
  local cursor = content_at[id] == content and id or string.match(cursor_of[name] or '', '^%d+%-%d+$') or '0-0'
  if cursor ~= cursor_of[name] then
    cursor_of[name] = cursor
    moved[#moved + 1] = name
    moved[#moved + 1] = cursor
  end
end
if #moved > 0 then redis.call('HSET', cursors, unpack(moved)) end

local least_millis, least_number
for _, id in pairs(cursor_of) do
  local millis, number = string.match(id, '(%d+)-(%d+)')
  millis, number = tonumber(millis), tonumber(number)
  if not least_millis or millis < least_millis or (millis == least_millis and number < least_number) then
    least_millis, least_number = millis, number
  end
end
redis.call('XTRIM', outbox, 'MINID', string.format('%d-%d', least_millis, least_number + 1))

local holder = redis.call('GET', lease)
if holder and holder ~= me then
  -- A step back of Redis's clock would lengthen the lease by as much.
  redis.call('PEXPIRE', lease, lease_millis, 'LT')
  return redis.call('PTTL', lease)
end

local pages, places, place_of, has_work = {}, {}, {}, false
for index, name in ipairs(names) do
  local cursor = cursor_of[name]
  if not place_of[cursor] then
    place_of[cursor] = #pages
    pages[#pages + 1] = redis.call('XRANGE', outbox, '(' .. cursor, '+', 'COUNT', most)
    has_work = has_work or #pages[#pages] > 0
  end
  places[index] = place_of[cursor]
end
if has_work then redis.call('SET', lease, me, 'PX', lease_millis) else redis.call('DEL', lease) end
return {pages, places}
