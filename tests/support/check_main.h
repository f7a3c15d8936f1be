#ifndef MS_TESTS_CHECK_MAIN_H
#define MS_TESTS_CHECK_MAIN_H

#include <check.h>

// Each C test program defines this, and adds its tests to `tests`.
void ms_add_tests(TCase *tests);

#endif
