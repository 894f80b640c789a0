#include "flatten.h"

#include <time.h>

#include "allocator.h"

enum { ERROR_SYMBOL = UINT16_MAX };

typedef struct { const char *text; uint32_t length; } source;

static const char *read_source(void *payload, uint32_t offset, TSPoint point, uint32_t *length) {
  (void)point;
  const source *s = payload;
  *length = offset < s->length ? s->length - offset : 0;
  return *length ? s->text + offset : "";
}

static int64_t now(clockid_t clock) {
  struct timespec t;
  clock_gettime(clock, &t);
  return (int64_t)t.tv_sec * 1000000000 + t.tv_nsec;
}

// A watch is the state of the limits of one parse.
typedef struct {
  flat_limits limits;
  uint32_t length;
  int64_t wall_deadline, cpu_deadline;
  flat_status status;
} watch;

// must_stop is called by the parser after every hundred steps.
static bool must_stop(TSParseState *state) {
  watch *w = state->payload;
  int64_t share = w->limits.max_memory * state->offset / (w->length + 1);
  if (memory_exceeds(share > w->limits.base_memory ? share : w->limits.base_memory)) w->status = FLAT_TOO_BIG;
  // The limit is CPU time, so that a busy machine skips no file. Reading that clock
  // is a system call, which the wall clock saves until the time can have run out.
  if (now(CLOCK_MONOTONIC) > w->wall_deadline && now(CLOCK_THREAD_CPUTIME_ID) > w->cpu_deadline) {
    w->status = FLAT_TOO_SLOW;
  }
  return w->status != FLAT_OK;
}

// first_error returns where the innermost part of the first broken node starts.
static uint32_t first_error(TSNode node) {
  TSTreeCursor cursor = ts_tree_cursor_new(node);
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;) {
    TSNode child = ts_tree_cursor_current_node(&cursor);
    if (ts_node_has_error(child)) {
      node = child;
      more = ts_tree_cursor_goto_first_child(&cursor);
    } else {
      more = ts_tree_cursor_goto_next_sibling(&cursor);
    }
  }
  ts_tree_cursor_delete(&cursor);
  return ts_node_start_byte(node);
}

// flatten writes the nodes under the cursor in preorder, without recursion. It leaves
// out the empty ones, such as a token that the parser made up to get past an error.
static flat_status flatten(TSTreeCursor *cursor, const uint8_t *kinds, const uint8_t *fields, flat_tree *out) {
  uint32_t open[MAX_DEPTH];
  int depth = 0;
  for (;;) {
    TSNode node = ts_tree_cursor_current_node(cursor);
    uint16_t symbol = ts_node_symbol(node);
    uint8_t kind = symbol == ERROR_SYMBOL ? KIND_ERROR : kinds[symbol];
    uint32_t start = ts_node_start_byte(node), end = kind == KIND_DROPPED ? start : ts_node_end_byte(node);
    if (start < end || depth == 0) {
      uint8_t field = fields[ts_tree_cursor_current_field_id(cursor)];
      out->nodes[out->count++] = (flat_node){start, end, 1, kind, field};
      if (ts_tree_cursor_goto_first_child(cursor)) {
        if (depth == MAX_DEPTH) return FLAT_TOO_DEEP;
        open[depth++] = out->count - 1;
        continue;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(cursor)) {
      if (depth == 0) return FLAT_OK;
      ts_tree_cursor_goto_parent(cursor);
      depth--;
      out->nodes[open[depth]].size = out->count - open[depth];
    }
  }
}

static flat_tree parse(const TSLanguage *language, const uint8_t *kinds, const uint8_t *fields, source src, flat_limits limits) {
  TSParser *parser = ts_parser_new();
  if (!ts_parser_set_language(parser, language)) {
    ts_parser_delete(parser);
    return (flat_tree){.status = FLAT_BAD_GRAMMAR};
  }
  watch w = {limits, src.length, now(CLOCK_MONOTONIC) + limits.cpu_ns, now(CLOCK_THREAD_CPUTIME_ID) + limits.cpu_ns, FLAT_OK};
  TSTree *tree = ts_parser_parse_with_options(parser, NULL, (TSInput){.payload = &src, .read = read_source},
                                              (TSParseOptions){&w, must_stop});
  ts_parser_delete(parser);
  if (!tree) return (flat_tree){.status = w.status == FLAT_OK ? FLAT_BAD_GRAMMAR : w.status};

  TSNode root = ts_tree_root_node(tree);
  flat_tree out = {.status = FLAT_NO_MEMORY, .broken = ts_node_has_error(root)};
  out.nodes = malloc(sizeof(flat_node) * ts_node_descendant_count(root));
  if (out.nodes) {
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    out.status = flatten(&cursor, kinds, fields, &out);
    ts_tree_cursor_delete(&cursor);
  }
  if (out.status == FLAT_OK && out.broken) out.broken_at = first_error(root);
  return out; // the tree goes with the memory of the parse
}

flat_tree flat_parse(const TSLanguage *language, const uint8_t *kinds, const uint8_t *fields,
                     const char *text, uint32_t length, flat_limits limits) {
  memory_begin();
  flat_tree out = parse(language, kinds, fields, (source){text, length}, limits);
  memory_end();
  return out;
}
