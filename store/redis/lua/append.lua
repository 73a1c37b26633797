#!lua
-- Appends one command's entries to a stream at an expected tip, with all that derives from them.
-- Redis rolls nothing back, so every check comes before the first write. The line above makes a
-- full Redis refuse the script whole. A message is only a nudge, so a refusal of one is ignored.
local stream, retry_notes = KEYS[1], KEYS[2]
local version, head, nonce, retry_key, entries, writes, messages, starts_in_redis =
  unpack(cmsgpack.unpack(ARGV[1]))

local kind = redis.call('TYPE', stream).ok
local is_archived = kind == 'string' and redis.call('GET', stream) == version .. '-' .. head
if kind ~= 'stream' and not is_archived and (kind ~= 'none' or version > 0) then return 'conflict' end

if kind == 'stream' then
  local tip = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
  -- A line ends with its hash, a quote and a brace.
  if not tip or tip[1] ~= version .. '-0' or string.sub(tip[2][2], -66, -3) ~= head
      or starts_in_redis and redis.call('XLEN', stream) ~= version then
    local first = redis.call('XRANGE', stream, version + 1, version + 1)[1]
    return first and first[2][#first[2]] == nonce and 'repeated' or 'conflict'
  end
end

if retry_key then
  for _, note in ipairs(redis.call('LRANGE', retry_notes, 0, -1)) do
    if string.sub(note, 1, #retry_key) == retry_key then return 'conflict' end
  end
end

local type_by_initial = {H = 'hash', X = 'stream', Z = 'zset'}
for _, write in ipairs(writes) do
  local found, wanted = redis.call('TYPE', write[2]).ok, type_by_initial[string.sub(write[1], 1, 1)]
  if found ~= wanted and found ~= 'none' then
    return redis.error_reply('MISCONF ' .. write[2] .. ' is not a ' .. wanted)
  end
end

for index, fields in ipairs(entries) do
  if index == 1 then
    if is_archived then redis.call('DEL', stream) end
    fields[#fields + 1] = 'n'
    fields[#fields + 1] = nonce
  end
  -- Only the first can fail: its id is taken if the stream's last entries were deleted.
  local added = redis.pcall('XADD', stream, (version + index) .. '-0', unpack(fields))
  if type(added) == 'table' and added.err then return 'conflict' end
end
for _, write in ipairs(writes) do redis.call(unpack(write)) end
for _, message in ipairs(messages) do redis.pcall('PUBLISH', unpack(message)) end
return 'appended'
