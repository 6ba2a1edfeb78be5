/* Moves the standard output. Some drivers print through stdio, and some to the descriptor. */
#include "replay/opencl/printing.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

void gt_cl_print_to(int fd)
{
    static int original = -1;
    if (original < 0)
        original = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    fflush(stdout);
    if (original >= 0)
        dup2(fd == GT_CL_STANDARD_OUTPUT ? original : fd, STDOUT_FILENO);
}
