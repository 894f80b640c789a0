#include <stdlib.h>

#include "runtime.h"

enum { KIND_DROPPED, KIND_OTHER, KIND_ERROR };
enum { MAX_DEPTH = 2000 };

// One node. Its descendants are the size-1 entries after it.
typedef struct {
  uint32_t start, end, size;
  uint8_t kind, field;
} flat_node;

typedef enum { FLAT_OK, FLAT_BAD_GRAMMAR, FLAT_TOO_SLOW, FLAT_TOO_BIG, FLAT_TOO_DEEP, FLAT_NO_MEMORY } flat_status;

typedef struct {
  flat_status status;
  flat_node *nodes; // the caller frees them
  uint32_t count;
  bool broken;
  uint32_t broken_at;
} flat_tree;

// A parse may hold base_memory bytes at any time, or else as large a share of max_memory as
// it has read of the text.
typedef struct { int64_t cpu_ns, base_memory, max_memory; } flat_limits;

// flat_parse parses text within limits. kinds and fields translate
// the grammar's symbols and field ids.
flat_tree flat_parse(const TSLanguage *, const uint8_t *kinds, const uint8_t *fields,
                     const char *text, uint32_t length, flat_limits);
