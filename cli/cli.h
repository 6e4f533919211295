/* What the commands share. They use the library through heatrun.h alone. */
#pragma once

#include "heatrun.h"

enum { EXIT_USAGE = 2, EXIT_INCONCLUSIVE = 3 };

/* The options that the command line keeps for itself. The library takes all others. */
enum own_option {
    OPTION_JSON,
    OPTION_PLAIN,
    OPTION_ASCII,
    OPTION_FORMAT,
    OPTION_EXPECT_HOSTS,
    OPTION_STRICT,
    OPTION_REPLAY,
    OWN_OPTION_COUNT
};

struct invocation {
    heatrun_options *options;
    const char *own[OWN_OPTION_COUNT]; /* NULL if not given */
    char **operands;
    int operand_count;
};

struct option_help {
    const char *name;
    const char *value; /* NULL for a switch */
    const char *help;
};

struct command {
    const char *name;
    const char *operands; /* NULL if it takes none */
    const char *summary;
    const struct option_help *options; /* ended by a NULL name */
    int (*run)(struct invocation *invocation);
    bool stops_at_operand; /* what follows is another program's */
};

extern const struct command run_command, devices_command, watch_command, measure_command,
    report_command, compare_command;

/* arguments.c: parses, then runs the command. Returns the exit status. */
int invoke(const struct command *command, int argc, char **argv);
/* To stderr, with control characters made harmless. Returns EXIT_USAGE. */
__attribute__((format(printf, 1, 2))) int complain(const char *format, ...);

/* session.c */
/* Starts a run that SIGINT, SIGTERM, SIGHUP and a closed pipe stop. NULL after a complaint. */
heatrun_run *session_start(heatrun_mode mode, const struct invocation *invocation);
/* Shows progress until the run has finished. */
void session_follow(heatrun_run *run, const struct invocation *invocation);
/* Waits for the end and frees the run. NULL after a complaint, with the exit status in `status`. */
heatrun_report *session_finish(heatrun_run *run, int *status);
/* The signal that stopped the run, or 0. */
int session_signal(void);
/* Writes the report in the chosen format, frees it, and says where the run is kept. Returns the
 * exit status, with --strict applied. */
int deliver(heatrun_report *report, const struct invocation *invocation, FILE *stream);

/* progress.c: plain lines on stderr. */
void print_limits(const heatrun_node *root);
void print_progress(const heatrun_node *root);
