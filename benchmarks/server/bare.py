"""The least that a server on these libraries could do: one Litestar route, one Lua append.

python -m benchmarks.server.bare PORT REDIS_URL
"""

import sys

import uvicorn
from litestar import Litestar, post
from redis.asyncio import Redis

redis = Redis.from_url(sys.argv[2])
append = redis.register_script("""
    if redis.call('XLEN', KEYS[1]) ~= tonumber(ARGV[1]) then return 0 end
    redis.call('XADD', KEYS[1], (ARGV[1] + 1) .. '-0', 'event', ARGV[2])
    return 1
""")


@post("/{table:str}/{ply:int}")
async def move(table: str, ply: int, body: bytes) -> dict[str, int]:
    return {"appended": await append([f"bare:{table}"], [ply, body])}


uvicorn.run(Litestar([move]), port=int(sys.argv[1]), log_level="warning")
