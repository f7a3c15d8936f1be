#include "recording/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/recording/sample.h"
#include "tests/support/check_main.h"

static int put(const char *path, const char *text) {
  ms_output output;
  ms_output_open(&output, path);
  ms_output_write(&output, text, strlen(text));
  return ms_output_close(&output);
}

static mode_t mode_of(const char *path) {
  struct stat status;
  ck_assert_int_eq(lstat(path, &status), 0);
  return status.st_mode;
}

static void assert_content(const char *path, const char *expected) {
  ck_assert_str_eq(read_file(path).data, expected);
}

START_TEST(a_file_changes_only_at_the_close) {
  write_file("out", "earlier", 7);
  ms_output output;
  ms_output_open(&output, "out");
  ms_output_write(&output, "new", 3);
  assert_content("out", "earlier");
  ck_assert_int_eq(ms_output_close(&output), 0);
  assert_content("out", "new");
  ck_assert_uint_eq(count_files(), 1);
}
END_TEST

START_TEST(a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode) {
  umask(027);
  ck_assert_int_eq(put("out", "1"), 0);
  ck_assert_uint_eq(mode_of("out"), S_IFREG | 0640);
  ck_assert_int_eq(chmod("out", 0606), 0);
  ck_assert_int_eq(put("out", "2"), 0);
  ck_assert_uint_eq(mode_of("out"), S_IFREG | 0606);
}
END_TEST

START_TEST(links_are_followed_even_to_a_new_file) {
  ck_assert(mkdir("sub", 0700) == 0 && symlink("sub/link", "link") == 0 &&
            symlink("real", "sub/link") == 0);
  for (int i = 0; i < 2; i++) {
    ck_assert_int_eq(put("link", i ? "second" : "first"), 0);
    assert_content("sub/real", i ? "second" : "first");
    ck_assert(S_ISLNK(mode_of("link")) && S_ISLNK(mode_of("sub/link")));
  }
}
END_TEST

START_TEST(a_fifo_is_written_directly) {
  ck_assert_int_eq(mkfifo("fifo", 0600), 0);
  ck_assert_int_eq(ms_output_check("fifo"), 0); // With no reader, an open would block.
  int reader = open("fifo", O_RDONLY | O_NONBLOCK);
  ck_assert_int_eq(put("fifo", "text"), 0);
  char got[8] = "";
  ck_assert_int_eq(read(reader, got, sizeof got - 1), 4);
  ck_assert_str_eq(got, "text");
  ck_assert(S_ISFIFO(mode_of("fifo")));
}
END_TEST

START_TEST(an_open_descriptor_is_shared) {
  int fd = open("log", O_WRONLY | O_CREAT, 0600);
  char path[32];
  snprintf(path, sizeof path, "/dev/fd/%d", fd);
  ck_assert(write(fd, "a", 1) == 1 && put(path, "b") == 0 && write(fd, "c", 1) == 1);
  assert_content("log", "abc");
}
END_TEST

START_TEST(a_size_limit_leaves_the_earlier_file) {
  write_file("out", "earlier", 7);
  struct rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
  int error = put("out", "more than four bytes");
  setrlimit(RLIMIT_FSIZE, &usual);
  ck_assert_int_eq(error, EFBIG);
  assert_content("out", "earlier");
  ck_assert_uint_eq(count_files(), 1);
  sigset_t mask;
  sigprocmask(SIG_BLOCK, NULL, &mask);
  ck_assert(!sigismember(&mask, SIGXFSZ) && !sigismember(&mask, SIGTERM));
}
END_TEST

START_TEST(bad_paths_give_their_cause) {
  write_file("file", "", 0);
  ck_assert_int_eq(symlink("loop", "loop"), 0);
  static char long_name[PATH_MAX + 2];
  memset(long_name, 'x', PATH_MAX + 1);
  const struct {
    const char *path;
    int error;
  } cases[] = {{"", ENOENT},
               {"no/out", ENOENT},
               {".", EISDIR},
               {"new/", EISDIR},
               {"file/out", ENOTDIR},
               {"loop", ELOOP},
               {long_name, ENAMETOOLONG},
               {long_name + PATH_MAX - NAME_MAX, ENAMETOOLONG}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    ck_assert_int_eq(ms_output_check(cases[i].path), cases[i].error);
    ck_assert_int_eq(put(cases[i].path, "text"), cases[i].error);
  }
  ck_assert_int_eq(ms_output_check("new"), 0);
  ck_assert_uint_eq(count_files(), 2);
  ck_assert_int_eq(put(long_name + PATH_MAX + 1 - NAME_MAX, "the longest name"), 0);
}
END_TEST

START_TEST(one_file_is_known_by_any_path) {
  write_file("old", "", 0);
  ck_assert(symlink("old", "to-old") == 0 && symlink("new", "to-new") == 0);
  ck_assert(ms_output_would_replace("to-old", "./old"));
  ck_assert(ms_output_would_replace("to-new", "./new"));
  ck_assert(!ms_output_would_replace("new", "old"));
  ck_assert(!ms_output_would_replace("new", "newer"));
  ck_assert(!ms_output_would_replace("/dev/null", "/dev/null"));
}
END_TEST

void ms_add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
  tcase_add_test(tests, a_file_changes_only_at_the_close);
  tcase_add_test(tests, a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode);
  tcase_add_test(tests, links_are_followed_even_to_a_new_file);
  tcase_add_test(tests, a_fifo_is_written_directly);
  tcase_add_test(tests, an_open_descriptor_is_shared);
  tcase_add_test(tests, a_size_limit_leaves_the_earlier_file);
  tcase_add_test(tests, bad_paths_give_their_cause);
  tcase_add_test(tests, one_file_is_known_by_any_path);
}
