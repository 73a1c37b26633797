declare namespace Squirrels {
  type Side = "north" | "east" | "south" | "west";

  interface Cell {
    row: number;
    column: number;
  }

  interface Food {
    name: string;
    nutrition: number;
  }

  interface Squirrel {
    seat: Seat;
    cell: Cell | null;
    hand: { count: number; cards: Food[] | null };
    eaten: Food[];
    nutrition: number;
    survived: boolean;
  }

  interface State {
    phase: "setup" | "place" | "act" | "bury" | "discard" | "over";
    season: "fall" | "winter";
    round: number;
    rounds: number;
    moves_left: number;
    actions_left: number;
    goal: number;
    rows: number;
    columns: number;
    park: (Cell & { has_card: boolean; fox_edge: boolean })[];
    hole: Cell | null;
    woods: { side: Side; cards: number }[];
    fox: { side: Side | null; cards_left: number; revealed: string[] };
    squirrels: Squirrel[];
    food: (Food & { count: number })[];
  }

  type Move =
    | ({ type: "place_squirrel" | "step" | "dig" } & Cell)
    | { type: "bury"; card?: string }
    | { type: "forage"; woods: Side }
    | { type: "discard_food"; cards?: string[] }
    | { type: "end_turn" };

  type Event = EventOf<
    MoveFacts<Move> & {
      round_began: { season: string; round: number; rounds: number };
      food_dug: { seat: Seat; cell: Cell; card?: Food };
      food_foraged: { seat: Seat; woods: Side; cards?: Food[] };
      fox_moved: { start: Side; end: Side };
      squirrel_pushed: { seat: Seat; start: Cell };
      fall_ended: object;
      food_eaten: { seat: Seat; cell: Cell; card: Food; nutrition: number };
      squirrel_survived: { seat: Seat };
    }
  >;

  type Now = Scene<State, Event>;
}
