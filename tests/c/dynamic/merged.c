/* Windows, files and splits by type, on a communicator of parents and their children. */
#include "dynamic.h"

static int rank, size;

/* Each job's ranks stay in their order, but the two alternate as far as they can. */
static MPI_Comm interleave(MPI_Comm *inter) {
    MPI_Comm merged, mixed;
    MPI_Intercomm_merge(*inter, parents() != MPI_COMM_NULL, &merged);
    MPI_Comm_split(merged, 0, world_rank, &mixed);
    MPI_Comm_disconnect(inter);
    MPI_Comm_free(&merged);
    MPI_Comm_rank(mixed, &rank);
    MPI_Comm_size(mixed, &size);
    return mixed;
}

CASE(splits_by_type_keep_jobs_apart, RANKS(1, 3), FLINT_ONLY("its jobs share no memory")) {
    MPI_Comm inter = MEET(2), all = interleave(&inter), own, part;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &own);
    const int types[] = {MPI_COMM_TYPE_SHARED, MPI_COMM_TYPE_HW_GUIDED, MPI_COMM_TYPE_HW_UNGUIDED};
    for (int i = 0; i < COUNT_OF(types); i++) {
        note("type %d", i);
        MPI_Info info;
        MPI_Win win;
        int likeness, *base;
        MPI_Info_create(&info);
        MPI_Info_set(info, "mpi_hw_resource_type", "mpi_shared_memory");
        MPI_Comm_split_type(all, types[i], 0, info, &part);
        MPI_Comm_compare(part, own, &likeness);
        CHECK_EQ(likeness, MPI_CONGRUENT);
        MPI_Win_allocate_shared(sizeof *base, 1, MPI_INFO_NULL, part, &base, &win);
        MPI_Win_free(&win);
        MPI_Comm_free(&part);
        MPI_Info_free(&info);
    }
    MPI_Comm_free(&own);
    MPI_Comm_disconnect(&all);
    end_if_child();
}

enum { ALLOCATED, CREATED, ALLOC_MEM, DYNAMIC, KINDS };
/* A window holds two counters, and then the data. */
enum { COUNTERS = 2 * sizeof(long), LONGEST = 700000, ROUNDS = 8 };

static void pass_on(MPI_Comm comm, MPI_Win win, const char *memory, const MPI_Aint *starts) {
    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    MPI_Group all, origin, target;
    MPI_Win_get_group(win, &all);
    MPI_Group_incl(all, 1, &left, &origin);
    MPI_Group_incl(all, 1, &right, &target);
    for (int bytes = 7; bytes <= LONGEST; bytes *= 100000) {
        void *out = payload(bytes, rank), *in = guarded(bytes);
        MPI_Win_fence(0, win);
        MPI_Put(out, bytes, MPI_BYTE, right, starts[right] + COUNTERS, bytes, MPI_BYTE, win);
        MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
        CHECK_PAYLOAD(memory + COUNTERS, bytes, left);
        MPI_Win_post(origin, 0, win);
        MPI_Win_start(target, 0, win);
        MPI_Get(in, bytes, MPI_BYTE, right, starts[right] + COUNTERS, bytes, MPI_BYTE, win);
        MPI_Win_complete(win);
        MPI_Win_wait(win);
        CHECK_PAYLOAD(in, bytes, rank);
        release(out), release(in);
    }
    MPI_Group_free(&all), MPI_Group_free(&origin), MPI_Group_free(&target);
    MPI_Barrier(comm);
}

