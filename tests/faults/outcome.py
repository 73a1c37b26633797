"""What a trial left behind, and the checks that nothing in it is lost or doubled."""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import drey
from drey.domain.ledger.entries import decode_entry, table_hash
from drey.domain.ledger.merkle import Frontier, leaf_hash
from drey.domain.ratings.fold import rate


@dataclass
class Outcome:
    key: str
    records: dict
    histories: dict
    feeds: dict
    sought: dict
    ratings: dict
    tournaments: list
    entries: list
    checkpoints: set
    errors: list

    def __post_init__(self):
        self.events = {
            table_id: [json.loads(line) for line in history.splitlines()]
            for table_id, history in self.histories.items()
        }

    def __str__(self):
        moves = sum(len(record.moves) for record in self.records.values())
        rated = sum(self.rated_games(handle).total() for handle in self.feeds)
        cuts = sum(len(record.cuts) for record in self.records.values())
        return (
            f"{len(self.histories)} tables verify; {moves} acknowledged moves, each there once\n"
            f"{sum(map(len, self.feeds.values()))} feed items; {rated} rated seats; "
            f"{len(self.tournaments)} tournaments\n"
            f"{len(self.checkpoints)} checkpoints agree with {len(self.entries)} ledger entries\n"
            f"{cuts} steps of cuts, each there once; {len(self.timed_out)} clocks ran out"
        )

    def check(self):
        self._check_tables()
        for handle in self.feeds:
            self._check_player(handle)
        for tournament in self.tournaments:
            self._check_tournament(tournament)
        self._check_ledger()
        self._check_ratings()
        assert not self.errors, f"errors were logged: {self.errors[:3]}"
        for table_id, history in self.histories.items():
            record = self.records[table_id]
            receipts = [*sorted(record.heads), *record.receipts]
            report = drey.verify(history, keys=[self.key], receipts=receipts, bots=True)
            if self.facts(table_id, "cut_timed_out"):
                assert report.fault is None, report
            else:
                assert report.verdict == "sound", report
                assert report.cut.proved_for == report.cut.seats, report

    def check_clocks(self):
        """Everybody answers at once, so only a fault can have run a clock out."""
        assert not self.timed_out, f"a clock ran out at {self.timed_out}"

    @property
    def timed_out(self):
        kinds = "turn_timed_out", "cut_timed_out"
        return [table for table in self.events if any(self.facts(table, kind) for kind in kinds)]

    def facts(self, table_id, kind):
        return [event["data"] for event in self.events[table_id] if event["type"] == kind]

    def seats_of(self, handle):
        """By table."""
        return {
            table_id: taken["seat"]
            for table_id in self.events
            for taken in self.facts(table_id, "seat_taken")
            if taken.get("player", {}).get("handle") == handle
        }

    def rated_games(self, handle):
        terms = (self.facts(table_id, "table_created")[0] for table_id in self.seats_of(handle))
        return Counter(each["game"] for each in terms if each.get("rated"))

    def _check_tables(self):
        assert set(self.records) <= set(self.histories), "a table was lost"
        for table_id in self.histories:
            has_players = any("player" in taken for taken in self.facts(table_id, "seat_taken"))
            assert table_id in self.records or has_players, f"{table_id} was made twice"
            record = self.records[table_id]
            made = [
                {name: move[name] for name in ("seat", "ply", "move")}
                for move in self.facts(table_id, "move_made")
                if move["by"] == "human"
            ]
            acknowledged = sorted(record.moves, key=lambda move: move["ply"])
            assert made == acknowledged, f"a move at {table_id} was lost or doubled"
            assert [chat["text"] for chat in self.facts(table_id, "chat_sent")] == record.chats
            steps = self.facts(table_id, "cut_pledged") + self.facts(table_id, "cut_revealed")
            assert sorted(map(repr, steps)) == sorted(map(repr, record.cuts)), (
                f"a step of the cut at {table_id} went missing or came twice"
            )

    def _check_player(self, handle):
        seats, items = self.seats_of(handle), self.feeds[handle]
        sought = [table for table in seats if self.facts(table, "table_created")[0].get("sought")]
        assert sorted(sought) == sorted(self.sought[handle]), f"{handle} was seated twice or never"
        for kind in ("started", "ended"):
            told = sorted(item["table_id"] for item in items if item["type"] == kind)
            assert told == sorted(seats), f"{handle} was told `{kind}` twice or never"
        views = [item["view"] for item in items if item["type"] == "your_turn"]
        told = Counter((view["id"], view["ply"]) for view in views)
        assert len(told) == len(views), f"{handle} was told of a turn twice: {told.most_common(1)}"
        for table_id, seat in seats.items():
            ply = 0
            for event in self.events[table_id]:
                fact = event["data"]
                was_asked = event["type"] == "turn_timed_out" or fact.get("by") == "human"
                if was_asked and fact["seat"] == seat:
                    assert (table_id, ply) in told, f"ply {ply} at {table_id} went unannounced"
                ply += event["type"] == "move_made"

    def _check_tournament(self, tournament):
        """Of two seats and one round: each pair meets once, and a game is worth one point."""
        standings = {each["handle"]: each for each in tournament["standings"]}
        meetings, points = [], Counter()
        for table_id in self.events:
            if self.facts(table_id, "table_created")[0].get("tournament") == tournament["id"]:
                seated = {each["seat"]: each["name"] for each in self.facts(table_id, "seat_taken")}
                handles = [seated.get(seat, "easy") for seat in (0, 1)]
                meetings.append(tuple(sorted(handles)))
                winners = self.facts(table_id, "table_ended")[0]["result"]["winners"]
                points.update({handles[seat]: 1 / len(winners) for seat in winners})
        assert sorted(meetings) == [*combinations(sorted(standings), 2)], (
            "a pair met twice or never"
        )
        for handle, standing in standings.items():
            due = len(standings) - 1, points[handle]
            assert (standing["games"], standing["points"]) == due, "a game counted twice or never"

    def _check_ledger(self):
        entered = sorted(
            (entry["table_hash"], entry["type"], entry.get("commitment") or entry["head"])
            for entry in map(json.loads, self.entries)
        )
        due = sorted(
            (table_hash(table_id), *entry)
            for table_id, events in self.events.items()
            for entry in (
                ("opened", events[0]["data"]["commitment"]),
                ("closed", events[-1]["hash"]),
            )
        )
        assert entered == due, f"the ledger is wrong about {set(entered) ^ set(due) or 'a double'}"
        tree = Frontier()
        roots = {0: tree.root}
        for entry in self.entries:
            tree.append(leaf_hash(entry))
            roots[tree.size] = tree.root
        for checkpoint in self.checkpoints:
            assert roots.get(checkpoint.size) == checkpoint.root, "two checkpoints contradict"

    def _check_ratings(self):
        standings = {}
        for entry in self.entries:
            rate(standings, decode_entry(entry))
        for handle, ratings in self.ratings.items():
            counted = {game: rating["games"] for game, rating in ratings.items()}
            assert counted == self.rated_games(handle), f"{handle} was rated twice or never"
            for game, rating in ratings.items():
                assert rating["rating"] == standings[handle][game].rating
