#include "allocator.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "runtime.h"

enum {
  // A parse that holds more bytes than this is large. That is about 1 MB of ordinary source.
  LARGE = 32 << 20,
  CHUNK = 256 << 10,
  // This many chunks are kept for later parses, since a new page costs more than filling it.
  MAX_SPARE = 16,
  // Blocks are multiples of STEP up to SMALL bytes, and powers of two beyond.
  STEP = 8,
  SMALL = 512,
  CLASSES = SMALL / STEP + 64,
};

typedef struct chunk { struct chunk *next; size_t size; } chunk;

// A header precedes each block. While the block is free, it links those of the same class.
typedef union header { size_t size; union header *next; } header;

static _Thread_local struct arena {
  chunk *chunks;
  char *room;
  size_t left;
  header *freed[CLASSES];
  int64_t held;
  bool large;
} arena;

static pthread_mutex_t one_large = PTHREAD_MUTEX_INITIALIZER, spare_lock = PTHREAD_MUTEX_INITIALIZER;
static chunk *spare[MAX_SPARE];
static int spares;

// add_chunk returns the room in a new chunk of a size.
static char *add_chunk(struct arena *a, size_t size) {
  pthread_mutex_lock(&spare_lock);
  chunk *c = size == CHUNK && spares > 0 ? spare[--spares] : NULL;
  pthread_mutex_unlock(&spare_lock);
  if (!c) c = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (c == MAP_FAILED) abort(); // as the runtime's own allocator does: it checks no result
  *c = (chunk){a->chunks, size};
  a->chunks = c;
  a->held += size;
  return (char *)(c + 1);
}

// class_of rounds a size up to that of its class, and returns the class.
static int class_of(size_t *size) {
  if (*size <= SMALL) {
    *size = (*size + STEP - 1) / STEP * STEP;
    return *size / STEP;
  }
  int bits = 64 - __builtin_clzll(*size - 1);
  *size = (size_t)1 << bits;
  return SMALL / STEP + bits;
}

static void *arena_malloc(size_t size) {
  struct arena *a = &arena;
  int class = class_of(&size);
  size_t whole = sizeof(header) + size;
  header *block = a->freed[class];
  if (block) {
    a->freed[class] = block->next;
  } else if (size > CHUNK / 8) {
    block = (header *)add_chunk(a, sizeof(chunk) + whole);
  } else {
    if (a->left < whole) {
      a->room = add_chunk(a, CHUNK);
      a->left = CHUNK - sizeof(chunk);
    }
    block = (header *)a->room;
    a->room += whole;
    a->left -= whole;
  }
  block->size = size;
  return block + 1;
}

static void *arena_calloc(size_t count, size_t size) { return memset(arena_malloc(count * size), 0, count * size); }

static void arena_free(void *memory) {
  if (!memory) return;
  header *block = (header *)memory - 1;
  header **freed = &arena.freed[class_of(&block->size)];
  block->next = *freed;
  *freed = block;
}

static void *arena_realloc(void *memory, size_t size) {
  if (!memory) return arena_malloc(size);
  size_t had = ((header *)memory - 1)->size;
  if (size <= had) return memory;
  void *moved = memcpy(arena_malloc(size), memory, had);
  arena_free(memory);
  return moved;
}

// These also replace go-tree-sitter's allocator, whose callbacks into Go cost a third of a parse.
static void install(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

void memory_begin(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, install);
  arena = (struct arena){0};
}

bool memory_exceeds(int64_t limit) {
  if (arena.held > LARGE && !arena.large) {
    pthread_mutex_lock(&one_large);
    arena.large = true;
  }
  return arena.held > limit;
}

void memory_end(void) {
  for (chunk *c = arena.chunks, *next; c; c = next) {
    next = c->next;
    pthread_mutex_lock(&spare_lock);
    bool kept = c->size == CHUNK && spares < MAX_SPARE;
    if (kept) spare[spares++] = c;
    pthread_mutex_unlock(&spare_lock);
    if (!kept) munmap(c, c->size);
  }
  if (arena.large) pthread_mutex_unlock(&one_large);
}

void memory_trim(void) {
  pthread_mutex_lock(&spare_lock);
  while (spares > 0) munmap(spare[--spares], CHUNK);
  pthread_mutex_unlock(&spare_lock);
#ifdef __GLIBC__
  malloc_trim(0); // glibc would keep the pages of each thread's flattened trees
#endif
}
