#include "tests/support/check_main.h"

#include <stdlib.h>

int main(void) {
  TCase *tests = tcase_create("all");
  tcase_set_timeout(tests, 120);
  ms_add_tests(tests);
  Suite *suite = suite_create("moonscope");
  suite_add_tcase(suite, tests);
  SRunner *runner = srunner_create(suite);
  srunner_run_all(runner, CK_ENV);
  int failed = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
