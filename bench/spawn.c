/* Spawning: from the call to a disconnect, with one checked exchange in between. */
#include <limits.h>
#include <stdlib.h>

#include "workloads.h"

/* Each side learns how many the other has. */
static void greet(MPI_Comm inter)
{
    int one = 1, others, expected;
    MPI_Allreduce(&one, &others, 1, MPI_INT, MPI_SUM, inter);
    MPI_Comm_remote_size(inter, &expected);
    if (others != expected)
        fail("%d of %d processes of the other job have answered", others, expected);
    MPI_Comm_disconnect(&inter);
}

int greet_parents(void)
{
    MPI_Comm parents;
    MPI_Comm_get_parent(&parents);
    if (parents == MPI_COMM_NULL)
        return 0;
    greet(parents);
    return 1;
}

double spawn(size_t size, long count)
{
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        fail("cannot find this program");
    double start = start_clock();
    for (long i = 0; i < count; i++) {
        MPI_Comm children;
        MPI_Comm_spawn(program, MPI_ARGV_NULL, (int)size, MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                       &children, MPI_ERRCODES_IGNORE);
        greet(children);
    }
    return stop_clock(start, count);
}
