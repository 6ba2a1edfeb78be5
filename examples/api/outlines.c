/* A pass that draws triangles as lines, and never waits. Usage: outlines IN OUT */
#include <gputrace/pass.h>

#include <GLES2/gl2.h>
#include <stdio.h>
#include <string.h>

static bool outline(gputrace_edit *edit, const gputrace_call *call, void *user)
{
    const char *name = gputrace_call_core_name(call);
    if (strcmp(name, "glFinish") == 0)
        gputrace_drop(edit);
    if (strncmp(name, "glDraw", 6) == 0 && gputrace_call_integer(call, "mode") == GL_TRIANGLES) {
        gputrace_set_real(gputrace_insert(edit, "glLineWidth"), "width", *(const double *)user);
        gputrace_set_integer(gputrace_change(edit), "mode", GL_LINE_LOOP);
    }
    return true;
}

int main(int argc, char **argv)
{
    double width = 2;
    if (argc != 3) {
        fprintf(stderr, "Usage: outlines IN OUT\n");
        return 2;
    }
    gputrace_trace *trace = gputrace_open(argv[1]);
    bool is_done = trace && gputrace_rewrite(trace, "outlines", outline, &width, argv[2]);
    if (!is_done)
        fprintf(stderr, "%s\n", gputrace_error());
    gputrace_close(trace);
    return is_done ? 0 : 2;
}
