#include "harness/plan/thresholds.h"

#define SHARE 0, 1, ""
#define PERCENT 0, 100, "%"
#define DEGREES 0, 150, "C"
#define SECONDS 0.5, 3600, "s"

const struct threshold_row threshold_table[THRESHOLD_COUNT] = {
    /* A desktop's compositor stays under the first. A GPU at its idle clock can show half of the
     * second on trivial work. */
    [IDLE_UTILIZATION] = {"idle-utilization", 10, PERCENT},
    [LOADED_UTILIZATION] = {"loaded-utilization", 80, PERCENT},
    /* One busy core of eight. */
    [BUSY_CPU_UTILIZATION] = {"busy-cpu-utilization", 12, PERCENT},
    /* More drift than this during idle means that the device was still cooling. */
    [UNSETTLED_C] = {"unsettled-drift", 6, DEGREES},
    /* Idle clocks lie at 10 to 30 % of the top; power-capped ones stay above 40 %. */
    [LOW_CLOCK_SHARE] = {"low-clock-share", 0.35, SHARE},
    /* No graphics card of the last decade computes this slowly, whatever its table ends at. */
    [LOW_CLOCK_MHZ] = {"low-clock", 550, 0, 5000, "MHz"},
    /* A card that is stuck low draws under a third of its limit. */
    [AWAKE_POWER_SHARE] = {"awake-power-share", 0.5, SHARE},
    /* Real work adds several times this; an open context alone adds 6 % on an H100. */
    [POWER_RISE_SHARE] = {"power-rise-share", 0.08, SHARE},
    /* Data-centre cards idle at up to 25 % of their limit. */
    [IDLE_POWER_SHARE] = {"idle-power-share", 0.35, SHARE},
    /* Memory at its top clock matters once it shows in the power. */
    [IDLE_MEMORY_POWER_SHARE] = {"idle-memory-power-share", 0.1, SHARE},
    /* Regulation and averaging keep a healthy card a few percent under its limit. */
    [FULL_LOAD_SHARE] = {"full-load-share", 0.85, SHARE},
    /* Hardware slowdown halves the clock or worse. A CPU's top clock is a one-core turbo. */
    [SEVERE_CLOCK_SHARE] = {"severe-clock-share", 0.5, SHARE},
    [SEVERE_CPU_CLOCK_SHARE] = {"severe-cpu-clock-share", 0.35, SHARE},
    /* Against the same card's clock while nothing slowed it. */
    [SEVERE_CLOCK_LOSS] = {"severe-clock-loss", 0.3, SHARE},
    /* A brief episode is a warning, however deep. */
    [SEVERE_TIME_SHARE] = {"severe-time-share", 0.25, SHARE},
    /* Well-mounted cards show 10 to 30 °C. */
    [HOTSPOT_GAP_C] = {"hotspot-gap", 35, DEGREES},
    /* Fans that stop at idle by design start by 60 °C. */
    [FAN_EXPECTED_C] = {"fan-expected", 70, DEGREES},
    /* Air coolers level off within five minutes. */
    [RISING_C_PER_MIN] = {"rising-per-minute", 1.5, DEGREES},
    /* Fans speed up with heat, so a straight line overestimates. */
    [PROJECTED_EXCESS_C] = {"projected-excess", 30, 0, 500, "C"},
    /* Boost clocks give way by up to 15 % as a part warms. */
    [STEADY_SHARE] = {"steady-share", 0.8, SHARE},
    /* Like chips differ by about 5 % at the same power; cores by more, through their neighbours. */
    [LIKE_DEVICE_SHARE] = {"like-device-share", 0.9, SHARE},
    [LIKE_CORE_SHARE] = {"like-core-share", 0.8, SHARE},
    /* Batches take 30 ms. */
    [STALL_S] = {"stall", 2, SECONDS},
    /* Below this a hypervisor's neighbours do not show in the rates. */
    [STEAL_PERCENT] = {"steal", 2, PERCENT},
    /* Events cannot outlast the wall clock. They may fall short of it by the gaps between them. */
    [TIMER_HIGH_RATIO] = {"timer-high-ratio", 1.15, 1, 100, ""},
    [TIMER_LOW_RATIO] = {"timer-low-ratio", 0.6, SHARE},
    /* Longer than a glitch, and than coretemp's cache of 1 s. */
    [OVER_LIMIT_S] = {"over-limit-time", 2, 0.5, 10, "s"},
    [SENSOR_LOST_S] = {"sensor-lost-time", 3, 0.5, 30, "s"},
    /* Full load drains the rest within minutes. */
    [LOW_BATTERY_PERCENT] = {"low-battery", 10, PERCENT},
    /* Hundreds of batches. */
    [HANG_TIMEOUT_S] = {"hang-timeout", 10, SECONDS},
    /* Eight cards without persistence mode, or a kernel build on a slow board, take half of it. */
    [DRIVER_TIMEOUT_S] = {"driver-timeout", 30, SECONDS},
    /* An H100 needs up to 5 s to come down, and a GeForce up to 15 s. */
    [SETTLE_TIMEOUT_S] = {"settle-timeout", 5, SECONDS},
    [RETURN_TIMEOUT_S] = {"return-timeout", 20, SECONDS},
    /* Drivers power a laptop's GPU off after 5 to 20 s. */
    [SLEEP_TIMEOUT_S] = {"sleep-timeout", 30, SECONDS},
};
