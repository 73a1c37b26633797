declare namespace Truffles {
  interface Tiles {
    count: number;
    dots: number[] | null;
  }

  interface State {
    phase: "setup" | "place" | "lift" | "choose" | "swap" | "over";
    last_round: boolean;
    board: { spaces: number; leaves: number[]; clovers: number[] };
    open_slot: number;
    open_acorns: number | null;
    oaks: Tiles[];
    pigs: { seat: Seat; space: number | null; truffles: Tiles }[];
  }

  type Move =
    | { type: "place_pig"; oak: number }
    | { type: "lift_pile"; pile: number }
    | { type: "take_truffle"; dots: number }
    | { type: "swap_piles"; first: number; second: number }
    | { type: "take_hidden_truffle" | "go_again" | "keep_piles" };

  type Event = EventOf<
    MoveFacts<Move> & {
      acorn_revealed: { pile: number; acorns: number };
      pig_moved: {
        seat: Seat;
        start: number;
        end: number;
        ground: "bare" | "clover" | "leaf";
        again: boolean;
      };
      truffle_taken: { seat: Seat; oak: number; dots?: number };
      last_round_began: { seat: Seat };
      truffles_shown: object;
    }
  >;

  type Now = Scene<State, Event>;
}
