/* Views, through every form of access, against a model that lists each byte. */
#include <fcntl.h>
#include <unistd.h>

#include "files.h"

enum { MOST = 120000 };
enum form { INDEPENDENT, NONBLOCKING, TOGETHER, NONBLOCKING_TOGETHER, SPLIT, FORMS };

static int pick(uint64_t *seed, int below) { return next_random(seed) % below; }

/* Deals `size` bytes out to the ranks, and perhaps to nobody. Gives this rank's type. */
static MPI_Datatype deal(uint64_t *seed, int *owners, int *size) {
    static int lengths[MOST], starts[MOST];
    int hands = world_size + pick(seed, 2), scale = (int[]){1, 8, 50, 6000}[pick(seed, 4)];
    int width = 1 + pick(seed, scale), blocks = 0;
    MPI_Datatype type;
    switch (pick(seed, 3)) {
    case 0:
        *size = 1 + pick(seed, scale > 8 ? MOST : 4000);
        for (int at = 0; at < *size;) {
            int owner = pick(seed, hands), length = 1 + pick(seed, scale);
            if (length > *size - at) length = *size - at;
            if (owner == world_rank) starts[blocks] = at, lengths[blocks++] = length;
            while (length--) owners[at++] = owner;
        }
        MPI_Type_indexed(blocks, lengths, starts, MPI_BYTE, &type);
        break;
    case 1: {
        int rows = 1 + pick(seed, MOST / (hands * width) / (scale > 8 ? 1 : 20));
        *size = rows * hands * width;
        for (int at = 0; at < *size; at++) owners[at] = at / width % hands;
        MPI_Type_create_subarray(2, (int[]){rows, hands * width}, (int[]){rows, width},
                                 (int[]){0, world_rank * width}, MPI_ORDER_C, MPI_BYTE, &type);
        break;
    }
    default: {
        int rows = 1 + pick(seed, 30), columns = 100 + pick(seed, 300), block = 1 + pick(seed, 9);
        *size = rows * columns;
        for (int at = 0; at < *size; at++) owners[at] = at % columns / block % hands;
        MPI_Type_create_darray(hands, world_rank, 2, (int[]){rows, columns},
                               (int[]){MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_CYCLIC},
                               (int[]){MPI_DISTRIBUTE_DFLT_DARG, block}, (int[]){1, hands},
                               MPI_ORDER_C, MPI_BYTE, &type);
    }
    }
    MPI_Type_commit(&type);
    return type;
}

static int transfer(bool writes, enum form form, MPI_File file, MPI_Offset at, void *data, int count,
                    MPI_Datatype type) {
#define EITHER(write, read, ...) OK(writes ? write(__VA_ARGS__) : read(__VA_ARGS__))
#define ACCESS file, at, data, count, type
    MPI_Status status;
    MPI_Request request;
    switch (form) {
    case INDEPENDENT: EITHER(MPI_File_write_at, MPI_File_read_at, ACCESS, &status); break;
    case NONBLOCKING: EITHER(MPI_File_iwrite_at, MPI_File_iread_at, ACCESS, &request); break;
    case TOGETHER: EITHER(MPI_File_write_at_all, MPI_File_read_at_all, ACCESS, &status); break;
    case NONBLOCKING_TOGETHER:
        EITHER(MPI_File_iwrite_at_all, MPI_File_iread_at_all, ACCESS, &request);
        break;
    default:
        EITHER(MPI_File_write_at_all_begin, MPI_File_read_at_all_begin, ACCESS);
        EITHER(MPI_File_write_at_all_end, MPI_File_read_at_all_end, file, data, &status);
    }
    if (form == NONBLOCKING || form == NONBLOCKING_TOGETHER) OK(MPI_Wait(&request, &status));
    return count_of(&status, MPI_BYTE);
}

static void choose_hints(MPI_File file, uint64_t *seed) {
    const char *wish = (const char *[]){"enable", "enable", "automatic", "disable"}[pick(seed, 4)];
    set_hint(file, "romio_cb_read", wish);
    set_hint(file, "romio_cb_write", wish);
    const char *window = (const char *[]){"200", "4099", "65536"}[pick(seed, 3)];
    const char *aggregators = (const char *[]){"1", "2", "9"}[pick(seed, 3)];
    if (!on_flint) return;
    set_hint(file, "cb_buffer_size", window);
    set_hint(file, "cb_nodes", aggregators);
}

