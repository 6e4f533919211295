/* Time in seconds. The monotonic clock is shared by all processes and never jumps. */
#pragma once

#include <time.h>

double clock_now_s(void);
double clock_thread_cpu_s(void);
/* How long the system has been suspended since boot. */
double clock_suspended_s(void);
void clock_sleep_until_s(double deadline_s);
void clock_sleep_s(double duration_s);
/* The first multiple of the period after now: processes that use it tick in step. */
double clock_next_tick_s(double period_s);
struct timespec clock_timespec(double seconds);
