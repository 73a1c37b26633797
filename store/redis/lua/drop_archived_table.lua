#!lua flags=allow-oom
-- Removes an archived table: its stream, and its members of the lobby.
for _, member in ipairs(ARGV) do redis.call('ZREM', KEYS[2], member) end
return redis.call('UNLINK', KEYS[1])
