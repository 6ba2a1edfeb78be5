/* gputrace record */
#include "cli/cli.h"

static int run(const gt_arguments *arguments)
{
    char path[PATH_MAX];
    return gt_cli_record(arguments, false, path);
}

const gt_command gt_command_record = {
    .name = "record",
    .operands = "-- APP [ARGS]",
    .operand_count = GT_OPERANDS_PROGRAM,
    .summary = "run an app, and record its calls",
    .example = "gputrace record -o app.gtrace -- ./app --level 3",
    .options = {{"output", "FILE", "name the trace (default: APP.PID.gtrace)", 'o'},
                {"frames", "A-B", "keep only these frames, as `trim` would", 0},
                {"trigger", "FILE", "keep 10 frames, or --frames, from `touch FILE` on", 0},
                {"checksums", NULL, "hash every frame, for `replay --verify`", 0},
                {"max-size", "SIZE", "end the recording at a size, such as 500M", 0}},
    .run = run,
};
