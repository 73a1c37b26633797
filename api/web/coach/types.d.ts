// The shapes of reviews, puzzles and insights, as far as the page reads them.

interface Summary {
  text: string;
  scale: string;
  accuracy: number;
  skill: number;
  luck: number;
  rivals: number;
}

interface Review {
  seat: Seat;
  moves: ReviewedMove[];
  summary: Summary | null;
}

/** A decision as its seat saw it. */
interface Decision {
  view: View;
  events: TableEvent[];
}

interface Puzzle extends Decision {
  id: string;
  game: string;
  grade: "easy" | "medium" | "hard";
  own: boolean;
}

interface JudgedAnswer {
  solved: boolean;
  best: AnyMove;
  reason: string | null;
}

interface GameInsight {
  game: string;
  ended_at: number;
  won: boolean;
  accuracy: number;
  luck: number;
}

interface Insights {
  games: GameInsight[];
  pending: number;
  accuracy: number | null;
  luck: number | null;
  themes: { theme: string; name: string; moves: number; cost: number }[];
  puzzles: {
    due: number;
    resting: number;
    learnt: number;
    attempts: number;
    solved: number;
    streak: number;
    daily_solved: string[];
  };
}
