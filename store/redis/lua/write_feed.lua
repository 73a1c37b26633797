#!lua
-- Tells one player of milestones of tables: notes for the feed, and the tables' places in the lists.
-- A table's position is "VERSION TIME NOTED PART": its last milestone told, which makes it safe to
-- tell one again, the last event that a note stands for, and 1 if the player sat or hosted then.
local feed, positions, lists, met = unpack(KEYS)
local channel, now, keep_millis = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])

-- No table's id has a colon. `floor` is the newest note that is gone, and `last` the newest of all.
local erased, last = unpack(redis.call('HMGET', positions, ':erased', ':last'))
if erased then return end
last = last or '0-0'

local notes = {}
for _, telling in ipairs(cjson.decode(ARGV[4])) do
  local table_id, position, invitation, items, events, listed, unlisted, company = unpack(telling)
  local version, at = unpack(position)
  local events_note, last_event, takes_part = unpack(events)

  -- These follow from the table as it is now, so they are right even for a milestone that is old.
  for _, member in ipairs(listed) do redis.call('ZADD', lists, 0, member) end
  for _, member in ipairs(unlisted) do redis.call('ZREM', lists, member) end
  for _, handle in ipairs(company) do redis.call('SADD', met, handle) end

  local told = redis.call('HGET', positions, table_id)
  local last_version, last_at, noted, took_part = string.match(told or '0 0', '(%d+) (%d+) ?(%d*) ?(%d?)')
  last_version, last_at = tonumber(last_version), tonumber(last_at)
  -- An event that replaces one lost in a failover has no higher version, but a later time.
  if version > last_version or at > last_at then
    -- With no version a table is told afresh, and if it is new to this feed its past is not news.
    noted = (version == 0 and not told) and last_event or tonumber(noted) or last_version
    if takes_part or took_part == '1' then
      if noted < last_event then items[1] = string.format('%s %d', items[1] or events_note, noted) end
      noted = last_event
    end
    redis.call('HSET', positions, table_id, string.format('%d %d %d %d',
      version > 0 and version or last_version, math.max(at, last_at), noted, takes_part and 1 or 0))
    if invitation ~= '' and not told then notes[#notes + 1] = invitation end
    for _, item in ipairs(items) do notes[#notes + 1] = item end
  end
end
if #notes == 0 then return end

-- Neither Redis's clock nor a key's expiry is used, since a brief step would empty every feed.
local cutoff = now - keep_millis
local next_id = string.format('%d-*', math.max(now, tonumber(string.match(last, '%d+'))))
-- The oldest is looked at first: Redis reads a whole stream to find that none is before an id.
local oldest = redis.call('XRANGE', feed, '-', '+', 'COUNT', 1)[1]
if not oldest then
  redis.call('HSET', positions, ':floor', last)
elseif tonumber(string.match(oldest[1], '%d+')) <= cutoff then
  local stale = redis.call('XREVRANGE', feed, string.format('%d', cutoff), '-', 'COUNT', 1)[1][1]
  redis.call('XTRIM', feed, 'MINID', stale)
  redis.call('XDEL', feed, stale)
  redis.call('HSET', positions, ':floor', stale)
end
-- The news is the cursor that these follow, and then a line for each.
local news = {last}
for index, note in ipairs(notes) do
  last = redis.call('XADD', feed, next_id, 'i', note)
  news[index + 1] = last .. ' ' .. note
end
redis.call('HSET', positions, ':last', last)
redis.pcall('PUBLISH', channel, table.concat(news, '\n'))
