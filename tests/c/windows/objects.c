/* What windows say about themselves, and the memory that they take and give back. */
#include <dirent.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "windows.h"

static void *attribute(MPI_Win win, int key) {
    void *value;
    int found;
    MPI_Win_get_attr(win, key, &value, &found);
    CHECK(found);
    return value;
}

static int note_last_byte(MPI_Win win, int key, void *value, void *state) {
    (void)key, (void)win;
    *(int *)state = *(unsigned char *)value;
    return MPI_SUCCESS;
}

CASE(attributes_names_and_hints, RANKS(2)) {
    int flavors[KINDS] = {MPI_WIN_FLAVOR_ALLOCATE, MPI_WIN_FLAVOR_SHARED, MPI_WIN_FLAVOR_CREATE,
                          MPI_WIN_FLAVOR_CREATE,   MPI_WIN_FLAVOR_CREATE, MPI_WIN_FLAVOR_DYNAMIC,
                          MPI_WIN_FLAVOR_DYNAMIC};
    int key, last_byte, length, found;
    char text[MPI_MAX_INFO_VAL + 1];
    MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, note_last_byte, &key, &last_byte);
    EACH_KIND(kind) {
        struct window it = open_window(kind, 24 + world_rank);
        bool is_dynamic = flavors[kind] == MPI_WIN_FLAVOR_DYNAMIC;
        CHECK(*(int *)attribute(it.win, MPI_WIN_CREATE_FLAVOR) == flavors[kind] || kind == SHARED);
        CHECK(attribute(it.win, MPI_WIN_BASE) == (is_dynamic ? MPI_BOTTOM : it.memory));
        CHECK_EQ(*(MPI_Aint *)attribute(it.win, MPI_WIN_SIZE), is_dynamic ? 0 : it.bytes);
        CHECK_EQ(*(int *)attribute(it.win, MPI_WIN_DISP_UNIT), 1);
        CHECK_EQ(*(int *)attribute(it.win, MPI_WIN_MODEL), MPI_WIN_UNIFIED);
        if (on_flint && !is_dynamic) {
            MPI_Aint bytes;
            void *first;
            MPI_Win_shared_query(it.win, MPI_PROC_NULL, &bytes, &length, &first);
            CHECK(bytes == 24 || (bytes == 0 && world_rank > 0));
        }
        MPI_Win_set_name(it.win, "halo");
        MPI_Win_get_name(it.win, text, &length);
        CHECK(length == 4 && strcmp(text, "halo") == 0);
        MPI_Info info;
        MPI_Info_create(&info);
        MPI_Info_set(info, "accumulate_ordering", "none");
        MPI_Win_set_info(it.win, info);
        MPI_Info_free(&info);
        MPI_Win_get_info(it.win, &info);
        MPI_Info_get_string(info, "accumulate_ordering", &(int){sizeof text}, text, &found);
        CHECK(found && strcmp(text, "none") == 0);
        MPI_Info_free(&info);
        MPI_Win_set_attr(it.win, key, it.memory);
        CHECK(attribute(it.win, key) == it.memory);
        last_byte = 0;
        if (world_rank == 1) sleep_ms(2);
        close_window(&it);
        CHECK_EQ(last_byte, BLANK);
    }
    MPI_Win_free_keyval(&key);
}

CASE(shared_memory_is_contiguous_or_aligned, RANKS(3)) {
    MPI_Comm host;
    int rank, size, unit;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &rank), MPI_Comm_size(host, &size);
    MPI_Win win;
    MPI_Aint bytes;
    char *own, *first, *other;
    MPI_Win_allocate_shared(5 * rank, 1 + rank, MPI_INFO_NULL, host, &own, &win);
    memset(own, rank, 5 * rank);
    MPI_Win_fence(0, win);
    MPI_Win_shared_query(win, MPI_PROC_NULL, &bytes, &unit, &first);
    CHECK_EQ(bytes, size > 1 ? 5 : 0);
    for (int peer = 1; peer < size; first += 5 * peer++) {
        MPI_Win_shared_query(win, peer, &bytes, &unit, &other);
        CHECK(other == first && bytes == 5 * peer && unit == 1 + peer && other[bytes - 1] == peer);
    }
    MPI_Win_free(&win);
    MPI_Comm_free(&host);

    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_minimum_memory_alignment", "2097152");
    MPI_Win_allocate(8 * world_rank, 1, info, WORLD, &own, &win);
    CHECK(!on_flint || (own == NULL) == (world_rank == 0));
    CHECK(!on_flint || (uintptr_t)own % (2 << 20) == 0);
    MPI_Win_free(&win);
    MPI_Info_free(&info);
}

