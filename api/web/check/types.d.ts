// What the checks read, and what they give.

interface RecordedEvent {
  version: number;
  at: number;
  type: string;
  data: any;
  salt: string;
  hash: string;
}

interface Receipt {
  version: number;
  head: string;
}

/** The receipt of the view in which a seat was asked to reveal. */
interface DealReceipt extends Receipt {
  table: string;
  seat: Seat;
  entropy: string;
}

interface Inclusion {
  index: number;
  entry: string;
  path: string[];
}

interface Proof {
  checkpoint: string;
  opened: Inclusion;
  closed: Inclusion | null;
}

/** An earlier checkpoint, and the path of its last leaf under the latest one. */
interface Growth {
  checkpoint: string;
  leaf?: string;
  path?: string[];
}

/** A table at which the player revealed, and which is not accounted for. */
interface LostTable {
  table: string;
  why: string;
  receipt?: DealReceipt;
  proof?: Proof;
}

/** The file that the page saves. A history alone is checked as evidence with nothing else in it. */
interface Evidence {
  drey_evidence?: 1;
  table?: string;
  seat?: Seat;
  /** JSON Lines, as the server gave them. */
  history?: string;
  /** The server's reason for refusing the history, the proof or a tile. */
  withheld?: string;
  keys?: string[];
  receipts?: (Receipt | DealReceipt)[];
  /** The seat's own, if the server took it. */
  pledge?: string;
  /** Filtered events. */
  seen?: { version: number }[];
  /** Those that the server accepted. */
  moves?: { ply: number; move: AnyMove }[];
  shown?: Pick<View, "game" | "commitment" | "result">;
  /** Oldest first. */
  proofs?: Proof[];
  growth?: Growth[];
  /** Those in whose place this table may have been dealt. */
  lost?: LostTable[];
}

interface Verdict {
  fault?: { kind: string; detail: string };
  deal: "proved" | "cut" | "unproved";
  reason: string;
  /** A sentence for each check that passed. */
  checked: string[];
}
