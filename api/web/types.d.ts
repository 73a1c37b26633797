// The API's shapes as far as the page reads them, and what a game's folder must provide.

type Seat = number;
type Level = "easy" | "medium" | "hard" | "master";
type AnyMove = { type: string };

interface SeatView {
  seat: Seat;
  name: string | null;
  controller: "human" | "bot" | "empty";
  level: Level;
  away: boolean;
  timed_out: boolean;
  wants_to_abandon: boolean;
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
}

interface View extends Listing {
  may_ask_hints: boolean;
  version: number;
  head: string;
  ply: number;
  you: Seat | null;
  host: boolean;
  to_move: Seat | null;
  legal_moves: AnyMove[];
  state: object | null;
  result: Result | null;
  ending: "played_out" | "host" | "agreed" | "idle" | null;
  first_seat: Seat | null;
  bot_level: Level;
  deadline: number | null;
  commitment: string;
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
}

interface RankedMove {
  move: AnyMove;
  value: number;
}

interface ReviewedMove {
  ply: number;
  version: number;
  played: RankedMove;
  best: RankedMove;
  cost: number;
  costly: boolean;
}

/** One of the events that `Facts` lists by type. */
type EventOf<Facts> = {
  [Type in keyof Facts]: { version: number; type: Type; data: Facts[Type] };
}[keyof Facts];

type MoveFacts<Move> = { move_made: { seat: Seat; move: Move; by: "human" | "bot" | "timeout" } };

type TableEvent = EventOf<
  MoveFacts<AnyMove> & {
    seat_taken: { seat: Seat; name: string };
    play_began: { first_seat: Seat };
    chat_sent: { seat: Seat | null; name: string | null; text: string };
    hint_asked: { seat: Seat };
    turn_timed_out: { seat: Seat };
    seat_handed_over: { seat: Seat; reason: "left" | "timeouts" };
    seat_taken_back: { seat: Seat };
    abandon_asked: { seat: Seat };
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
type Page = (root: HTMLElement, subject: string, signal: AbortSignal) => Promise<void>;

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
  /** The last move, and what followed from it. */
  latest: Event[];
  /** With the memory aid on, every event that the viewer has seen so far. Otherwise none. */
  remembered: Event[];
}

/** How one game looks and reads. It decides nothing: legal moves come from the server. */
interface Game<State, Move, Event> {
  id: string;
  blurb: string;
  usualSeats: number;
  /** Names for the options that the setup form offers. */
  variants: Record<string, string>;
  testsMemory: boolean;
  cover(): Child;
  rules(): Child;
  goal(view: View): string;
  score(points: number, view: View): string;
  board(scene: Scene<State, Event>): Child;
  /** The runs of clicks that make this move, as ids of pieces or `button(...)`. */
  paths(move: Move, scene: Scene<State, Event>): string[][];
  /** What the viewer is asked to do next. */
  ask(scene: Scene<State, Event>): string;
  /** A move as a phrase that starts with its verb. */
  deed(move: Move, cast: Cast): string;
  /** An event's line in the log, if it has one. Without `recall` it omits what is covered again. */
  tell(event: Event, cast: Cast, recall: boolean): string | null;
  animate(event: Event, stage: Stage, before: State): void;
}

type AnyGame = Game<any, any, any>;
type KnownGame = AnyGame & GameInfo;
