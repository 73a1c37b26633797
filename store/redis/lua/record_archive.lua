#!lua flags=allow-oom
-- Remembers an archive's folder, unless it is known. Archiving frees memory, so a full Redis runs it.
local folders, field, path = KEYS[1], unpack(ARGV)
for _, known in ipairs(redis.call('HVALS', folders)) do
  if known == path then return end
end
redis.call('HSET', folders, field, path)
