/* A disk that fails. TEST_DISK_SIZE is the room in each file; with TEST_DISK_STALLS set, a write
 * past that never returns. Preload it after the shim. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

static off_t room(void)
{
    const char *size = getenv("TEST_DISK_SIZE");
    return size ? strtol(size, NULL, 10) : 0;
}

EXPORT ssize_t pwrite(int fd, const void *bytes, size_t size, off_t offset)
{
    off_t left = room() - offset;
    while (left <= 0 && getenv("TEST_DISK_STALLS"))
        pause();
    if (left > 0)
        return syscall(SYS_pwrite64, fd, bytes, size < (size_t)left ? size : (size_t)left, offset);
    errno = ENOSPC;
    return -1;
}

EXPORT int posix_fallocate(int fd, off_t offset, off_t size)
{
    if (offset + size > room() && !getenv("TEST_DISK_STALLS"))
        return ENOSPC;
    return fallocate(fd, 0, offset, size) == 0 ? 0 : errno;
}
