/* What the supervisor and its children say to each other: one struct to a packet. */
#pragma once

#include "core/machine.h"
#include "core/parse.h"
#include "core/span.h"
#include "core/tally.h"

#define WORKER_FLAG "--heatrun-worker"
/* The worker may be another build's executable, and the structs below may differ there. */
#define WORKER_PROTOCOL ("protocol-" HEATRUN_VERSION)

enum { WORKER_FD = 3, OWNER_SIZE = 24, READINGS_PER_MESSAGE = 128 };

/* Children name a device by its PCI address, or by one of these. */
#define OWNER_HOST "host"
#define OWNER_CPU "cpu"
#define OWNER_BOARD "board"
#define OWNER_SOC_GPU "soc-gpu"

enum fault_kind {
    FAULT_CRASH,
    FAULT_HANG,
    FAULT_DEVICE_ERROR, /* a reset or a lost device */
    FAULT_SETUP,        /* the load could not be started */
    FAULT_TERMINATED,   /* by someone else's SIGTERM */
    FAULT_SENSOR_LOST,
    FAULT_OVERHEAT,
    FAULT_SELF_TEST, /* a variant computed wrongly, and its successor rightly */
    FAULT_KIND_COUNT
};

struct opencl_offer {
    char key[96]; /* the PCI address, else the UUID, else name and ordinal */
    char pci[16];
    char uuid[48];
    char name[96];
    char platform[64];
    char version[128];
    unsigned vendor;
    int compute_capability; /* NVIDIA's, times 10; else 0 */
    bool is_gpu, has_fp64, shares_host_memory;
    double memory_bytes;
};

struct channel_offer {
    char owner[OWNER_SIZE];
    int slot;
    /* Among a device's channels of one role, those of the highest rank make the main channel.
     * Rank 0 never does. */
    int rank;
    struct channel channel;
};

struct mismatch {
    char place[160];
    char expected[48], actual[48];
};

struct load_description {
    char variant[32];
    char unit[8];
    char note[160];
    bool aims_at_power_limit;
    double bytes_tested;   /* by a memory workload */
    double bytes_per_flop; /* read from main memory by a mixed workload */
};

struct reading {
    int slot;
    double value;
};

enum message_kind {
    MESSAGE_FACT,
    MESSAGE_CHANNEL,
    MESSAGE_OPENCL_DEVICE,
    MESSAGE_DISCOVERED, /* all offers have been made */
    MESSAGE_READINGS,
    MESSAGE_STAGE, /* set-up has reached its next step */
    MESSAGE_PREPARED,
    MESSAGE_WORK,
    MESSAGE_MISMATCH,
    MESSAGE_FAULT,
    MESSAGE_CORE_RATES,
    MESSAGE_SPAN,
    MESSAGE_STOPPED,
};

struct fact_message {
    char owner[OWNER_SIZE];
    enum fact fact;
    struct fact_value value;
};

struct fault_message {
    enum fault_kind kind;
    char text[240];
};

struct readings_message {
    int count;
    struct reading items[READINGS_PER_MESSAGE];
};

/* The slowest core, as a share of the median among cores like it. */
struct core_rates_message {
    int slowest_cpu;
    int like_cores;
    double share;
};

struct message {
    enum message_kind kind;
    union message_body {
        struct fact_message fact;
        struct channel_offer channel;
        struct opencl_offer opencl;
        struct readings_message readings;
        char stage[64];
        struct load_description load;
        struct tally work;
        struct mismatch mismatch;
        struct fault_message fault;
        struct core_rates_message core_rates;
        struct span span;
    } body;
};

struct load_shape {
    double intensity_percent;
    double pulse_period_s; /* 0 for a steady load */
};

/* A child's first packet. */
struct job {
    char subject[96]; /* a sensor source, an OpenCL device's key or a PCI address */
    char workload[16];
    struct index_set cpus;
    struct load_shape shape;
    double period_s;
    double free_memory_bytes;  /* on the GPU, or NaN */
    double memory_limit_bytes; /* the user's, or infinity */
    char variant[32];          /* the only one to try, or empty */
    bool injects_bitflip, traces, measures_clock, meters_energy;
};

enum order_kind {
    ORDER_BURN, /* repeated: a worker drops its load when these stop coming */
    ORDER_STOP,
    ORDER_LEAVE_ALONE,
    ORDER_WATCH_AGAIN,
};

struct order {
    enum order_kind kind;
    char owner[OWNER_SIZE];
};
