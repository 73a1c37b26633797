#!lua
-- Appends one command's entries at an expected tip, with all that derives from them.
-- Redis rolls nothing back, so every check comes before the first write. The line above makes a
-- full Redis refuse the script whole. News is only a nudge, so a refusal to publish it is ignored.
local stream, people, bots, idle, lobby, outbox, callers, idle_retry = unpack(KEYS)
local id, shard, version, head, nonce, entries, agenda, due, moved, active, listed, unlisted,
  milestone, answer, answer_seconds = unpack(cmsgpack.unpack(ARGV[1]))

local kind = redis.call('TYPE', stream).ok
if kind ~= 'stream' and (kind ~= 'none' or version > 0) then return 'conflict' end
if idle_retry and redis.call('EXISTS', idle_retry) == 1 then return 'conflict' end

if kind == 'stream' then
  local tip = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
  -- A line ends with its hash, a quote and a brace.
  if not tip or tip[1] ~= version .. '-0' or string.sub(tip[2][2], -66, -3) ~= head
      or redis.call('XLEN', stream) ~= version then
    local first = redis.call('XRANGE', stream, version + 1, version + 1)[1]
    return first and first[2][#first[2]] == nonce and 'repeated' or 'conflict'
  end
end

for index = 2, milestone == '' and 5 or 6 do
  local derived, wanted = redis.call('TYPE', KEYS[index]).ok, index == 6 and 'stream' or 'zset'
  if derived ~= wanted and derived ~= 'none' then
    return redis.error_reply('MISCONF ' .. KEYS[index] .. ' is not a ' .. wanted)
  end
end

for index, fields in ipairs(entries) do
  if index == 1 then
    fields[#fields + 1] = 'n'
    fields[#fields + 1] = nonce
  end
  -- Only the first can fail: its id is taken if the stream's last entries were deleted.
  local added = redis.pcall('XADD', stream, (version + index) .. '-0', unpack(fields))
  if type(added) == 'table' and added.err then return 'conflict' end
end

for name, key in pairs({people = people, bots = bots}) do
  if name ~= agenda then
    redis.call('ZREM', key, id)
  elseif moved then
    redis.call('ZADD', key, due, id)
    redis.pcall('PUBLISH', 'drey:due', name .. ' ' .. shard .. ' ' .. due)
  else
    -- The same turn is still due, and a lease on it stands.
    redis.call('ZADD', key, 'NX', due, id)
  end
end
if active == '' then
  redis.call('ZREM', idle, id)
  redis.pcall('HDEL', callers, id)
else
  redis.call('ZADD', idle, active, id)
end
for _, member in ipairs(listed) do redis.call('ZADD', lobby, 0, member) end
for _, member in ipairs(unlisted) do redis.call('ZREM', lobby, member) end
if milestone ~= '' then
  redis.call('XADD', outbox, '*', 'm', milestone)
  redis.pcall('PUBLISH', 'drey:outbox', shard)
end

if #entries > 0 then
  redis.pcall('PUBLISH', 'drey:table:' .. id, version + #entries)
elseif idle_retry then
  redis.call('SET', idle_retry, answer, 'EX', answer_seconds)
end
return 'appended'
