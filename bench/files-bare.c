/* The floors of contiguous I/O: pwrite and pread. */
#include "files.h"

static int descriptor;

static void move(bool writes, unsigned char *data, size_t size)
{
    ssize_t moved = writes ? pwrite(descriptor, data, size, 0) : pread(descriptor, data, size, 0);
    if (moved != (ssize_t)size)
        fail("cannot move %zu bytes of a file: %m", size);
}

static double contiguous(bool writes, size_t size, long count)
{
    char path[LONGEST_PATH];
    descriptor = make_file(path);
    unlink(path);
    double seconds = time_file(move, writes, size, count);
    close(descriptor);
    return seconds;
}

double file_write(size_t size, long count) { return contiguous(true, size, count); }
double file_read(size_t size, long count) { return contiguous(false, size, count); }
