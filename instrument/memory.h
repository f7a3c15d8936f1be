// Memory and hash tables for whatever may be needed to save a recording from a signal handler.
#ifndef MS_INSTRUMENT_MEMORY_H
#define MS_INSTRUMENT_MEMORY_H

#include <stddef.h>

void *ms_allocate(size_t size); // Zeroed, or NULL.
void ms_release(void *block);

// From now on this thread leaves malloc alone, since a signal may have interrupted it.
void ms_avoid_the_heap(void);

#define XXH_INLINE_ALL
#include <xxhash.h>

// After a HASH_ADD that ran out of memory, the item's hh.tbl is NULL.
#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, size, hash) ((hash) = (unsigned)XXH3_64bits(key, size))
#define uthash_malloc(size) ms_allocate(size)
#define uthash_free(block, size) ms_release(block)
#include <uthash.h>
#include <utlist.h>

// Each item in a chain is a cache miss, and uthash would let chains grow to 10.
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 5U

// Empties a table, and calls `release` on each item.
#define MS_HASH_FREE(table, release)          \
  do {                                        \
    __typeof__(table) each_ = (table), next_; \
    HASH_CLEAR(hh, table);                    \
    for (; each_; each_ = next_) {            \
      next_ = each_->hh.next;                 \
      release(each_);                         \
    }                                         \
  } while (0)

#endif
