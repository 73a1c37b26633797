"""Every way in which a call can fail, as RFC 9457 problem details."""

from typing import Annotated, NamedTuple

from msgspec import Meta

from drey.domain.shapes import Record

MEDIA_TYPE = "application/problem+json"
STOPPING = "this server is stopping"


class Kind(NamedTuple):
    status: int
    title: str


KINDS = {
    "malformed_request": Kind(400, "The request is not well-formed HTTP"),
    "malformed_body": Kind(400, "The body is not a JSON object"),
    "nested_too_deeply": Kind(400, "The body is nested too deeply"),
    "missing_field": Kind(400, "A required field is missing"),
    "unknown_field": Kind(400, "The body has a field that this call does not take"),
    "invalid_field": Kind(400, "A field has the wrong type or is out of range"),
    "invalid_text": Kind(400, "A text is empty, too long or holds a control character"),
    "invalid_parameter": Kind(400, "A parameter is unknown, repeated or out of range"),
    "invalid_idempotency_key": Kind(400, "The Idempotency-Key is malformed or too short"),
    "unknown_game": Kind(400, "There is no such game"),
    "invalid_seats": Kind(400, "The game is not for this many seats"),
    "unknown_option": Kind(400, "The game has no such option"),
    "invalid_options": Kind(400, "The game cannot be played with these options"),
    "invalid_handle": Kind(400, "A handle cannot be written so"),
    "token_required": Kind(401, "This call needs a token"),
    "invalid_token": Kind(401, "The token is no player's, and not one of this table's"),
    "token_revoked": Kind(401, "The token was revoked, or its seat was given up"),
    "token_expired": Kind(401, "The token has expired"),
    "insufficient_scope": Kind(403, "The token lacks the scope that this call needs"),
    "not_host": Kind(403, "Only the host may do this"),
    "not_seated": Kind(403, "Only a seated player may do this"),
    "hints_not_allowed": Kind(403, "This table does not allow hints"),
    "invalid_signature": Kind(403, "The signature is missing, or not by the seat's key"),
    "invalid_seat_token": Kind(403, "The seat token is not one of this table's"),
    "invalid_recovery_code": Kind(403, "No player has this recovery code"),
    "not_invited": Kind(403, "No seat is held for this player"),
    "player_barred": Kind(403, "The operator has barred this player"),
    "registration_closed": Kind(403, "This server takes no new players"),
    "not_found": Kind(404, "There is nothing at this path"),
    "no_such_game": Kind(404, "There is no game at this path"),
    "no_such_table": Kind(404, "There is no such table"),
    "no_such_version": Kind(404, "The table has not reached this version"),
    "no_such_review": Kind(404, "This review has not been asked for, or has expired"),
    "no_such_puzzle": Kind(404, "There is no such puzzle"),
    "no_such_tile": Kind(404, "The ledger has no such tile"),
    "no_such_player": Kind(404, "There is no such player"),
    "no_such_tournament": Kind(404, "There is no such tournament"),
    "no_such_token": Kind(404, "The player has no such token"),
    "no_such_code": Kind(404, "No program waits to sign in with this code"),
    "method_not_allowed": Kind(405, "This path does not take this method"),
    "wrong_status": Kind(409, "The table's status does not allow this"),
    "no_such_seat": Kind(409, "The table has no such seat"),
    "no_such_decision": Kind(409, "That seat made no move at that ply"),
    "already_claimed": Kind(409, "The seat is another player's"),
    "table_changed": Kind(409, "What was confirmed has changed since"),
    "seat_taken": Kind(409, "The seat is taken"),
    "table_full": Kind(409, "Every seat is taken"),
    "not_your_turn": Kind(409, "Another seat is to move"),
    "seat_with_bot": Kind(409, "A bot is playing this seat"),
    "stale_ply": Kind(409, "The table is at another ply"),
    "illegal_move": Kind(409, "The move is against the rules"),
    "not_for_rated": Kind(409, "A rated table does not allow this"),
    "clock_not_allowed": Kind(409, "No clock can be called now"),
    "table_limit": Kind(409, "The table has had all the chat or seat changes that it takes"),
    "history_changed": Kind(409, "The table's past is not the one that you saw"),
    "cut_out_of_order": Kind(409, "The cut does not wait for this step from this seat"),
    "handle_taken": Kind(409, "The handle is taken"),
    "already_seated": Kind(409, "The player has a seat at this table"),
    "player_limit": Kind(409, "The player has as many of these as are allowed"),
    "tournament_full": Kind(409, "The tournament would have too many entrants or tables"),
    "too_few_entrants": Kind(409, "The tournament has fewer entrants than a table has seats"),
    "cursor_expired": Kind(409, "The feed no longer holds what followed this cursor"),
    "body_too_large": Kind(413, "The body is too large"),
    "target_too_long": Kind(414, "The path and query are too long"),
    "unsupported_media_type": Kind(415, "The body must be sent as application/json"),
    "pledge_mismatch": Kind(422, "The entropy is not what the seat pledged"),
    "idempotency_key_reused": Kind(422, "The Idempotency-Key was used for another request"),
    "rate_limited": Kind(429, "Too many requests"),
    "too_many_streams": Kind(429, "Too many open streams and long polls"),
    "headers_too_large": Kind(431, "The headers are too large"),
    "table_damaged": Kind(500, "The table's stored events are damaged"),
    "game_failed": Kind(500, "The code of a game from outside failed"),
    "internal_error": Kind(500, "The server failed"),
    "store_unavailable": Kind(503, "The server cannot reach or write to its storage"),
    "bots_unavailable": Kind(503, "No worker is free to think about this"),
    "server_busy": Kind(503, "The server cannot take this on now"),
}
"""By `code`. A refusal by a table keeps the name of its cause."""


class Problem(Record, frozen=True):
    """Why a call failed (RFC 9457). Branch on `code`, and show `detail`."""

    type: Annotated[str, Meta(description="Identifies the problem; a path that describes it.")]
    title: Annotated[str, Meta(description="The same for every problem of this type.")]
    status: Annotated[int, Meta(ge=400, le=599, description="The HTTP status.")]
    code: Annotated[str, Meta(extra_json_schema={"enum": list(KINDS)})]
    detail: Annotated[str, Meta(description="Names the field or the rule that was broken.")]
    request_id: Annotated[str, Meta(description="Finds this call in the server's log.")]


class ProblemError(Exception):
    """Ends a call with a problem."""

    def __init__(self, code: str, detail: str, *, retry_after: int = 1) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail
        self.retry_after = retry_after

    def problem(self, request_id: str) -> Problem:
        status, title = KINDS[self.code]
        return Problem(f"/problems/{self.code}", title, status, self.code, self.detail, request_id)
