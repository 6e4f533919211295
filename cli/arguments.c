/* From a command's table of options to its help and its invocation. */
#include "cli/cli.h"

#include <getopt.h>
#include <stdarg.h>
#include <string.h>

enum { MAX_OPTIONS = 40, FIRST_OPTION_CODE = 256, CONTINUE = -1, HELP_COLUMN = 26 };

static const char *const own_names[OWN_OPTION_COUNT] = {"json",         "plain",  "ascii", "format",
                                                        "expect-hosts", "strict", "replay"};

int complain(const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (unsigned char *byte = (unsigned char *)text; *byte; byte++) {
        bool is_wide_control = byte[0] == 0xc2 && byte[1] >= 0x80 && byte[1] < 0xa0;
        if (is_wide_control)
            byte[1] = '?';
        if (is_wide_control || *byte < ' ' || *byte == 0x7f)
            *byte = '?';
    }
    fprintf(stderr, "heatrun: %s\n", text);
    return EXIT_USAGE;
}

static int print_help(const struct command *command)
{
    printf("Usage: heatrun %s [OPTION...]%s%s\n%s\n\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "", command->summary);
    for (const struct option_help *option = command->options; option->name; option++) {
        int used = printf("  --%s %s", option->name, option->value ? option->value : "");
        printf("%*s%s\n", HELP_COLUMN - used, "", option->help);
    }
    return 0;
}

static int take_option(struct invocation *invocation, const char *name, const char *value)
{
    int own = 0;
    while (own < OWN_OPTION_COUNT && strcmp(name, own_names[own]) != 0)
        own++;
    if (own < OWN_OPTION_COUNT)
        invocation->own[own] = value;
    heatrun_error error;
    /* The last two concern both sides. */
    if (own >= OPTION_STRICT && !heatrun_options_set(invocation->options, name, value, &error))
        return complain("--%s", error.message);
    return CONTINUE;
}

static int parse(const struct command *command, int argc, char **argv,
                 struct invocation *invocation)
{
    struct option options[MAX_OPTIONS] = {{"help", no_argument, NULL, 'h'}};
    for (int i = 0; command->options[i].name; i++)
        options[i + 1] = (struct option){
            command->options[i].name, command->options[i].value ? required_argument : no_argument,
            NULL, FIRST_OPTION_CODE + i};
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, command->stops_at_operand ? "+:h" : ":h",
                                       options, NULL)) != -1;) {
        if (code == 'h')
            return print_help(command);
        if (code == ':')
            return complain("%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < FIRST_OPTION_CODE)
            return complain("there is no option -%c; heatrun %s --help lists the options", optopt,
                            command->name);
        if (code == '?')
            return complain("cannot understand the option %s; heatrun %s --help lists the options",
                            argv[optind - 1], command->name);
        int status = take_option(invocation, command->options[code - FIRST_OPTION_CODE].name,
                                 optarg ? optarg : "yes");
        if (status != CONTINUE)
            return status;
    }
    invocation->operands = argv + optind;
    invocation->operand_count = argc - optind;
    if (!command->operands && invocation->operand_count > 0)
        return complain("%s takes only options, and '%s' is none", command->name, argv[optind]);
    if (command->operands && invocation->operand_count == 0)
        return complain("%s needs %s", command->name, command->operands);
    return CONTINUE;
}

int invoke(const struct command *command, int argc, char **argv)
{
    struct invocation invocation = {.options = heatrun_options_new()};
    int status =
        invocation.options ? parse(command, argc, argv, &invocation) : complain("out of memory");
    if (status == CONTINUE)
        status = command->run(&invocation);
    heatrun_options_free(invocation.options);
    return status;
}
