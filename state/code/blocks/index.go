package blocks

// An Index is over a list of texts. It never changes.
type Index struct {
	tables []*table
	// pieces are in the order of the texts, each of which has at least one.
	pieces []piece
}

// A piece is the part of a text that lies in one table.
type piece struct {
	// blocks has a bit for each block that it touches.
	blocks uint64
	text   int32
	table  int32 // or unplaced
	// start and end are the whole text's, as offsets from the start of the table.
	start, end int32
}

const unplaced = -1

// NewIndex returns the index of n texts.
func NewIndex(n int, placeOf func(text int) Place) *Index {
	x, numbers := &Index{pieces: make([]piece, 0, n+n/8)}, map[*table]int32{}
	for text := range int32(n) {
		place := placeOf(int(text))
		if place.tables == nil {
			x.pieces = append(x.pieces, piece{text: text, table: unplaced})
		}
		for i, t := range place.tables {
			number, known := numbers[t]
			if !known {
				number = int32(len(x.tables))
				numbers[t], x.tables = number, append(x.tables, t)
			}
			start := place.start - int32(i)*tableSize
			end := start + place.size
			first, past := max(start, 0)/blockSize, (min(end, tableSize)+blockSize-1)/blockSize
			if place.size == 0 {
				past = first
			}
			x.pieces = append(x.pieces, piece{1<<past - 1<<first, text, number, start, end})
		}
	}
	return x
}
