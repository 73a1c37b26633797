#!lua
-- Adds a note to a bounded list, unless it has one for this key other than the one to be replaced.
-- Answers with the note that stands.
local notes = KEYS[1]
local key, note, replaced, most, seconds = unpack(ARGV)

for _, standing in ipairs(redis.call('LRANGE', notes, 0, -1)) do
  if string.sub(standing, 1, #key) == key then
    if standing ~= replaced then return standing end
    redis.call('LREM', notes, 1, standing)
  end
end
redis.call('LPUSH', notes, note)
redis.call('LTRIM', notes, 0, most - 1)
redis.call('EXPIRE', notes, seconds)
return note