/* All ranks raise both counters of each: one atomically, and one under an exclusive lock. */
static void contend(MPI_Comm comm, MPI_Win win, const char *memory, const MPI_Aint *starts) {
    for (int round = 0; round < ROUNDS * size; round++) {
        int to = round % size;
        long one = 1, seen;
        MPI_Win_lock_all(0, win);
        MPI_Fetch_and_op(&one, &seen, MPI_LONG, to, starts[to], MPI_SUM, win);
        MPI_Win_unlock_all(win);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, to, 0, win);
        MPI_Get(&seen, 1, MPI_LONG, to, starts[to] + sizeof seen, 1, MPI_LONG, win);
        MPI_Win_flush(to, win);
        seen++;
        MPI_Put(&seen, 1, MPI_LONG, to, starts[to] + sizeof seen, 1, MPI_LONG, win);
        MPI_Win_unlock(to, win);
    }
    MPI_Barrier(comm);
    MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, win);
    for (int i = 0; i < 2; i++) CHECK_EQ(((const long *)memory)[i], ROUNDS * size);
    MPI_Win_unlock(rank, win);
}

CASE(windows_span_jobs, RANKS(1, 3), FLINT_ONLY("it is slow")) {
    MPI_Comm inter = MEET(2), all = interleave(&inter);
    for (int kind = 0; kind < KINDS; kind++) {
        note("kind %d", kind);
        MPI_Aint bytes = COUNTERS + LONGEST, starts[size], start = 0;
        char *memory = kind == CREATED || kind == DYNAMIC ? malloc(bytes) : NULL;
        MPI_Win win;
        if (kind == ALLOC_MEM) MPI_Alloc_mem(bytes, MPI_INFO_NULL, &memory);
        if (kind == ALLOCATED) {
            MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, all, &memory, &win);
        } else if (kind == DYNAMIC) {
            MPI_Win_create_dynamic(MPI_INFO_NULL, all, &win);
            MPI_Win_attach(win, memory, bytes);
            MPI_Get_address(memory, &start);
        } else {
            MPI_Win_create(memory, bytes, 1, MPI_INFO_NULL, all, &win);
        }
        memset(memory, 0, bytes);
        MPI_Allgather(&start, 1, MPI_AINT, starts, 1, MPI_AINT, all);
        pass_on(all, win, memory, starts);
        contend(all, win, memory, starts);
        MPI_Win_free(&win);
        if (kind == ALLOC_MEM) MPI_Free_mem(memory);
        if (kind == CREATED || kind == DYNAMIC) free(memory);
    }
    MPI_Comm_disconnect(&all);
    end_if_child();
}

CASE(files_span_jobs, RANKS(1, 3), FLINT_ONLY("it is slow")) {
    enum { COUNT = 100000 };
    MPI_Comm inter = MEET(2), all = interleave(&inter);
    MPI_File file;
    MPI_Datatype comb;
    MPI_Request request;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(all, "spanning", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_Type_create_resized(MPI_INT, 0, size * sizeof(int), &comb);
    MPI_Type_commit(&comb);
    MPI_File_set_view(file, rank * sizeof(int), MPI_INT, comb, "native", MPI_INFO_NULL);
    MPI_Type_free(&comb);
    static int numbers[COUNT];
    for (int i = 0; i < COUNT; i++) numbers[i] = i * size + rank;
    MPI_File_write_all(file, numbers, COUNT, MPI_INT, MPI_STATUS_IGNORE);
    memset(numbers, 0, sizeof numbers);
    MPI_File_iread_at_all(file, 0, numbers, COUNT, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < COUNT; i++) CHECK_EQ(numbers[i], i * size + rank);

    /* The count goes on in the order of the ranks, and then each adds its own in any order. */
    int next = COUNT * size + rank;
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_seek_shared(file, 0, MPI_SEEK_END);
    MPI_File_write_ordered(file, &next, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_write_shared(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    FILE *plain = fopen("spanning", "rb");
    unsigned seen = 0;
    int count = 0;
    for (int number; fread(&number, sizeof number, 1, plain) == 1; count++) {
        if (count < (COUNT + 1) * size) CHECK_EQ(number, count);
        else seen |= 1u << number;
    }
    fclose(plain);
    CHECK(count == (COUNT + 2) * size && seen == (1u << size) - 1);
    MPI_Comm_disconnect(&all);
    end_if_child();
}
