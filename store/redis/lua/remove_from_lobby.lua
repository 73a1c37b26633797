#!lua flags=allow-oom
-- Takes a table's members out of the lobby, unless it has had an event since the given version.
local stream, lobby = unpack(KEYS)
if redis.call('XLEN', stream) == tonumber(ARGV[1]) then redis.call('ZREM', lobby, unpack(ARGV, 2)) end
