#!lua
-- Notes whose a table is, unless that is known, or the table is over and nothing would clear it.
local idle, callers = unpack(KEYS)
local id, caller = unpack(ARGV)

if redis.call('ZSCORE', idle, id) then redis.call('HSETNX', callers, id, caller) end