/* The bytes of the host's shared memory that have pages. */
static size_t shared_bytes(void) {
    size_t most = 0;
    DIR *folder = opendir("/proc/self/fd");
    for (struct dirent *entry; (entry = readdir(folder));) {
        char name[64] = "";
        struct stat file;
        if (readlinkat(dirfd(folder), entry->d_name, name, sizeof name - 1) > 0 &&
            strstr(name, "memfd:flint") && fstat(atoi(entry->d_name), &file) == 0 &&
            (size_t)file.st_blocks * 512 > most)
            most = file.st_blocks * 512;
    }
    closedir(folder);
    return most;
}

CASE(memory_goes_back_to_the_system, RANKS(2), FLINT_ONLY("it reads Flint's file")) {
    enum { LARGE = 40 << 20 };
    size_t resident = 0, shared = 0, mapped = 0;
    for (int round = 0; round < 300; round++) {
        if (round == 50)
            resident = memory_use("VmRSS"), mapped = memory_use("VmSize"), shared = shared_bytes();
        struct window it = open_window(round % KINDS, 100000);
        begin(&it, round % SYNCS);
        MPI_Put(it.memory, 50000, MPI_BYTE, target(1), it.starts[target(1)] + 50000, 50000,
                MPI_BYTE, it.win);
        end(&it, round % SYNCS);
        close_window(&it);
    }
    CHECK(memory_use("VmRSS") < resident + (4 << 20) && memory_use("VmSize") < mapped + (4 << 20));
    for (enum kind kind = ALLOCATED; kind <= ALLOC_MEM; kind += ALLOC_MEM) {
        struct window it = open_window(kind, LARGE);
        CHECK(kind == ALLOC_MEM || shared_bytes() > LARGE);
        close_window(&it);
        MPI_Barrier(WORLD);
        CHECK(shared_bytes() < shared + (4 << 20));
        MPI_Barrier(WORLD);
    }
}

/* Pages that nobody touches cost nothing. */
CASE(displacements_pass_four_gigabytes, RANKS(2), FLINT_ONLY("MPICH needs room in /dev/shm")) {
    MPI_Aint words = ((MPI_Aint)1 << 29) + 1;
    long *own, value = 40 + world_rank;
    MPI_Win win;
    MPI_Win_allocate(world_rank == 1 ? words * 8 : 0, 8, MPI_INFO_NULL, WORLD, &own, &win);
    MPI_Win_fence(0, win);
    if (world_rank == 0) MPI_Put(&value, 1, MPI_LONG, 1, words - 1, 1, MPI_LONG, win);
    MPI_Win_fence(0, win);
    if (world_rank == 1) CHECK(own[words - 1] == 40 && own[0] == 0);
    MPI_Win_free(&win);
}

CASE(a_forked_child_has_its_own_copy, RANKS(2)) {
    volatile char *memory;
    int status;
    MPI_Alloc_mem(1 << 20, MPI_INFO_NULL, (void *)&memory);
    memory[0] = 1;
    pid_t child = fork();
    if (child == 0) _exit(memory[0]++ != 1);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    CHECK_EQ(memory[0], 1);
    MPI_Free_mem((void *)memory);
}

CASE(many_blocks_leave_mappings_for_the_program, RANKS(2), FLINT_ONLY("it counts Flint's")) {
    enum { BLOCKS = 18000 };
    static void *blocks[BLOCKS];
    if (world_rank > 0) return;
    for (int i = 0; i < BLOCKS; i++) MPI_Alloc_mem(32 << 10, MPI_INFO_NULL, &blocks[i]);
    FILE *maps = fopen("/proc/self/maps", "r");
    int mappings = 0;
    for (int byte; (byte = getc(maps)) != EOF;) mappings += byte == '\n';
    fclose(maps);
    CHECK(mappings < BLOCKS);
    for (int i = 0; i < BLOCKS; i++) MPI_Free_mem(blocks[i]);
}
