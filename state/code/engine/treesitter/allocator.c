#include "allocator.h"

#include <pthread.h>
#include <stdlib.h>

#ifdef __APPLE__
#include <malloc/malloc.h>
#define malloc_usable_size malloc_size
#else
#include <malloc.h>
#endif

#include "runtime.h"

// A parse that holds more bytes than this is large. That is about 1 MB of ordinary source.
enum { LARGE = 32 << 20 };

static pthread_mutex_t one_large = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int64_t held;
static _Thread_local bool large;

static void *counted(void *block, size_t size) {
  if (!block && size) abort(); // as the runtime's own allocator does: it checks no result
  held += malloc_usable_size(block);
  return block;
}

static void *counted_malloc(size_t size) { return counted(malloc(size), size); }

static void *counted_calloc(size_t count, size_t size) { return counted(calloc(count, size), count * size); }

static void *counted_realloc(void *block, size_t size) {
  held -= malloc_usable_size(block);
  return counted(realloc(block, size), size);
}

static void counted_free(void *block) {
  held -= malloc_usable_size(block);
  free(block);
}

// These also replace go-tree-sitter's allocator, whose callbacks into Go cost a third of a parse.
static void install(void) { ts_set_allocator(counted_malloc, counted_calloc, counted_realloc, counted_free); }

void memory_begin(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, install);
  held = 0;
}

bool memory_exceeds(int64_t limit) {
  if (held > LARGE && !large) {
    pthread_mutex_lock(&one_large);
    large = true;
  }
  return held > limit;
}

void memory_end(void) {
  if (!large) return;
#ifdef __GLIBC__
  malloc_trim(0); // glibc would keep the pages for this thread, for ever
#endif
  large = false;
  pthread_mutex_unlock(&one_large);
}
