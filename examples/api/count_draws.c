/* Reads a trace, and prints each frame's draws and vertices. Usage: count_draws FILE */
#include <gputrace/trace.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    gputrace_trace *trace = gputrace_open(argc == 2 ? argv[1] : "app.gtrace");
    gputrace_reader *reader = trace ? gputrace_read(trace, 0) : NULL;
    uint64_t frame = 0;
    int64_t draws = 0, vertices = 0;
    for (const gputrace_call *call; (call = gputrace_next(reader));) {
        const char *name = gputrace_call_core_name(call);
        if (gputrace_call_frame(call) != frame) {
            printf("frame %" PRIu64 ": %" PRId64 " draws, %" PRId64 " vertices\n", frame++, draws,
                   vertices);
            draws = vertices = 0;
        }
        if (strcmp(name, "glDrawArrays") == 0 || strcmp(name, "glDrawElements") == 0) {
            draws++;
            vertices += gputrace_call_integer(call, "count");
        }
    }
    if (draws)
        printf("frame %" PRIu64 ": %" PRId64 " draws, %" PRId64 " vertices\n", frame, draws,
               vertices);
    bool is_sound = gputrace_stop_reading(reader);
    if (!is_sound)
        fprintf(stderr, "%s\n", gputrace_error());
    gputrace_close(trace);
    return is_sound ? 0 : 2;
}
