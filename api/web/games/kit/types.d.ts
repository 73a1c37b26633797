declare namespace Kit {
  type Face = string | number;

  interface PileName {
    kind: "pile" | "hand" | "dice";
    name: string;
    owner: Seat | null;
  }

  interface Pile extends PileName {
    faces: (Face | null)[];
  }

  interface State {
    piles: Pile[];
    counters: Record<string, unknown>;
    seat_counters: Record<string, unknown[]>;
    scores: number[];
  }

  type Move = AnyMove & Record<string, unknown>;
  type Sighting = { count: number; faces?: Face[] };

  type Event = EventOf<
    MoveFacts<Move> & {
      cards_moved: Sighting & { source: PileName; target: PileName };
      faces_shown: Sighting & { pile: PileName };
      dice_rolled: Sighting & { pile: PileName };
      announced: { seat: Seat | null };
      scores_changed: { changes: number[] };
    }
  >;

  type Now = Scene<State, Event>;

  /** Draws one card or die. A face that the viewer cannot see is null. */
  type Picture = (face: Face | null, pile: PileName) => Child;
}

interface GameInfo {
  package: { name: string; version: string } | null;
  board_module: string | null;
}

interface OptionSchema {
  enum?: (string | number)[];
}
