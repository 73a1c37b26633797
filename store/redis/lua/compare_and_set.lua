#!lua
-- Replaces a value if it is still the expected one, and gives the value that stands.
local key, expected, new = KEYS[1], unpack(ARGV)
local standing = redis.call('GET', key) or ''
if standing ~= expected then return standing end
redis.call('SET', key, new)
return new
