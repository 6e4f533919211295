/* cmocka, after the headers that it needs. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#undef fail /* core/text.h has a function of that name */
#define TEST(name) static void name(__attribute__((unused)) void **state)
