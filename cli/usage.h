/* The command line itself: the table of commands, and all that is made from it. */
#ifndef GT_CLI_USAGE_H
#define GT_CLI_USAGE_H

#include "cli/cli.h"

#include <stdio.h>

/* NULL if there is none of that name. */
const gt_command *gt_command_find(const char *name);
/* Parses the words after the command's name, which is `argv[0]`, and runs it. */
int gt_command_run(const gt_command *command, int argc, char **argv);

void gt_help_overview(FILE *out);
void gt_help_command(const gt_command *command);
/* Every command and option, for the manual pages. */
json_t *gt_help_json(void);

/* Prints what could stand for the last of `words`, which follow "gputrace" on a shell's line. */
void gt_complete(char **words, int count);

#endif
