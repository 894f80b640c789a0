#include <stdbool.h>
#include <stdint.h>

// memory_begin starts to count what the tree-sitter runtime allocates on this thread.
void memory_begin(void);

// memory_exceeds reports whether the parse on this thread holds more than limit bytes.
// Only one parse at a time may be large, so it may wait for another to end.
bool memory_exceeds(int64_t limit);

// memory_end follows the last free of a parse. After a large one it returns the freed
// memory to the system.
void memory_end(void);
