#include "tests/recording/sample.h"

#define MESSAGE(type, name, ...) \
  (&(Ms__##type){PROTOBUF_C_MESSAGE_INIT(&ms__##name##__descriptor), __VA_ARGS__})
#define LIST(field, type, ...)                                                 \
  .n_##field = sizeof(type[]){__VA_ARGS__} / sizeof(type), .field = (type[]) { \
    __VA_ARGS__                                                                \
  }
#define TEXT(literal) \
  { sizeof(literal) - 1, (uint8_t *)(literal) }

#define FUNCTION(...) MESSAGE(ProfileFunction, profile_function, __VA_ARGS__)
#define NODE(up, callee) \
  MESSAGE(StackNode, stack_node, .parent = (up), .function = (callee), .line = 2)
#define WEIGHT MESSAGE(Weight, weight, .samples = 1, .amount = 9, .objects = 2)
#define SAMPLE(leaf, set) \
  MESSAGE(Sample, sample, .node = (leaf), .label_set = (set), .weight = WEIGHT)
#define LABEL MESSAGE(Label, label, .key = TEXT("key"), .value = TEXT("value"))
#define NAME(...) MESSAGE(SpanName, span_name, __VA_ARGS__)

typedef Ms__ProfileFunction *function;
typedef Ms__StackNode *node;
typedef Ms__LabelSet *label_set;
typedef Ms__Label *label;
typedef Ms__Sample *stack;
typedef Ms__SpanName *name;

static Ms__Profile *profile = MESSAGE(
    Profile, profile, .mode = MS__PROFILE_MODE__MODE_WALL, .hz = 100, .interval = 1, .duration = 50,
    LIST(functions, function,
         FUNCTION(.name = TEXT("a.lua:1"), .source = TEXT("a.lua"), .version = 1, .line = 1),
         FUNCTION(.kind = MS__FRAME_KIND__FRAME_C, .name = TEXT("string.rep")),
         FUNCTION(.kind = MS__FRAME_KIND__FRAME_OMITTED, .name = TEXT("(more frames)"))),
    LIST(nodes, node, NODE(0, 1), NODE(1, 3), NODE(2, 1), NODE(3, 2)),
    LIST(label_sets, label_set, MESSAGE(LabelSet, label_set, LIST(labels, label, LABEL))),
    LIST(samples, stack, SAMPLE(0, 0), SAMPLE(1, 1), SAMPLE(4, 1)), .dropped = WEIGHT,
    .unplaced = WEIGHT);

// A span with a tag of each type, three spans within it, an unfinished one, a mark and a link.
static Ms__Timeline *timeline = MESSAGE(
    Timeline, timeline, .process = 7, .dropped = 3, .keep_over = 1, .keep_percentile = 99,
    .min_duration = 1,
    LIST(names, name, NAME(.text = TEXT("(other names)")),
         NAME(.text = TEXT("work"), .place = TEXT("a.lua:1"), LIST(buckets, uint32_t, 5, 90),
              LIST(counts, uint64_t, 2, 1), .total = 100, .longest = 90)),
    LIST(event_kinds, uint32_t, 0, 7, 8, 9, 10, 1, 2, 3, 16, 4, 5, 6),
    LIST(event_names, uint32_t, 1, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 0),
    LIST(event_tracks, uint32_t, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 1, 2),
    LIST(event_depths, uint32_t, 1, 1, 1, 1, 1, 2, 3, 2, 1, 0, 0, 0),
    LIST(event_times, uint64_t, 1, 1, 1, 1, 1, 2, 3, 7, 4, 5, 6, 7),
    LIST(event_values, uint64_t, 90, 5, 5, 1, 0, 5, 4, 5, 9, 0, 8, 8),
    LIST(texts, ProtobufCBinaryData, TEXT("a text")));

const Ms__Recording *sample_events(void) {
  static Ms__Recording recording = MS__RECORDING__INIT;
  recording.format_version = MS_FORMAT_VERSION;
  recording.kinds = MS__KIND__KIND_PROFILE | MS__KIND__KIND_TIMELINE;
  recording.n_profiles = recording.n_timelines = 1;
  recording.profiles = &profile;
  recording.timelines = &timeline;
  return &recording;
}
