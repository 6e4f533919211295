/* Every number that a verdict depends on. A profile may override each; docs/checks.md lists them.
 */
#pragma once

enum threshold {
    IDLE_UTILIZATION,
    LOADED_UTILIZATION,
    BUSY_CPU_UTILIZATION,
    UNSETTLED_C,
    LOW_CLOCK_SHARE,
    LOW_CLOCK_MHZ,
    AWAKE_POWER_SHARE,
    POWER_RISE_SHARE,
    IDLE_POWER_SHARE,
    IDLE_MEMORY_POWER_SHARE,
    FULL_LOAD_SHARE,
    SEVERE_CLOCK_SHARE,
    SEVERE_CPU_CLOCK_SHARE,
    SEVERE_CLOCK_LOSS,
    SEVERE_TIME_SHARE,
    HOTSPOT_GAP_C,
    FAN_EXPECTED_C,
    RISING_C_PER_MIN,
    PROJECTED_EXCESS_C,
    STEADY_SHARE,
    LIKE_DEVICE_SHARE,
    LIKE_CORE_SHARE,
    STALL_S,
    STEAL_PERCENT,
    TIMER_HIGH_RATIO,
    TIMER_LOW_RATIO,
    OVER_LIMIT_S,
    SENSOR_LOST_S,
    LOW_BATTERY_PERCENT,
    HANG_TIMEOUT_S,
    DRIVER_TIMEOUT_S,
    SETTLE_TIMEOUT_S,
    RETURN_TIMEOUT_S,
    SLEEP_TIMEOUT_S,
    THRESHOLD_COUNT
};

struct threshold_row {
    const char *key;
    double value, lowest, highest;
    const char *unit;
};

extern const struct threshold_row threshold_table[THRESHOLD_COUNT];
