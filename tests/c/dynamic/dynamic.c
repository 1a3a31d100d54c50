#include "dynamic.h"

#include <errno.h>
#include <limits.h>
#include <time.h>
#include <unistd.h>

char *own_path(void) {
    static _Thread_local char path[PATH_MAX];
    CHECK(realpath("/proc/self/exe", path));
    return path;
}

/* MPICH connects jobs only over a network. */
__attribute__((constructor)) static void give_mpich_a_network(void) {
    if (!strstr(program_invocation_short_name, "-mpich")) return;
    setenv("MPIR_CVAR_CH4_NETMOD", "ofi", 1);
    setenv("FI_PROVIDER", "tcp", 1);
    setenv("FI_TCP_IFACE", "lo", 1);
}

static bool is_child;

MPI_Comm parents(void) {
    MPI_Comm parent;
    MPI_Comm_get_parent(&parent);
    if (parent != MPI_COMM_NULL) is_child = true;
    return parent;
}

/* Only a process that has no network yet takes this up. */
static void stay_on_loopback(void) {
    if (!getenv("FLINT_FABRIC_INTERFACE")) setenv("FLINT_FABRIC_INTERFACE", "lo", 0);
}

MPI_Comm spawn_case(const char *name, const char *argument, int children, MPI_Comm comm) {
    char *argv[] = {(char *)name, (char *)argument, NULL};
    MPI_Comm inter;
    CHECK_EQ(MPI_Comm_spawn(own_path(), argv, children, MPI_INFO_NULL, 0, comm, &inter,
                            MPI_ERRCODES_IGNORE),
             MPI_SUCCESS);
    return inter;
}

MPI_Comm meet(const char *name, int children) {
    if (parents() != MPI_COMM_NULL) return parents();
    stay_on_loopback();
    return spawn_case(name, case_arguments[0], children, MPI_COMM_WORLD);
}

void end_if_child(void) {
    if (!is_child) return;
    MPI_Finalize();
    exit(0);
}

void open_port(char *name) {
    stay_on_loopback();
    CHECK_EQ(MPI_Open_port(MPI_INFO_NULL, name), MPI_SUCCESS);
}

void make_service_name(char name[64], MPI_Comm comm) {
    snprintf(name, 64, "check-%d-%ld", getpid(), (long)time(NULL));
    MPI_Bcast(name, 64, MPI_CHAR, 0, comm);
}

void trade(MPI_Comm inter, bool is_first) {
    static const size_t sizes[] = {0, 8, 3000, 70000, 1500000};
    int rank, peers;
    MPI_Comm_rank(inter, &rank);
    MPI_Comm_remote_size(inter, &peers);
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        size_t bytes = sizes[i];
        void *out = payload(bytes, 2 * rank + is_first), *in = guarded(bytes);
        MPI_Request sends[peers];
        for (int to = 0; to < peers; to++) MPI_Isend(out, bytes, MPI_BYTE, to, i, inter, sends + to);
        unsigned heard = 0;
        for (int count = 0; count < peers; count++) {
            MPI_Status status;
            MPI_Recv(in, bytes, MPI_BYTE, MPI_ANY_SOURCE, i, inter, &status);
            CHECK_PAYLOAD(in, bytes, 2 * status.MPI_SOURCE + !is_first);
            heard |= 1u << status.MPI_SOURCE;
        }
        CHECK_EQ(heard, (1u << peers) - 1);
        for (int to = 0; to < peers; to++) MPI_Wait(sends + to, MPI_STATUS_IGNORE);
        release(out), release(in);
    }
    int one = rank + 1, sum;
    MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, inter);
    CHECK_EQ(sum, peers * (peers + 1) / 2);
}

static void check_ranks(MPI_Comm comm) {
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    int all[size];
    MPI_Allgather(&rank, 1, MPI_INT, all, 1, MPI_INT, comm);
    for (int i = 0; i < size; i++) CHECK_EQ(all[i], i);
}

void exercise(MPI_Comm comm) {
    enum { DUPLICATES = 12, COUNT = 40000 };
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    static _Thread_local int numbers[COUNT];
    for (int i = 0; i < COUNT; i++) numbers[i] = i + rank;
    MPI_Allreduce(MPI_IN_PLACE, numbers, COUNT, MPI_INT, MPI_SUM, comm);
    for (int i = 0; i < COUNT; i++) CHECK_EQ(numbers[i], i * size + size * (size - 1) / 2);

    /* Messages that differ only in their communicators are received in the opposite order. */
    MPI_Comm made[DUPLICATES + 3];
    MPI_Request requests[COUNT_OF(made)];
    MPI_Comm_idup(comm, made, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    for (int i = 1; i < DUPLICATES; i++) MPI_Comm_dup(i % 4 ? comm : made[i - 1], made + i);
    MPI_Group group;
    MPI_Comm_group(comm, &group);
    MPI_Comm_create_group(comm, group, 7, made + DUPLICATES);
    MPI_Group_free(&group);
    MPI_Cart_create(comm, 1, &size, &(int){1}, 0, made + DUPLICATES + 1);
    MPI_Comm_split(comm, 0, rank, made + DUPLICATES + 2);
    for (int i = 0; i < COUNT_OF(made); i++) {
        numbers[i] = i;
        MPI_Isend(numbers + i, 1, MPI_INT, (rank + 1) % size, 0, made[i], requests + i);
    }
    for (int i = COUNT_OF(made); i-- > 0;) {
        int got;
        MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, made[i], MPI_STATUS_IGNORE);
        CHECK_EQ(got, i);
        MPI_Wait(requests + i, MPI_STATUS_IGNORE);
        MPI_Comm_free(made + i);
    }

    MPI_Comm part;
    MPI_Comm_split(comm, rank % 2, -rank, &part);
    check_ranks(part);
    MPI_Comm_free(&part);
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &part);
    check_ranks(part);
    MPI_Comm_free(&part);
}
