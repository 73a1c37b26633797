#!lua
-- Puts sound entries in the place of a damaged stream, unless it has grown since it was read.
local stream, expected, entries = KEYS[1], ARGV[1], cmsgpack.unpack(ARGV[2])

if redis.call('TYPE', stream).ok == 'stream' then
  local summary = redis.call('XINFO', 'STREAM', stream)
  for index = 1, #summary, 2 do
    if summary[index] == 'last-generated-id' and summary[index + 1] ~= expected then return false end
  end
end
redis.call('UNLINK', stream)
for version, fields in ipairs(entries) do redis.call('XADD', stream, version .. '-0', unpack(fields)) end
return true
