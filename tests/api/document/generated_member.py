"""Uses a player's calls with nothing but the client that openapi-python-client makes: URL."""

import sys
import uuid

from drey_client import AuthenticatedClient, Client, models
from drey_client.api.following import get_feed, list_my_tables, list_player_tables
from drey_client.api.lobby import create_table
from drey_client.api.players import delete_me, get_me, issue_token, register_player, revoke_token
from drey_client.api.playing import make_moves
from drey_client.api.seating import decline_invitation, resign
from drey_client.api.seeking import seek_table
from drey_client.api.signing_in import approve_access, ask_access_token, ask_device_code

DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"

(url,) = sys.argv[1:]


def registered():
    wish = models.RegisterPlayer(handle=uuid.uuid4().hex[:20], kind=models.PlayerKind.PROGRAM)
    made = register_player.sync(client=Client(url), body=wish)
    return made.player.handle, AuthenticatedClient(url, made.token, raise_on_unexpected_status=True)


def feed(client):
    after = {}
    while True:
        page = get_feed.sync(client=client, wait=60, events=True, **after)
        yield from page.items
        after = {"after": page.next_}


(_, host), (handle, me) = registered(), registered()
create_table.sync(client=host, body=models.NutsCreateTable(game="nuts", seats=2, invite=[handle]))
items = feed(me)
assert decline_invitation.sync(next(items).table_id, client=me).you is None

wish = models.TrufflesSeek(game="truffles", seats=4, rated=True, bots_after=0)
table = seek_table.sync(client=me, body=wish).table.id
view = next(item.view for item in items if item.type_ == "your_turn")
move = models.TableMove(table=table, ply=view.ply, move=view.legal_moves[0])
[made] = make_moves.sync(client=me, body=models.MakeMoves(moves=[move])).items
assert next(items).event.version == view.version + 1 <= made.version
resign.sync(table, client=me)
assert next(item for item in items if item.type_ == "ended").result.winners
assert [each.id for each in list_my_tables.sync(client=me).items] == [table]
assert [each.id for each in list_player_tables.sync(handle, client=me).items] == [table]
while "truffles" not in (ratings := get_me.sync(client=me).ratings):
    pass
spare = issue_token.sync(
    client=me, body=models.IssueToken(label="Spare", scopes=[models.Scope.READ], expires_in=60)
)
assert revoke_token.sync_detailed(spare.id, client=me).status_code == 204
codes = ask_device_code.sync(client=Client(url), body=models.AskDeviceCode(client_id="Generated"))
grant = models.AskAccessToken(grant_type=DEVICE_GRANT, device_code=codes.device_code)
assert ask_access_token.sync(client=Client(url), body=grant).error == "authorization_pending"
approve_access.sync(client=me, body=models.Approve(user_code=codes.user_code))
granted = ask_access_token.sync(client=Client(url), body=grant).access_token
assert get_me.sync(client=AuthenticatedClient(url, granted)).handle == handle
assert delete_me.sync_detailed(client=me).status_code == 204
print(ratings["truffles"].record["medium"].losses, len(ratings["truffles"].history))
