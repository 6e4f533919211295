#include "cli/cli.h"

#include <string.h>

static const struct command *const commands[] = {&run_command,
                                                 &devices_command,
                                                 &watch_command,
                                                 &measure_command,
                                                 &report_command,
                                                 &compare_command,
                                                 NULL};

static int print_help(void)
{
    puts("heatrun loads CPUs and GPUs with self-checking work, watches their sensors\nand ends "
         "with a verdict.\n\n"
         "Usage: heatrun COMMAND [OPTION...]\n");
    for (const struct command *const *command = commands; *command; command++)
        printf("  %-9s %s\n", (*command)->name, (*command)->summary);
    puts("\nheatrun COMMAND --help lists a command's options.\n"
         "Exit status: 0 pass or warn, 1 fail, 2 bad usage or input, 3 inconclusive.");
    return 0;
}

int main(int argc, char **argv)
{
    heatrun_worker_hook(argc, argv);
    if (argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0)
        return print_help();
    if (strcmp(argv[1], "--version") == 0) {
        printf("heatrun %s\n", heatrun_version());
        return 0;
    }
    for (const struct command *const *command = commands; *command; command++)
        if (strcmp(argv[1], (*command)->name) == 0)
            return invoke(*command, argc - 1, argv + 1);
    return complain("there is no command '%s'; heatrun --help lists them", argv[1]);
}
