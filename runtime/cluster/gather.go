package cluster

import "slices"

// gatherer stands in for the shell where that cannot count an edge's rows before their reader starts: see
// [tasks.Vertex.Few]. A sender that has few rows writes them to the spare partition, which the first task reads. So if
// all senders together have few, that task gets them all.
type gatherer struct {
	few  map[int]int64 // by edge; one is removed once it has more
	held []heldBlock
	send sender
}

type sender func(edge, partition, rows int, block []byte) error

type heldBlock struct {
	edge, partition, rows int
	block                 []byte
}

func (g *gatherer) add(edge, partition, rows int, block []byte) error {
	room, gathers := g.few[edge]
	if !gathers {
		return g.send(edge, partition, rows, block)
	}
	g.held = append(g.held, heldBlock{edge, partition, rows, slices.Clone(block)})
	if g.few[edge] = room - int64(rows); g.few[edge] >= 0 {
		return nil
	}
	delete(g.few, edge)
	return g.flush(edge, 0)
}

// end sends what is held to the spare partitions.
func (g *gatherer) end() error {
	for len(g.held) > 0 {
		if err := g.flush(g.held[0].edge, 1); err != nil {
			return err
		}
	}
	return nil
}

func (g *gatherer) flush(edge, further int) error {
	for _, b := range g.held {
		if b.edge != edge {
			continue
		}
		if err := g.send(edge, b.partition+further, b.rows, b.block); err != nil {
			return err
		}
	}
	g.held = slices.DeleteFunc(g.held, func(b heldBlock) bool { return b.edge == edge })
	return nil
}
