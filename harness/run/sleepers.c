/* Reading a laptop's discrete GPU keeps it awake, so its sensors are left alone when it should
 * sleep. */
#include "harness/run/supervisor.h"

static const double idle_before_leaving_s = 3;

bool may_sleep(const struct supervisor *supervisor, int device)
{
    const struct device *gpu = &supervisor->machine->devices[device];
    return fact_is_true(&gpu->facts, FACT_SHOULD_SLEEP) && gpu->main_channel[ROLE_ASLEEP] != NONE &&
           !supervisor->sleepers[device].never_sleeps;
}

void leave_alone(struct supervisor *supervisor, int device, bool is_left_alone)
{
    struct sleeper *sleeper = &supervisor->sleepers[device];
    if (sleeper->is_left_alone == is_left_alone)
        return;
    sleeper->is_left_alone = is_left_alone;
    sleeper->has_slept = false;
    sleeper->since_s = supervisor->now_s;
    for (int source = 0; source < supervisor->discovery.source_count; source++)
        child_order(&supervisor->discovery.sources[source].child,
                    is_left_alone ? ORDER_LEAVE_ALONE : ORDER_WATCH_AGAIN,
                    supervisor->machine->devices[device].pci);
}

void watch_sleepers(struct supervisor *supervisor)
{
    for (int device = 0; device < supervisor->machine->device_count; device++) {
        struct sleeper *sleeper = &supervisor->sleepers[device];
        if (!may_sleep(supervisor, device))
            continue;
        bool is_asleep = main_reading(supervisor, device, ROLE_ASLEEP) > 0;
        bool has_work = main_reading(supervisor, device, ROLE_UTILIZATION) > 0;
        sleeper->has_slept |= is_asleep;
        if (has_work || sleeper->since_s == 0)
            sleeper->since_s = supervisor->now_s;
        double waited_s = supervisor->now_s - sleeper->since_s;
        if (!sleeper->is_left_alone && waited_s > idle_before_leaving_s)
            leave_alone(supervisor, device, true);
        else if (sleeper->is_left_alone && !is_asleep &&
                 (sleeper->has_slept || waited_s > supervisor->plan->thresholds[SLEEP_TIMEOUT_S]))
            leave_alone(supervisor, device, false); /* something else has woken it, or holds it */
    }
}