static void try_view(uint64_t seed, const char *name) {
    static int owners[MOST], places[MOST];
    static unsigned char before[MOST + 99], model[MOST + 99], fresh[MOST + 99], data[2 * MOST];
    int size, start = pick(&seed, 99), spacing = 1 + pick(&seed, 2);
    MPI_Datatype filetype = deal(&seed, owners, &size), item;
    MPI_Type_create_resized(MPI_BYTE, 0, spacing, &item);
    MPI_Type_commit(&item);

    /* Each rank leaves out the first `skipped` of its bytes, and one may leave out all. */
    int skipped = pick(&seed, 2) * pick(&seed, 40), idle = pick(&seed, 4 * world_size);
    int end = pick(&seed, 2) || !on_flint ? start + size : pick(&seed, start + size), count = 0;
    int seen[8] = {0}, old_end = end;
    fill(before, end, seed);
    fill(fresh, start + size, ~seed);
    memset(model, 0, sizeof model);
    memcpy(model, before, end);
    for (int at = start; at < start + size; at++) {
        int owner = owners[at - start];
        if (owner == world_size || owner == idle || seen[owner]++ < skipped) continue;
        if (owner == world_rank) places[count++] = at;
        model[at] = fresh[at];
        if (at >= end) end = at + 1;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0) put_file("data", before, old_end);
    MPI_Barrier(MPI_COMM_WORLD);

    MPI_File file = open_on(MPI_COMM_WORLD, name, MPI_MODE_RDWR);
    choose_hints(file, &seed);
    OK(MPI_File_set_view(file, start, MPI_BYTE, filetype, "native", MPI_INFO_NULL));
    MPI_Type_free(&filetype);
    /* MPICH's nonblocking forms fail on some of these views. */
    enum form forms[2];
    for (int i = 0; i < 2; i++) forms[i] = on_flint ? pick(&seed, FORMS) : 2 * pick(&seed, 3);

    memset(data, BLANK, count * spacing);
    int there = 0, moved = transfer(false, forms[0], file, skipped, data, count, item);
    while (there < count && places[there] < old_end) there++;
    CHECK_EQ(moved, there);
    for (int i = 0; i < count * spacing; i++)
        CHECK_EQ(data[i], i % spacing || i / spacing >= there ? BLANK : before[places[i / spacing]]);
    MPI_Barrier(MPI_COMM_WORLD);

    for (int i = 0; i < count; i++) data[i * spacing] = fresh[places[i]];
    CHECK_EQ(transfer(true, forms[1], file, skipped, data, count, item), count);
    OK(MPI_File_close(&file));
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK_FILE("data", model, end);
    MPI_Type_free(&item);
}

CASE(random_views_match_a_model, RANKS(1, 2, 3, 5)) {
    int rounds = !on_flint ? 6 : long_run ? 5000 : 150;
    for (int round = 0; round < rounds; round++) {
        note("round %d", round);
        /* Across hosts, the second name makes every access take locks. */
        try_view(1000 * world_size + round + 1, on_flint && round % 4 == 0 ? "nfs:data" : "ufs:data");
    }
}

CASE(a_read_past_the_end_counts_what_was_there, RANKS(2), FLINT_ONLY("MPICH counts 1024")) {
    MPI_File file = open_on(MPI_COMM_WORLD, "data", FRESH);
    OK(MPI_File_set_size(file, 1024));
    view_stripes(file, 16 * world_rank, 16, 32);
    for (int form = 0; form < 2 * FORMS; form++) {
        set_hint(file, "romio_cb_read", form < FORMS ? "enable" : "disable");
        char *data = guarded(1024);
        CHECK_EQ(transfer(false, form % FORMS, file, 0, data, 1024, MPI_BYTE), 512);
        CHECK_BLANK(data + 512, 512);
        CHECK_EQ(transfer(false, form % FORMS, file, 512, data, 1024, MPI_BYTE), 0);
        release(data);
    }
    OK(MPI_File_close(&file));
}

/* The last rank keeps rewriting the holes without MPI, and must always find its own last value. */
CASE(writes_leave_the_holes_to_other_writers, RANKS(3), FLINT_ONLY("MPICH rewrites holes")) {
    enum { ROWS = 20000, PITCH = 9, ROUNDS = 12 };
    MPI_Comm writers;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank == 2, 0, &writers);
    MPI_File file = open_on(writers, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY);
    static unsigned char data[3 * ROWS], holes[ROWS];
    MPI_Request done;
    if (world_rank < 2) {
        view_stripes(file, 3 * world_rank, 3, PITCH);
        set_hint(file, "romio_cb_write", "enable");
        for (int round = 1; round <= ROUNDS; round++) {
            memset(data, 100 * world_rank + round, sizeof data);
            transfer(true, round % FORMS, file, 0, data, sizeof data, MPI_BYTE);
        }
    }
    MPI_Ibarrier(MPI_COMM_WORLD, &done);
    int descriptor = open("data", O_RDWR);
    uint64_t seed = 1;
    for (int is_done = 0; !is_done; MPI_Test(&done, &is_done, MPI_STATUS_IGNORE)) {
        if (world_rank < 2) continue;
        int row = pick(&seed, ROWS - 1);
        holes[row]++;
        CHECK_EQ(pwrite(descriptor, &holes[row], 1, row * PITCH + 6), 1);
    }
    static unsigned char model[ROWS * PITCH];
    for (int at = 0; at < ROWS * PITCH; at++)
        model[at] = at % PITCH < 6 ? at % PITCH / 3 * 100 + ROUNDS : at % PITCH == 6 ? holes[at / PITCH] : 0;
    if (world_rank == 2) CHECK_FILE("data", model, sizeof model - 3);
    close(descriptor);
    OK(MPI_File_close(&file));
    MPI_Comm_free(&writers);
}

