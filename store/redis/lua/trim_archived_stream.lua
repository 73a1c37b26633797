#!lua flags=allow-oom
-- Puts a string that names its tip in the place of a stream that is in the archive, unless the
-- stream has grown since.
local stream, ended = unpack(KEYS)
local member, version, marker = unpack(ARGV)

if redis.call('TYPE', stream).ok == 'stream' then
  if redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1][1] ~= version .. '-0' then return false end
  redis.call('SET', stream, marker)
end
redis.call('ZREM', ended, member)
return true
