/* Acts out its argument, a letter a step: d draws, f finishes, s swaps, m ends a frame by a mark,
 * and ( and ) begin and end a region. */
#include "examples/support/gles.h"

#include <gputrace/mark.h>

#include <errno.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    gputrace_begin_region(NULL);
    gles_app app = gles_start(2, 16, 16);
    gputrace_end_region();
    float shade = 0;
    glEnable(GL_NONE);
    for (const char *step = argc > 1 ? argv[1] : ""; *step; step++) {
        if (*step == 'd') {
            glClearColor(shade += 0.05F, 0, 0, 1);
            glClear(GL_COLOR_BUFFER_BIT);
        }
        if (*step == 'f')
            glFinish();
        if (*step == 's')
            gles_swap(&app);
        errno = EDOM;
        if (*step == 'm')
            gputrace_end_frame();
        if (*step == '(')
            gputrace_begin_region("shadows \033[2J");
        if (*step == ')')
            gputrace_end_region();
        if (errno != EDOM)
            return 1;
    }
    printf("error %#x\n", glGetError());
    gles_stop(&app);
    return 0;
}
