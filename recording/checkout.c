#include "recording/checkout.h"

#include "recording/path.h"

// One path outside both directories may be a sibling folder of one checkout, or only a library that
// two checkouts share. So it decides only if no other file does.
static const uint64_t weak_vote = 1, strong_vote = UINT64_C(1) << 32;

ms_text ms_align_path(ms_alignment alignment, ms_text path, ms_arena *arena) {
  if (!ms_path_is_within(path, alignment.from)) return path;
  return ms_text_join(alignment.to, "", ms_text_after(path, alignment.from.size), arena);
}

static bool is_identity(ms_alignment alignment) {
  return ms_text_compare(alignment.from, alignment.to) == 0;
}

// Climbs from two files, through folders of equal names, until both directories are below.
static bool climb(const ms_ballot *ballot, ms_alignment *alignment) {
  while (ms_text_compare(ms_path_last(alignment->from), ms_path_last(alignment->to)) == 0) {
    *alignment = (ms_alignment){ms_path_parent(alignment->from), ms_path_parent(alignment->to)};
    if (alignment->from.size == 0 || alignment->to.size == 0) return false;
    if (ms_path_is_within(ballot->directory, alignment->from) &&
        ms_path_is_within(ballot->merged_directory, alignment->to))
      return true;
  }
  return false;
}

static void vote(ms_ballot *ballot, ms_alignment alignment, uint64_t weight) {
  ms_text place = ms_align_path(alignment, ballot->directory, ballot->arena);
  struct ms_candidate *found = ballot->candidates, *end = found + ballot->n_candidates;
  while (found < end && ms_text_compare(found->place, place) != 0) found++;
  if (found == ballot->candidates + MS_MAX_ALIGNMENTS) return;
  if (found == end) ballot->n_candidates++;
  if (found == end || alignment.from.size < found->alignment.from.size)
    found->alignment = alignment;
  found->place = place;
  found->votes += weight;
}

void ms_ballot_add(ms_ballot *ballot, ms_text name, ms_text merged_name) {
  ms_alignment alignment = {ms_path_of_name(name, ballot->directory, ballot->arena),
                            ms_path_of_name(merged_name, ballot->merged_directory, ballot->arena)};
  bool is_weak =
      is_identity(alignment) && ms_path_is_absolute(name) && ms_path_is_absolute(merged_name);
  if (climb(ballot, &alignment)) vote(ballot, alignment, is_weak ? weak_vote : strong_vote);
}

// With no file to go by, a directory within the other is part of the same checkout, and any other
// is the same folder of another checkout.
static ms_alignment presume(ms_text own, ms_text merged) {
  if (ms_path_is_within(own, merged)) return (ms_alignment){merged, merged};
  if (ms_path_is_within(merged, own)) return (ms_alignment){own, own};
  return (ms_alignment){own, merged};
}

ms_alignment ms_ballot_result(const ms_ballot *ballot) {
  ms_alignment best = presume(ballot->directory, ballot->merged_directory);
  uint64_t most = 0;
  for (size_t i = 0; i < ballot->n_candidates; i++) {
    const struct ms_candidate *next = &ballot->candidates[i];
    if (next->votes < most || (next->votes == most && !is_identity(next->alignment))) continue;
    best = next->alignment;
    most = next->votes;
  }
  return best;
}
