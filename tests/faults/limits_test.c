// The command is given recordings at and past the limits, with its memory and CPU time capped.
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/format.h"
#include "tests/recording/sample.h"
#include "tests/support/check_main.h"

enum { VERY_DEEP = 50000 };

// Leaves the messages in the file "errors". Passing a cap gives another status than 0 or 1.
static int report(const char *format) {
  char *command;
  ck_assert_int_gt(
      asprintf(&command,
               "ulimit -t 20; %s; exec %s '%s' report -o /dev/null --format %s file 2>errors",
               CAP_MEMORY, EMULATOR, MOONSCOPE, format),
      0);
  int status = system(command);
  free(command);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void assert_refused(const char *format, const char *message) {
  ck_assert_int_eq(report(format), EXIT_FAILURE);
  ck_assert_str_eq(read_file("errors").data, message);
}

static void assert_every_format_renders(uint32_t kind) {
  for (const ms_format *format = ms_formats; format->name; format++)
    if (!format->kinds || format->kinds & kind)
      ck_assert_msg(report(format->name) == 0, "%s: %s", format->name, read_file("errors").data);
}

static Ms__Recording empty_recording(uint32_t kinds) {
  Ms__Recording recording = MS__RECORDING__INIT;
  recording.format_version = MS_FORMAT_VERSION;
  recording.kinds = kinds;
  return recording;
}

// A function that calls itself, with a sample at every depth.
static void write_stack(uint32_t depth) {
  static Ms__StackNode nodes[VERY_DEEP], *node_list[VERY_DEEP];
  static Ms__Sample samples[VERY_DEEP], *sample_list[VERY_DEEP];
  Ms__Weight weight = MS__WEIGHT__INIT;
  weight.samples = weight.amount = 1;
  for (uint32_t index = 0; index < depth; index++) {
    ms__stack_node__init(node_list[index] = &nodes[index]);
    nodes[index].parent = index;
    nodes[index].function = 1;
    ms__sample__init(sample_list[index] = &samples[index]);
    samples[index].node = index + 1;
    samples[index].weight = &weight;
  }
  Ms__ProfileFunction function = MS__PROFILE_FUNCTION__INIT;
  function.name = bytes_of("recurse");
  Ms__Profile profile = MS__PROFILE__INIT;
  profile.functions = (Ms__ProfileFunction *[]){&function};
  profile.n_functions = 1;
  profile.nodes = node_list;
  profile.samples = sample_list;
  profile.n_nodes = profile.n_samples = depth;
  Ms__Recording recording = empty_recording(MS__KIND__KIND_PROFILE);
  recording.profiles = (Ms__Profile *[]){&profile};
  recording.n_profiles = 1;
  ck_assert_int_eq(ms_recording_write(&recording, "file"), 0);
}

static void write_nested_spans(void) {
  static uint32_t zeros[VERY_DEEP], ones[VERY_DEEP], depths[VERY_DEEP];
  static uint64_t starts[VERY_DEEP], durations[VERY_DEEP];
  for (uint32_t index = 0; index < VERY_DEEP; index++) {
    ones[index] = 1;
    starts[index] = depths[index] = index + 1;
    durations[index] = 2 * (uint64_t)(VERY_DEEP - index);
  }
  Ms__SpanName name = MS__SPAN_NAME__INIT;
  name.text = bytes_of("nested");
  Ms__Timeline t = MS__TIMELINE__INIT;
  t.names = (Ms__SpanName *[]){&name};
  t.n_names = 1;
  t.event_kinds = t.event_names = zeros;
  t.event_tracks = ones;
  t.event_depths = depths;
  t.event_times = starts;
  t.event_values = durations;
  t.n_event_kinds = t.n_event_names = t.n_event_tracks = VERY_DEEP;
  t.n_event_depths = t.n_event_times = t.n_event_values = VERY_DEEP;
  Ms__Recording recording = empty_recording(MS__KIND__KIND_TIMELINE);
  recording.timelines = (Ms__Timeline *[]){&t};
  recording.n_timelines = 1;
  ck_assert_int_eq(ms_recording_write(&recording, "file"), 0);
}

START_TEST(a_file_past_the_limit_is_refused_unread) {
  write_stack(1);
  ck_assert_int_eq(truncate("file", MS_MAX_FILE_SIZE + 1), 0);
  assert_refused("text", "moonscope: file: the recording is larger than the limit of 1 GiB\n");
}

START_TEST(a_stack_at_the_limit_renders) {
  write_stack(512);
  assert_every_format_renders(MS__KIND__KIND_PROFILE);
}

START_TEST(a_stack_past_the_limit_is_refused) {
  write_stack(_i ? VERY_DEEP : 513);
  assert_refused(
      "folded", "moonscope: file: the recording has a stack deeper than the limit of 512 frames\n");
}

START_TEST(spans_nest_to_any_depth) {
  write_nested_spans();
  assert_every_format_renders(MS__KIND__KIND_TIMELINE);
}

void ms_add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
  tcase_add_test(tests, a_file_past_the_limit_is_refused_unread);
  tcase_add_test(tests, a_stack_at_the_limit_renders);
  tcase_add_loop_test(tests, a_stack_past_the_limit_is_refused, 0, 2);
  tcase_add_test(tests, spans_nest_to_any_depth);
}
