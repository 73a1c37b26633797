// Checks a Drey server's ledger with the packages behind Go's checksum database, and no Drey code.
//
//	check_ledger SERVER VERIFIER_KEY [PROOF_FILE...]
//
// Every entry must be under the signed checkpoint by the served tiles. Each proof's paths must lead
// to its own checkpoint, and that must be of a tree which the server's grew from.
package main

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

const height, width = 8, 256

type ledger string

func (prefix ledger) get(path string) []byte {
	answer := must(http.Get(string(prefix) + path))
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		log.Fatalf("%s: %s", path, answer.Status)
	}
	return must(io.ReadAll(answer.Body))
}

// C2SP's paths are Go's without the height, and with `entries` for `data`.
func (prefix ledger) tile(tile tlog.Tile) []byte {
	return prefix.get(strings.NewReplacer("tile/8/", "tile/", "data", "entries").Replace(tile.Path()))
}

func (ledger) Height() int { return height }

func (ledger) SaveTiles([]tlog.Tile, [][]byte) {}

func (prefix ledger) ReadTiles(tiles []tlog.Tile) (contents [][]byte, _ error) {
	for _, tile := range tiles {
		contents = append(contents, prefix.tile(tile))
	}
	return contents, nil
}

type inclusion struct {
	Index int64
	Entry string
	Path  []string
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: check_ledger SERVER VERIFIER_KEY [PROOF_FILE...]")
	}
	server, key := ledger(os.Args[1]+"/v1/ledger/"), must(note.NewVerifier(os.Args[2]))
	tree := opened(server.get("checkpoint"), key)
	hashes := tlog.TileHashReader(tree, server)
	for first := int64(0); first < tree.N; first += width {
		count := min(width, tree.N-first)
		bundle := server.tile(tlog.Tile{H: height, L: -1, N: first / width, W: int(count)})
		checkBundle(bundle, first, count, hashes)
	}
	for _, path := range os.Args[3:] {
		checkProof(must(os.ReadFile(path)), key, tree, hashes)
	}
	fmt.Printf("%d entries and %d proofs hold\n", tree.N, len(os.Args[3:]))
}

func opened(signed []byte, key note.Verifier) tlog.Tree {
	lines := strings.Split(must(note.Open(signed, note.VerifierList(key))).Text, "\n")
	if len(lines) < 4 || lines[0] != key.Name() {
		log.Fatal("this is no checkpoint of the key's ledger")
	}
	size := must(strconv.ParseInt(lines[1], 10, 64))
	return tlog.Tree{N: size, Hash: must(tlog.ParseHash(lines[2]))}
}

func checkBundle(bundle []byte, first, count int64, hashes tlog.HashReader) {
	places := make([]int64, count)
	for offset := range places {
		places[offset] = tlog.StoredHashIndex(0, first+int64(offset))
	}
	for offset, leaf := range must(hashes.ReadHashes(places)) {
		end := 2 + int(binary.BigEndian.Uint16(bundle))
		if tlog.RecordHash(bundle[2:end]) != leaf {
			log.Fatalf("entry %d is not the one that was signed", first+int64(offset))
		}
		bundle = bundle[end:]
	}
}

func checkProof(content []byte, key note.Verifier, latest tlog.Tree, hashes tlog.HashReader) {
	var proof struct {
		Checkpoint     string
		Opened, Closed *inclusion
	}
	check(json.Unmarshal(content, &proof))
	tree := opened([]byte(proof.Checkpoint), key)
	for _, each := range []*inclusion{proof.Opened, proof.Closed} {
		if each == nil {
			continue
		}
		var path tlog.RecordProof
		for _, sibling := range each.Path {
			path = append(path, tlog.Hash(must(hex.DecodeString(sibling))))
		}
		leaf := tlog.RecordHash([]byte(each.Entry))
		check(tlog.CheckRecord(path, tree.N, tree.Hash, each.Index, leaf))
	}
	growth := must(tlog.ProveTree(latest.N, tree.N, hashes))
	check(tlog.CheckTree(growth, latest.N, latest.Hash, tree.N, tree.Hash))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
