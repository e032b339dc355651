package keys

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// Each batch comes once for each grouping set of its two columns, and has more values than the last until there are too many.
func TestDictionariesGiveThePlainKeysNumbers(t *testing.T) {
	const batchRows = 500
	random, schema := rand.New(rand.NewPCG(1, 1)), []types.Type{types.String, types.String}
	plain, coded, batch, null := NewTable(schema), NewTable(schema), vector.NewBatch(schema), vector.New(types.String)
	dictionaries := []*Dictionary{NewDictionary(types.String), NewDictionary(types.String)}
	null.Fill(vector.Null(types.String), batchRows)
	for round := range 80 {
		batch.Reset(batchRows)
		for c, v := range batch.Columns {
			for i := range batchRows {
				if v.SetString(i, strconv.Itoa(random.IntN(3+c*round*round/2))); random.IntN(20) == 0 {
					v.SetNull(i)
				}
			}
		}
		noted := []*vector.Vector{dictionaries[0].Code(batch.Columns[0]), dictionaries[1].Code(batch.Columns[1])}
		for set := range 4 {
			keys := func(columns []*vector.Vector) *vector.Batch {
				return &vector.Batch{Len: batchRows, Columns: []*vector.Vector{
					[...]*vector.Vector{columns[0], null}[set&1], [...]*vector.Vector{columns[1], null}[set>>1],
				}}
			}
			want := make([]int32, batchRows)
			plain.insertByHash(want, keys(batch.Columns))
			if got := coded.Insert(nil, keys(noted)); !slices.Equal(got, want) {
				t.Fatalf("set %d of batch %d has other numbers", set, round)
			}
		}
	}
}

func TestTheCodeOfANullIsNotHashed(t *testing.T) {
	plain := vector.New(types.String)
	for _, value := range []vector.Value{vector.Null(types.String), vector.StringValue("a"), vector.StringValue("b")} {
		plain.AppendValue(value)
	}
	noted := *plain
	noted.Dict, noted.Codes = plain, []int32{-1, 1, 2}
	hash := func(v *vector.Vector) []uint64 { return Hash(nil, &vector.Batch{Len: 3, Columns: []*vector.Vector{v}}) }
	if !slices.Equal(hash(&noted), hash(plain)) {
		t.Error("the dictionary changed the hashes")
	}
}
