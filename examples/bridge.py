"""A chat bridge: python bridge.py URL. It reads `NAME`, `NAME NUMBER` or `NAME TABLE TEXT`."""

import asyncio
import sys

import drey


async def serve(name, client, choices):
    code = await client.ask_code("Club bridge", scopes=["read", "play", "chat"])
    print(name, "Approve", code["user_code"], "at", code["verification_uri"], flush=True)
    await client.sign_in(code)
    async for item in client.feed(events=True):
        for nth, move in enumerate(item["view"]["legal_moves"] if "view" in item else []):
            choices[str(len(choices) + 1)] = item["view"], move
            item["text"] += f" [{len(choices)}] {item['view']['text']['moves'][nth]}"
        if item["text"]:
            print(name, item["table_id"], item["text"], flush=True)


async def obey(members, name, word="", text=""):
    try:
        if name not in members or not word:
            members[name] = drey.AsyncClient(sys.argv[1], text=True, sign=False), {}
            return await serve(name, *members[name])
        client, choices = members[name]
        await (client.move(*choices[word]) if word in choices else client.chat(word, text))
    except (drey.ClientError, ValueError) as error:
        print(name, "Sorry:", error, flush=True)


async def main(members):
    async with asyncio.TaskGroup() as tasks:
        while line := await asyncio.to_thread(sys.stdin.readline):
            if words := line.strip().split(maxsplit=2):
                tasks.create_task(obey(members, *words))


asyncio.run(main({}))
