#define _GNU_SOURCE
#include "harness.h"

#include <fcntl.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

/* Lines differ in their distance by about a tenth, and an interrupt spoils one timing, so the
 * distance is the median over several lines. */
enum { PROBE_LINES = 5, PROBE_TRIPS = 48 };

int rank, ranks;
struct line *spare_line;
static struct line *probe_lines;

void fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fprintf(stderr, "benchmark, rank %d: ", rank);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    _exit(1);
}

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

void *allocate(size_t size)
{
    void *memory = malloc(size ? size : 1);
    if (!memory)
        fail("cannot allocate %zu bytes", size);
    return memory;
}

struct buffers buffers(size_t size)
{
    static struct buffers held;
    static size_t held_size = SIZE_MAX;
    if (size != held_size) {
        free(held.send);
        free(held.receive);
        held = (struct buffers){allocate(size), allocate(size)};
        held_size = size;
    }
    return held;
}

uint64_t take_stamps(uint64_t count)
{
    static uint64_t next = 1;
    next += count;
    return next - count;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The seconds that a cache line takes to the other rank and back; 0 unless there are two ranks. */
static double distance(void)
{
    static uint64_t last_turn;
    if (ranks != 2)
        return 0;
    /* The driver may need this CPU to wake the other rank. */
    uint64_t turn = last_turn + 1;
    announce(&probe_lines->half[rank], turn);
    while (!announced(&probe_lines->half[!rank], turn))
        sched_yield();

    double trips[PROBE_LINES];
    for (int i = 0; i < PROBE_LINES; i++) {
        struct half *own = &probe_lines[i].half[rank], *other = &probe_lines[i].half[!rank];
        double start = now();
        if (rank == 0)
            announce(own, turn + 1);
        /* Rank 0 answers with the next turn and rank 1 with the same one. */
        for (int trip = 0, lead = rank == 0; trip < PROBE_TRIPS; trip++) {
            await(other, ++turn);
            announce(own, turn + lead);
        }
        turn++;
        trips[i] = (now() - start) / PROBE_TRIPS;
    }
    last_turn = turn;
    qsort(trips, PROBE_LINES, sizeof *trips, ascending);
    return trips[PROBE_LINES / 2];
}

static void map_lines(const char *path)
{
    size_t size = (PROBE_LINES + 1) * sizeof(struct line);
    int file = open(path, O_RDWR | O_CREAT, 0600);
    if (file < 0 || ftruncate(file, size))
        fail("cannot make %s: %m", path);
    probe_lines = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (probe_lines == MAP_FAILED)
        fail("cannot map %s: %m", path);
    close(file);
    spare_line = probe_lines + PROBE_LINES;
}

/* Holds every library to the same two CPUs: one each for two ranks. More ranks stay where their
 * launcher put them, if that is within the two. */
static void confine(char **numbers)
{
    cpu_set_t given, current;
    CPU_ZERO(&given);
    for (int i = 0; i < 2; i++)
        if (ranks != 2 || i == rank)
            CPU_SET(atoi(numbers[i]), &given);
    if (sched_getaffinity(0, sizeof current, &current))
        fail("cannot read this rank's CPUs: %m");
    CPU_AND(&current, &current, &given);
    if (sched_setaffinity(0, sizeof given, CPU_COUNT(&current) ? &current : &given))
        fail("cannot move to the benchmark's CPUs: %m");
}

static int connect_to_driver(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int driver = socket(AF_UNIX, SOCK_STREAM, 0);
    if (driver < 0 || connect(driver, (struct sockaddr *)&address, sizeof address))
        fail("cannot connect to %s: %m", path);
    return driver;
}

void serve(char **arguments, const char *version, const struct workload *workloads)
{
    int driver = connect_to_driver(arguments[0]);
    map_lines(arguments[1]);
    confine(arguments + 2);
    dprintf(driver, "%d %d %.*s\n", rank, (int)getpid(), (int)strcspn(version, "\n"), version);

    FILE *commands = fdopen(driver, "r");
    char name[32];
    size_t size;
    long warm_up, count;
    while (fscanf(commands, "%31s %zu %ld %ld", name, &size, &warm_up, &count) == 4) {
        const struct workload *workload = workloads;
        while (workload->name && strcmp(workload->name, name))
            workload++;
        if (!workload->name)
            fail("there is no workload named %s", name);
        double before = distance();
        if (warm_up)
            workload->run(size, warm_up);
        double figure = workload->run(size, count);
        dprintf(driver, "%g %g %g\n", figure, before, distance());
    }
    fclose(commands);
}
