declare namespace Nuts {
  type Card = keyof typeof import("./cards.js").CARDS;

  interface Spot {
    spot: number;
    card: Card;
    capacity: number;
    nuts: number;
    guardian: boolean;
    second_defense: boolean;
  }

  interface Player {
    seat: Seat;
    nuts: number;
    spots: Spot[];
    hand_size: number;
    hand: Card[] | null;
  }

  interface State {
    phase: "shuffle" | "play" | "place" | "answer" | "over";
    goal: number;
    active: Seat;
    plays_left: number;
    loose_nuts: { card: Card; nuts: number } | null;
    attack: { card: Card; attacker: Seat; target: Seat; spot: number | null } | null;
    draw_pile: number;
    discard_pile: Card[];
    players: Player[];
  }

  type Move =
    | { type: "play_nut_card" | "lay_spot" | "play_weather" | "discard"; card: Card }
    | { type: "hide_nut"; spot: number }
    | { type: "defend"; card: Card; spot: number }
    | { type: "attack"; card: Card; target: Seat; spot: number }
    | { type: "trade"; target: Seat; give?: Card }
    | { type: "drop_nuts" | "shield" | "allow" };

  type Loss = { seat: Seat; spot: number; spot_card: Card };

  type Event = EventOf<
    MoveFacts<Move> & {
      cards_drawn: { seat: Seat; count: number; cards?: Card[] };
      cards_traded: { seat: Seat; target: Seat; given?: Card; taken?: Card };
      nut_lost: Loss & { stolen: boolean };
      defense_lost: Loss & { card: Card };
      spot_lost: Loss & { nuts: number };
      nuts_dropped: { seat: Seat; nuts: number };
    }
  >;

  type Now = Scene<State, Event>;
}
