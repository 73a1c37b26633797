#!lua
-- Settles a request for advice. An empty answer says that there will be none.
local agenda, callers, answer = unpack(KEYS)
local subject, text, seconds, channel = unpack(ARGV)

redis.call('SET', answer, text, 'EX', seconds)
redis.call('ZREM', agenda, subject)
redis.call('HDEL', callers, subject)
redis.pcall('PUBLISH', channel, '')
