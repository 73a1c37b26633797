#!lua
-- Tells one player of one milestone of a table: items for the feed, and the table's places in the
-- lists. A table's position is its last milestone told, which makes it safe to tell one again.
local feed, positions, lists, met = unpack(KEYS)
local channel, now, keep_millis = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local table_id, position, invitation, items, listed, unlisted, company = unpack(cjson.decode(ARGV[4]))
local version, at = unpack(position)

if redis.call('HEXISTS', positions, ':erased') == 1 then return end

-- These follow from the table as it is now, so they are right even for a milestone that is old.
for _, member in ipairs(listed) do redis.call('ZADD', lists, 0, member) end
for _, member in ipairs(unlisted) do redis.call('ZREM', lists, member) end
for _, handle in ipairs(company) do redis.call('SADD', met, handle) end

local told = redis.call('HGET', positions, table_id)
local last_version, last_at = string.match(told or '0 0', '(%d+) (%d+)')
last_version, last_at = tonumber(last_version), tonumber(last_at)
-- An event that replaces one lost in a failover has no higher version, but a later time.
if version <= last_version and at <= last_at then return end
redis.call('HSET', positions, table_id,
  string.format('%d %d', version > 0 and version or last_version, math.max(at, last_at)))

if invitation ~= '' and not told then table.insert(items, 1, invitation) end
if #items == 0 then return end

-- No table's id has a colon. `floor` is the newest item that is gone, and `last` the newest of all.
local last = redis.call('HGET', positions, ':last') or '0-0'
-- Neither Redis's clock nor a key's expiry is used, since a brief step would empty every feed.
local cutoff = string.format('%d', now - keep_millis)
local next_id = string.format('%d-*', math.max(now, tonumber(string.match(last, '%d+'))))
if redis.call('EXISTS', feed) == 0 then
  redis.call('HSET', positions, ':floor', last)
else
  local stale = redis.call('XREVRANGE', feed, cutoff, '-', 'COUNT', 1)[1]
  if stale then
    redis.call('XTRIM', feed, 'MINID', stale[1])
    redis.call('XDEL', feed, stale[1])
    redis.call('HSET', positions, ':floor', stale[1])
  end
end
for _, item in ipairs(items) do
  local cursor = redis.call('XADD', feed, next_id, 'i', item)
  redis.pcall('PUBLISH', channel, last .. ' ' .. cursor .. ' ' .. item)
  last = cursor
end
redis.call('HSET', positions, ':last', last)