CASE(aggregation_joins_runs_in_bounded_memory, RANKS(2), FLINT_ONLY("it counts Flint's calls")) {
    enum { BYTES = 48 << 20 };
    MPI_File file = open_on(MPI_COMM_WORLD, "data", FRESH);
    MPI_Datatype endless, spaced;
    MPI_Type_vector(2000000000, 1, 2, MPI_DOUBLE, &endless);
    MPI_Type_create_resized(MPI_DOUBLE, 0, 16, &spaced);
    MPI_Type_commit(&endless);
    MPI_Type_commit(&spaced);
    char *data = payload(BYTES, world_rank);
    size_t before = memory_use("VmHWM");
    OK(MPI_File_set_view(file, 8 * world_rank, MPI_DOUBLE, endless, "native", MPI_INFO_NULL));
    set_hint(file, "cb_buffer_size", "262144");
    write_calls = 0;
    CHECK_EQ(transfer(true, TOGETHER, file, 0, data, BYTES / 16, spaced), BYTES / 2);
    CHECK_EQ(write_calls, BYTES / 262144 / 2);
    for (int at = 0; at < BYTES; at += 16) memset(data + at, 0, 8);
    set_hint(file, "romio_cb_read", "enable");
    CHECK_EQ(transfer(false, TOGETHER, file, 0, data, BYTES / 16, spaced), BYTES / 2);
    CHECK(memory_use("VmHWM") - before < BYTES / 4);
    CHECK_PAYLOAD(data, BYTES, world_rank);
    release(data);
    MPI_Type_free(&endless);
    MPI_Type_free(&spaced);
    OK(MPI_File_close(&file));
}

CASE(a_view_is_returned_and_may_overlap_for_reading, RANKS(1)) {
    put_file("data", (int[]){10, 11, 12, 13, 14}, 5 * sizeof(int));
    MPI_File file = open_on(MPI_COMM_WORLD, "data", MPI_MODE_RDONLY);
    MPI_Datatype twice, etype, filetype;
    MPI_Type_indexed(2, (int[]){2, 2}, (int[]){0, 1}, MPI_INT, &twice);
    MPI_Type_commit(&twice);
    OK(MPI_File_set_view(file, 4, MPI_INT, twice, "native", MPI_INFO_NULL));
    MPI_Type_free(&twice);
    int got[4], size;
    CHECK_EQ(transfer(false, on_flint ? TOGETHER : INDEPENDENT, file, 0, got, 4, MPI_INT), 16);
    CHECK(!memcmp(got, (int[]){11, 12, 12, 13}, sizeof got));
    MPI_Offset start;
    char name[MPI_MAX_DATAREP_STRING];
    OK(MPI_File_get_view(file, &start, &etype, &filetype, name));
    MPI_Type_size(filetype, &size);
    CHECK(start == 4 && etype == MPI_INT && size == 16 && !strcmp(name, "native"));
    MPI_Type_free(&filetype);
    OK(MPI_File_close(&file));
}

CASE(over_4_gb_move_at_once, RANKS(1), LONG_ONLY) {
    size_t bytes = (4ull << 30) + 5;
    MPI_File file = open_on(MPI_COMM_WORLD, "data", FRESH);
    char *data = payload(bytes, 1);
    MPI_Status status;
    MPI_Count count;
    OK(MPI_File_write_all_c(file, data, bytes, MPI_BYTE, &status));
    memset(data, 0, bytes);
    OK(MPI_File_read_at_c(file, 0, data, bytes, MPI_BYTE, &status));
    MPI_Get_count_c(&status, MPI_BYTE, &count);
    CHECK_EQ(count, bytes);
    CHECK_PAYLOAD(data, bytes, 1);
    release(data);
    OK(MPI_File_close(&file));
}
