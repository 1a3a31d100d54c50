/* Jobs that run out of memory, open files or threads. tests/tests/exhaustion.rs starts the DRIVEN. */
#include "check.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#define LIMITS "it is about the words in Flint's errors"
#define WORLD MPI_COMM_WORLD
enum { MB = 1 << 20, FILES = 200 };

/* Sets the soft limit so that this many bytes are left. */
static void leave_address_space(rlim_t bytes) {
    struct rlimit limit;
    CHECK_EQ(getrlimit(RLIMIT_AS, &limit), 0);
    limit.rlim_cur = bytes == RLIM_INFINITY ? limit.rlim_max : memory_use("VmSize") + bytes;
    CHECK_EQ(setrlimit(RLIMIT_AS, &limit), 0);
}

static void check_world_works(void) {
    int sum;
    CHECK_EQ(MPI_Allreduce(&world_rank, &sum, 1, MPI_INT, MPI_SUM, WORLD), MPI_SUCCESS);
    CHECK_EQ(sum, world_size * (world_size - 1) / 2);
}

CASE(a_lack_of_memory_names_the_limit, RANKS(1, 2), FLINT_ONLY(LIMITS)) {
    enum { BYTES = 64 * MB };
    void *data = payload(BYTES, 1), *memory;
    MPI_Win window;
    MPI_Request request;
    return_errors();
    check_world_works();
    leave_address_space(4 * MB);
    CHECK_ERROR(MPI_Alloc_mem(BYTES, MPI_INFO_NULL, &memory), MPI_ERR_NO_MEM, "ulimit -v");
    CHECK_ERROR(MPI_Win_allocate(BYTES, 1, MPI_INFO_NULL, MPI_COMM_SELF, &memory, &window),
                MPI_ERR_NO_MEM, "ulimit -v");
    CHECK_ERROR(MPI_Isendrecv_replace(data, BYTES, MPI_BYTE, 0, 0, 0, 0, MPI_COMM_SELF, &request),
                MPI_ERR_NO_MEM, "ulimit -v");
    CHECK_ERROR(MPIX_Start_progress_thread(MPIX_STREAM_NULL), MPI_ERR_OTHER, "ulimit -v");
    leave_address_space(RLIM_INFINITY);
    CHECK_PAYLOAD(data, BYTES, 1);
    release(data);
    check_world_works();
}

static int open_a_file(void) {
    MPI_File file;
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR;
    int code = MPI_File_open(WORLD, "opened", mode, MPI_INFO_NULL, &file);
    return code ? code : MPI_File_close(&file);
}

static int open_a_port(void) {
    char port[MPI_MAX_PORT_NAME];
    int code = MPI_Open_port(MPI_INFO_NULL, port);
    return code ? code : MPI_Close_port(port);
}

static int make_a_window(void) {
    void *memory;
    MPI_Win window;
    int code = MPI_Win_allocate(MB, 1, MPI_INFO_NULL, WORLD, &memory, &window);
    return code ? code : MPI_Win_free(&window);
}

/* The last rank has no descriptor left, and then one more each time, until the call works. */
static int failures_of(int (*call)(void)) {
    int held[FILES], count = 0, failures = 0;
    while (world_rank == world_size - 1 && (held[count] = open("/dev/null", O_RDONLY)) >= 0) count++;
    for (int failed = true; failed; failures += failed) {
        int code = call();
        if (code) CHECK_ERROR(code, class_of(code), "ulimit -n allows 200");
        failed = code != MPI_SUCCESS;
        MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_LOR, WORLD);
        if (count) close(held[--count]);
        CHECK(failures < 50);
    }
    while (count) close(held[--count]);
    return failures;
}

CASE(a_lack_of_descriptors_names_the_limit, RANKS(1, 3), FLINT_ONLY(LIMITS),
     ONE_HOST("a new connection needs a descriptor, and its lack ends the job")) {
    return_errors();
    CHECK_EQ(setrlimit(RLIMIT_NOFILE, &(struct rlimit){FILES, FILES}), 0);
    CHECK(failures_of(open_a_file) > 0);
    CHECK(failures_of(open_a_port) > 0);
    CHECK_EQ(failures_of(make_a_window), 0);
    check_world_works();
}

CASE(ranks_meet, DRIVEN) { check_world_works(); }

/* The last rank makes objects of one kind, and frees none. */
CASE(leak_until_the_end, DRIVEN) {
    const char *kind = case_arguments[0];
    MPI_Request request;
    MPI_Datatype type;
    MPI_Comm comm;
    MPI_Info info;
    check_world_works();
    if (world_rank < world_size - 1) MPI_Barrier(WORLD);
    leave_address_space(8 * MB);
    for (;;) {
        if (!strcmp(kind, "requests")) MPI_Irecv(NULL, 0, MPI_INT, 0, 0, WORLD, &request);
        if (!strcmp(kind, "types")) MPI_Type_vector(2, 1, 2, MPI_INT, &type);
        if (!strcmp(kind, "communicators")) MPI_Comm_dup(MPI_COMM_SELF, &comm);
        if (!strcmp(kind, "infos")) MPI_Info_create(&info);
    }
}

/* Rank 3 first hears from rank 1 when it has no descriptor left. */
CASE(a_late_connection, DRIVEN) {
    if (world_rank == 3) {
        CHECK_EQ(setrlimit(RLIMIT_NOFILE, &(struct rlimit){FILES, FILES}), 0);
        while (open("/dev/null", O_RDONLY) >= 0) continue;
        MPI_Recv(NULL, 0, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    } else if (world_rank == 1) {
        sleep_ms(500);
        MPI_Ssend(NULL, 0, MPI_INT, 3, 0, WORLD);
    }
}

CASE(all_call_on_rank_0, DRIVEN) {
    if (world_rank) MPI_Ssend(NULL, 0, MPI_INT, 0, 0, WORLD);
    for (int peer = 1; !world_rank && peer < world_size; peer++)
        MPI_Recv(NULL, 0, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
}
