"""Why a table says no."""

from enum import StrEnum


class Cause(StrEnum):
    UNKNOWN_GAME = "unknown_game"
    INVALID_SEATS = "invalid_seats"
    INVALID_OPTIONS = "invalid_options"
    INVALID_TEXT = "invalid_text"
    NO_SUCH_SEAT = "no_such_seat"
    TOKEN_REVOKED = "token_revoked"
    NOT_HOST = "not_host"
    NOT_SEATED = "not_seated"
    WRONG_STATUS = "wrong_status"
    SEAT_TAKEN = "seat_taken"
    TABLE_FULL = "table_full"
    NOT_YOUR_TURN = "not_your_turn"
    SEAT_WITH_BOT = "seat_with_bot"
    STALE_PLY = "stale_ply"
    ILLEGAL_MOVE = "illegal_move"
    HINTS_NOT_ALLOWED = "hints_not_allowed"
    TABLE_LIMIT = "table_limit"
    ALREADY_SEATED = "already_seated"
    ALREADY_CLAIMED = "already_claimed"
    INVALID_SEAT_TOKEN = "invalid_seat_token"
    TABLE_CHANGED = "table_changed"
    NO_SUCH_DECISION = "no_such_decision"
    NOT_INVITED = "not_invited"
    NOT_FOR_RATED = "not_for_rated"
    CLOCK_NOT_ALLOWED = "clock_not_allowed"
    INVALID_SIGNATURE = "invalid_signature"
    INVALID_HANDLE = "invalid_handle"
    INVALID_RECOVERY_CODE = "invalid_recovery_code"
    HANDLE_TAKEN = "handle_taken"
    INVALID_TOKEN = "invalid_token"
    PLAYER_BARRED = "player_barred"
    PLAYER_LIMIT = "player_limit"
    NO_SUCH_PLAYER = "no_such_player"
    NO_SUCH_PUZZLE = "no_such_puzzle"
    NO_SUCH_TOKEN = "no_such_token"
    NO_SUCH_CODE = "no_such_code"
    TOKEN_EXPIRED = "token_expired"
    NO_SUCH_TOURNAMENT = "no_such_tournament"
    TOURNAMENT_FULL = "tournament_full"
    TOO_FEW_ENTRANTS = "too_few_entrants"
    CUT_OUT_OF_ORDER = "cut_out_of_order"
    PLEDGE_MISMATCH = "pledge_mismatch"
    HISTORY_CHANGED = "history_changed"
    GAME_FAILED = "game_failed"
    NOT_DUE = "not_due"


class Refusal(Exception):
    """A command that changes nothing. `detail` rests only on what the caller may know."""

    def __init__(self, cause: Cause, detail: str) -> None:
        super().__init__(cause, detail)
        self.cause = cause
        self.detail = detail

    def __str__(self) -> str:
        return self.detail
