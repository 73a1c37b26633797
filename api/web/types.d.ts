// The API's shapes as far as the page reads them, and what a game's folder must provide.

type Seat = number;
type Level = "easy" | "medium" | "hard" | "master";
type AnyMove = { type: string };

interface Paged<Item> {
  items: Item[];
  next: string | null;
}

interface Identity {
  handle: string;
  kind: "person" | "program";
}

interface SeatView {
  seat: Seat;
  name: string | null;
  controller: "human" | "bot" | "empty";
  level: Level;
  away: boolean;
  timed_out: boolean;
  wants_to_abandon: boolean;
  player?: Identity;
  invited?: string;
  held: boolean;
  held_for: string | null;
  host: boolean;
  resigned?: boolean;
  resignation?: "asked" | "left" | "timeout" | "idle";
}

interface Result {
  winners: Seat[];
  scores: number[];
}

interface Listing {
  id: string;
  game: string;
  status: "waiting" | "playing" | "finished" | "abandoned";
  seats: SeatView[];
  options: Record<string, unknown>;
  turn_seconds: number | null;
  hints: boolean;
  seeded: boolean;
  created_at: number;
  rated?: boolean;
  tournament?: string;
  practice?: boolean;
  host_name: string | null;
  free_seats: Seat[];
  text: { names: string[] };
}

interface View extends Listing {
  may_ask_hints: boolean;
  version: number;
  head: string;
  ply: number;
  cut: { step: "pledge" | "reveal"; awaited: Seat[]; deadline: number } | null;
  you: Seat | null;
  host: boolean;
  to_move: Seat | null;
  legal_moves: AnyMove[];
  state: object | null;
  result: Result | null;
  ending: "played_out" | "resigned" | "host" | "agreed" | "idle" | "operator" | null;
  first_seat: Seat | null;
  bot_level: Level;
  deadline: number | null;
  commitment: string;
  updated_at: number;
  host_player?: Identity;
  follows: string[];
  starts_when_full?: boolean;
  starts_at?: number;

  text: {
    names: string[];
    board: string;
    goal: string;
    prompt: string;
    lesson: string;
    moves: string[];
    barred: { move: AnyMove; why: string }[];
  };
}

interface OptionSchema {
  type?: string;
  anyOf?: OptionSchema[];
  description?: string;
  default?: unknown;
  minimum?: number;
  maximum?: number;
}

interface GameInfo {
  id: string;
  name: string;
  credit: string;
  min_seats: number;
  max_seats: number;
  options: { properties: Record<string, OptionSchema> };
}

interface Terms {
  seats: number;
  bot_level: Level;
  options: Record<string, unknown>;
  turn_seconds?: number | null;
  hints?: boolean;
  listed?: boolean;
  rated?: boolean;
  invite?: string[];
}

interface Rating {
  rating: number;
  deviation: number;
  provisional: boolean;
  games: number;
  record: Partial<Record<Level, { wins: number; ties: number; losses: number }>>;
  history: { at: number; rating: number }[];
}

interface Profile extends Identity {
  created_at: number;
  ratings: Record<string, Rating | undefined>;
}

type Leader = Identity &
  Pick<Rating, "rating" | "deviation" | "games" | "provisional"> & { place: number | null };

interface Leaderboard extends Paged<Leader> {
  levels: Record<Level, number>;
}

interface Tournament {
  id: string;
  name: string;
  organiser: string;
  status: "waiting" | "playing" | "finished";
  game: string;
  seats: number;
  rounds: number;
  turn_seconds: number;
  options: Record<string, unknown>;
  rated: boolean;
  called_off: boolean;
  ended_by_operator?: boolean;
  tables: number;
  tables_played: number;
  standings: {
    handle: string;
    rank: number;
    points: number;
    games: number;
    interval: number[];
    kind?: Identity["kind"];
    level?: Level;
  }[];
}

interface Fixture {
  id: string;
  round: number;
  status: string;
  entrants: string[];
  points: number[];
}

interface Device {
  id: string;
  label: string;
  created_at: number;
  current: boolean;
  scopes: string[];
  expires_at: number | null;
  client_id: string | null;
}

interface Approval {
  user_code: string;
  client_id: string;
  scopes: string[];
  token_expires_in: number;
}

/** Where a seat of a table that is over stands with its rematch. */
interface Rematch {
  table: View | null;
  seat: Seat | null;
  standing: "held" | "seated" | "none" | null;
}

/** A line of talk. */
interface Line {
  seat: Seat | null;
  name: string | null;
  text: string;
}

interface RankedMove {
  move: AnyMove;
  value: number;
  text: string;
  sure_win: boolean;
  as_good: boolean;
  reason: string | null;
}

interface ReviewedMove {
  ply: number;
  version: number;
  played: RankedMove;
  best: RankedMove;
  cost: number;
  costly: boolean;
  reason: string | null;
  theme: string | null;
}

/** One of the events that `Facts` lists by type. */
type EventOf<Facts> = {
  [Type in keyof Facts]: { version: number; type: Type; data: Facts[Type]; text: string };
}[keyof Facts];

type MoveFacts<Move> = {
  move_made: { seat: Seat; move: Move; by: "human" | "bot" | "timeout" | "replay" };
};

type TableEvent = EventOf<
  MoveFacts<AnyMove> & {
    chat_sent: Line;
    seat_vacated: { seat: Seat };
    rematch_declined: { seat: Seat };
    table_ended: { result: Result | null };
  }
>;

interface Tag {
  name: string;
  props: Record<string, any>;
  children: (Tag | string)[];
}
type Child = Tag | string | number | false | null | undefined | Child[];

/** Draws into `root` until `signal` says that the player has gone elsewhere. */
type Page = (root: HTMLElement, subject: string[], signal: AbortSignal) => Promise<void>;

type TableClient = import("./client/tables.js").TableClient;
type Cast = import("./table/cast.js").Cast;
type Picker = import("./table/picker.js").Picker;
type Stage = import("./table/stage.js").Stage;

/** A game in play at one version. */
interface Scene<State, Event> {
  view: View;
  state: State;
  cast: Cast;
  picker: Picker;
  isSmall: boolean;
  /** What has happened since the viewer's last move. */
  recent: Event[];
  /** The last move, and what followed from it. */
  latest: Event[];
  /** With the memory aid on, every event that the viewer has seen so far. Otherwise none. */
  remembered: Event[];
}

/** How one game looks. It decides and tells nothing: legal moves and words come from the server. */
interface Game<State, Move, Event> {
  id: string;
  blurb: string;
  usualSeats: number;
  /** Names for the options that the setup form offers. */
  variants: Record<string, string>;
  /** What a view says of those variants when nobody chose them, where that is not false. */
  usualOptions?(seats: number): Record<string, unknown>;
  /** In a game of memory: which events tell of what gets covered, and what the aid's badges mean. */
  memory?: { covers(event: Event): boolean; legend(): Child };
  /** The type of move that is often wanted several times running. */
  repeats?: string;
  cover(): Child;
  /** For the sections of its rules, by their headings. */
  pictures(): Record<string, Child>;
  score(points: number, view: View): string;
  board(scene: Scene<State, Event>): Child;
  /** The runs of clicks that make this move, as ids of pieces or `button(...)`. */
  paths(move: Move, scene: Scene<State, Event>): string[][];
  /** What to click next, where the referee's prompt does not say. */
  ask(scene: Scene<State, Event>): string | null;
  animate(event: Event, stage: Stage, before: State): void;
}

type AnyGame = Game<any, any, any>;
type KnownGame = AnyGame & GameInfo;
