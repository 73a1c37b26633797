#!lua flags=allow-oom
-- Takes an agenda's oldest members that are due, by putting them off until the lease ends.
-- Answers with the agenda's next time, and then each member taken, with its time and its caller.
local agenda, callers = unpack(KEYS)
local now, lease_end, most = unpack(ARGV)

local answer = {false}
local due = redis.call('ZRANGE', agenda, '-inf', now, 'BYSCORE', 'LIMIT', 0, most, 'WITHSCORES')
for index = 1, #due, 2 do
  local member, time = due[index], tonumber(due[index + 1])
  redis.call('ZADD', agenda, lease_end, member)
  answer[#answer + 1] = {member, time, redis.call('HGET', callers, member) or ''}
end
answer[1] = redis.call('ZRANGE', agenda, 0, 0, 'WITHSCORES')[2] or false
return answer
