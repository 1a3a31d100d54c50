/* What the file workloads and their floors share. Files lie in $TMPDIR, or else in /tmp, and stay
 * in the page cache: these rows time the library, not the disk. */
#ifndef FILES_H
#define FILES_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "payload.h"

/* files.c and files-bare.c: seconds per call. Each rank has `size` bytes in a file of its own. */
double file_write(size_t size, long count);
double file_read(size_t size, long count);

/* files.c: seconds per collective call. The ranks' blocks of `size` bytes take turns, or the ranks
 * share a square or a cube of doubles with that edge, cut along its fastest axis. */
double file_write_strided(size_t size, long count);
double file_read_strided(size_t size, long count);
double file_write_square(size_t edge, long count);
double file_read_square(size_t edge, long count);
double file_write_cube(size_t edge, long count);
double file_read_cube(size_t edge, long count);

#define CONTIGUOUS_FILE_ENTRIES {"file-write", file_write}, {"file-read", file_read},
#define FILE_ENTRIES                                                                               \
    CONTIGUOUS_FILE_ENTRIES{"file-write-strided", file_write_strided},                             \
        {"file-read-strided", file_read_strided}, {"file-write-square", file_write_square},        \
        {"file-read-square", file_read_square}, {"file-write-cube", file_write_cube},              \
        {"file-read-cube", file_read_cube},

enum { LONGEST_PATH = 4096 };

/* Makes an empty file, and gives its descriptor. */
static inline int make_file(char path[LONGEST_PATH])
{
    const char *folder = getenv("TMPDIR");
    snprintf(path, LONGEST_PATH, "%s/flint-bench-XXXXXX", folder ? folder : "/tmp");
    int descriptor = mkstemp(path);
    if (descriptor < 0)
        fail("cannot make %s: %m", path);
    return descriptor;
}

/* Times `count` writes or reads of `size` bytes, after a write that gives the file its pages. What
 * is read back last must be what was written last. */
static inline double time_file(void (*move)(bool writes, unsigned char *data, size_t size),
                               bool writes, size_t size, long count)
{
    struct buffers buffer = buffers(size);
    uint64_t stamp = take_stamps(2) + 1000 * rank;
    fill(buffer.send, size, stamp + writes);
    move(true, buffer.send, size);
    fill(buffer.send, size, stamp);
    move(false, buffer.receive, size);
    fill(buffer.receive, size, stamp + 1);
    /* A collective call of no bytes lets the ranks start together. */
    move(false, buffer.receive, 0);
    double start = now();
    for (long i = 0; i < count; i++)
        move(writes, writes ? buffer.send : buffer.receive, size);
    double seconds = (now() - start) / count;
    if (writes)
        move(false, buffer.receive, size);
    check(buffer.receive, size, stamp);
    return seconds;
}

#endif
