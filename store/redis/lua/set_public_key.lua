#!lua flags=allow-oom
-- Makes a public key the current one if there is none, or if it replaces the one named.
-- Answers with the current key.
local current_key, known = unpack(KEYS)
local mine, replaced = unpack(ARGV)

local current = redis.call('GET', current_key)
if not current or not string.match(current, '^%x+$') or current == replaced then
  current = mine
  redis.call('SET', current_key, mine)
end
redis.call('SADD', known, current)
return current
