#!lua
-- Replaces a request to sign in if it is still the expected one. Sent twice, it succeeds twice.
local key, expected, new, millis = KEYS[1], unpack(ARGV)
local standing = redis.call('GET', key) or ''
if standing ~= expected and standing ~= new then return 0 end
redis.call('SET', key, new, 'PX', millis)
return 1
