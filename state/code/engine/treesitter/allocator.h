// The tree-sitter runtime allocates from an arena that lasts for one parse, on one thread.
// A parse makes a block for each node. Cutting those from large chunks, and giving the chunks
// back whole, is much cheaper than malloc and a walk of the tree to free them.

#include <stdbool.h>
#include <stdint.h>

// memory_begin gives this thread an empty arena.
void memory_begin(void);

// memory_exceeds reports whether the parse on this thread holds more than limit bytes.
// Only one parse at a time may be large, so it may wait for another to end.
bool memory_exceeds(int64_t limit);

// memory_end frees all that the runtime has allocated since memory_begin.
void memory_end(void);

// memory_trim gives the system what is kept for later parses.
void memory_trim(void);
