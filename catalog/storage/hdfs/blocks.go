package hdfs

import (
	"math"

	"github.com/hivesh/hivesh/catalog/storage"
)

// The fields of GetBlockLocationsRequestProto, and of the messages that nest in its reply.
const (
	askPath, askOffset, askLength         = 1, 2, 3
	replyLocations, locationsBlocks       = 1, 2
	blockItself, blockOffset, blockCopies = 1, 2, 3
	blockBytes                            = 4
	copyNode, nodeHost                    = 1, 2
)

// Blocks implements [storage.Placed].
func (f files) Blocks(url string) (blocks []storage.Block, err error) {
	args := message(nil).withBytes(askPath, []byte(nameOf(url))).withNumber(askOffset, 0).withNumber(askLength, math.MaxInt64)
	var reply message
	err = f.client.retrier.Do(f.ctx, func() (err error) {
		reply, err = f.client.call(f.ctx, "getBlockLocations", args)
		return err
	})
	for _, located := range message(reply.bytes(replyLocations)).list(locationsBlocks) {
		start := int64(located.number(blockOffset))
		block := storage.Block{Start: start, End: start + int64(message(located.bytes(blockItself)).number(blockBytes))}
		for _, replica := range located.list(blockCopies) {
			block.Hosts = append(block.Hosts, string(message(replica.bytes(copyNode)).bytes(nodeHost)))
		}
		blocks = append(blocks, block)
	}
	return blocks, f.client.describe("locate", url, err)
}
