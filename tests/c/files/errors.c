/* Opening, properties, and what can go wrong. */
#include <errno.h>
#include <linux/capability.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "files.h"

static int try_open(const char *name, int mode) {
    MPI_File file;
    int code = MPI_File_open(MPI_COMM_WORLD, name, mode, MPI_INFO_NULL, &file);
    CHECK(!on_flint || file == MPI_FILE_NULL);
    return code;
}

/* Even root is then subject to a file's permissions. */
static void drop_capabilities(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[2] = {0};
    CHECK_EQ(syscall(SYS_capset, &header, none), 0);
}

CASE(opening_fails_on_every_rank, RANKS(2)) {
    int create = MPI_MODE_CREATE | MPI_MODE_RDWR;
    CHECK_ERROR(try_open("absent", MPI_MODE_RDONLY), MPI_ERR_NO_SUCH_FILE, "\"absent\"");
    CHECK_ERROR(MPI_File_delete("absent", MPI_INFO_NULL), MPI_ERR_NO_SUCH_FILE, "\"absent\"");
    CHECK_CLASS(try_open("data", MPI_MODE_CREATE), MPI_ERR_AMODE);
    CHECK_CLASS(try_open("data", MPI_MODE_CREATE | MPI_MODE_RDONLY), MPI_ERR_AMODE);
    CHECK_CLASS(try_open("data", create | MPI_MODE_SEQUENTIAL), MPI_ERR_AMODE);
    MPI_File file = open_on(MPI_COMM_WORLD, "ufs:data", create | MPI_MODE_EXCL);
    OK(MPI_File_close(&file));
    CHECK(file == MPI_FILE_NULL);
    if (!on_flint) return;

    CHECK_ERROR(try_open("data", create | MPI_MODE_EXCL), MPI_ERR_FILE_EXISTS, "\"data\"");
    CHECK_CLASS(try_open("data", world_rank ? MPI_MODE_RDWR : MPI_MODE_RDONLY), MPI_ERR_NOT_SAME);
    CHECK_ERROR(try_open(".", MPI_MODE_RDONLY), MPI_ERR_BAD_FILE, "directory");
    CHECK_ERROR(try_open(world_rank ? "absent" : "data", MPI_MODE_RDWR), MPI_ERR_NO_SUCH_FILE,
                world_rank ? "\"absent\"" : "on rank 1: cannot open \"absent\"");
    file = open_on(MPI_COMM_WORLD, "12:30", FRESH);
    CHECK_EQ(access("12:30", F_OK), 0);
    OK(MPI_File_close(&file));
    CHECK_EQ(access("12:30", F_OK), -1);

    chmod("data", 0200);
    drop_capabilities();
    CHECK_ERROR(try_open("data", MPI_MODE_RDWR), MPI_ERR_ACCESS, "\"data\"");
    file = open_on(MPI_COMM_WORLD, "data", MPI_MODE_WRONLY);
    view_stripes(file, world_rank, 1, 3);
    OK(MPI_File_write_all(file, (char[100]){0}, 100, MPI_BYTE, MPI_STATUS_IGNORE));
    CHECK_EQ(size_of(file), 299);
    OK(MPI_File_close(&file));
}

CASE(bad_accesses_are_refused, RANKS(2)) {
    int data[2] = {0};
    MPI_Status status;
    MPI_File file = open_on(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY);
    CHECK_ERROR(MPI_File_read(file, data, 1, MPI_INT, &status), MPI_ERR_ACCESS, "\"data\"");
    CHECK_ERROR(MPI_File_write_at(file, -1, data, 1, MPI_INT, &status), MPI_ERR_ARG, "offset is -1");
    CHECK_CLASS(MPI_File_write(file, data, -1, MPI_INT, &status), MPI_ERR_COUNT);
    CHECK_CLASS(MPI_File_write(file, data, 1, MPI_DATATYPE_NULL, &status), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_File_write(MPI_FILE_NULL, data, 1, MPI_INT, &status), MPI_ERR_FILE);
    CHECK_CLASS(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "unknown", MPI_INFO_NULL),
                MPI_ERR_UNSUPPORTED_DATAREP);
    OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
    CHECK_CLASS(MPI_File_write(file, data, 3, MPI_BYTE, &status), MPI_ERR_IO);
    CHECK_CLASS(MPI_File_write_all_end(file, data, &status), MPI_ERR_IO);
    OK(MPI_File_write_all_begin(file, data, 0, MPI_INT));
    CHECK_CLASS(MPI_File_write_all_begin(file, data, 0, MPI_INT), MPI_ERR_IO);
    OK(MPI_File_write_all_end(file, data, &status));
    if (on_flint) {
        CHECK_CLASS(MPI_File_write_at(file, INT64_MAX / 4, data, 2, MPI_INT, &status), MPI_ERR_ARG);
        CHECK_CLASS(MPI_File_set_size(file, world_rank), MPI_ERR_NOT_SAME);
        CHECK_CLASS(MPI_File_set_atomicity(file, world_rank), MPI_ERR_NOT_SAME);
        CHECK_CLASS(MPI_File_write_at_all(file, -world_rank, data, 0, MPI_INT, &status), MPI_ERR_ARG);
        MPI_Request request;
        int code = MPI_File_iwrite_at_all(file, -world_rank, data, 0, MPI_INT, &request);
        CHECK_CLASS(world_rank ? code : MPI_Wait(&request, &status), MPI_ERR_ARG);
    }
    CHECK_EQ(size_of(file), 0);
    MPI_File stale = file;
    OK(MPI_File_close(&file));
    if (on_flint) CHECK_CLASS(MPI_File_sync(stale), MPI_ERR_FILE);
    file = open_on(MPI_COMM_WORLD, "data", MPI_MODE_RDONLY);
    CHECK_ERROR(MPI_File_write(file, data, 1, MPI_INT, &status), MPI_ERR_READ_ONLY, "\"data\"");
    OK(MPI_File_close(&file));
}

static MPI_File heard_file;
static int heard_class;

static void hear(MPI_File *file, int *code, ...) { heard_file = *file, heard_class = class_of(*code); }

CASE(handlers_are_inherited_and_handles_convert, RANKS(1),
     FLINT_ONLY("on MPICH the inherited handler does not hear of the seek")) {
    MPI_Errhandler handler;
    MPI_File_create_errhandler(hear, &handler);
    MPI_File_set_errhandler(MPI_FILE_NULL, handler);
    MPI_Errhandler_free(&handler);
    try_open("absent", MPI_MODE_RDONLY);
    CHECK(heard_file == MPI_FILE_NULL && heard_class == MPI_ERR_NO_SUCH_FILE);
    MPI_File file = open_on(MPI_COMM_WORLD, "/dev/full", MPI_MODE_WRONLY);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_seek(file, -1, MPI_SEEK_SET);
    CHECK(heard_file == file && heard_class == MPI_ERR_ARG);
    MPI_File_call_errhandler(file, MPI_ERR_QUOTA);
    CHECK_EQ(heard_class, MPI_ERR_QUOTA);
    CHECK(MPI_File_fromint(MPI_File_toint(file)) == file);
    CHECK(MPI_File_fromint(MPI_File_toint(MPI_FILE_NULL)) == MPI_FILE_NULL);
    /* The file's handler also hears of a request's failure. */
    MPI_Request request;
    OK(MPI_File_iwrite(file, "x", 1, MPI_CHAR, &request));
    CHECK_ERROR(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_ERR_NO_SPACE, "/dev/full");
    CHECK(request == MPI_REQUEST_NULL && heard_class == MPI_ERR_NO_SPACE);
    OK(MPI_File_close(&file));
}

CASE(sizes_groups_and_hints, RANKS(2)) {
    MPI_File file = open_on(MPI_COMM_WORLD, "data", FRESH);
    OK(MPI_File_write_at_all(file, world_rank, "ab" + world_rank, 1, MPI_CHAR, MPI_STATUS_IGNORE));
    OK(MPI_File_preallocate(file, 4));
    OK(MPI_File_preallocate(file, 1));
    CHECK_FILE("data", "ab\0", 4);
    MPI_Barrier(MPI_COMM_WORLD);
    OK(MPI_File_set_size(file, 1));
    CHECK_EQ(size_of(file), 1);
    MPI_Group group;
    MPI_Info info;
    int rank, flag, room = 32;
    char value[32];
    OK(MPI_File_get_group(file, &group));
    MPI_Group_rank(group, &rank);
    CHECK_EQ(rank, world_rank);
    MPI_Group_free(&group);
    set_hint(file, "cb_buffer_size", on_flint && world_rank ? "999" : "12345");
    set_hint(file, "no such hint", "1");
    OK(MPI_File_get_info(file, &info));
    MPI_Info_get_string(info, "cb_buffer_size", &room, value, &flag);
    CHECK(flag && !strcmp(value, "12345"));
    MPI_Info_free(&info);
    OK(MPI_File_close(&file));
}

/* Writes 4 MB on each rank in every way, each of which must fail. */
static void overfill(const char *name, int class, bool fails_alone) {
    enum { BYTES = 4 << 20 };
    char *data = payload(BYTES, world_rank);
    MPI_Status status;
    MPI_Request request;
    MPI_File file = open_on(MPI_COMM_WORLD, name, FRESH);
    /* Aggregated, aggregated with holes, and straight to the file. */
    int widths[] = {16, 8, BYTES};
    for (int i = 0; i < COUNT_OF(widths); i++) {
        int slot = i == 1 ? 16 : widths[i];
        view_stripes(file, (MPI_Offset)slot * world_rank, widths[i], slot * world_size);
        CHECK_ERROR(MPI_File_write_at_all(file, 0, data, BYTES, MPI_BYTE, &status), class, name);
        OK(MPI_File_iwrite_at_all(file, 0, data, BYTES, MPI_BYTE, &request));
        CHECK_ERROR(MPI_Wait(&request, &status), class, name);
        OK(MPI_File_set_size(file, 0));
        CHECK_ERROR(MPI_File_write_at(file, 0, data, BYTES, MPI_BYTE, &status),
                    fails_alone ? class : MPI_SUCCESS, fails_alone ? name : "");
        OK(MPI_File_iwrite_at(file, 0, data, BYTES, MPI_BYTE, &request));
        CHECK_CLASS(MPI_Wait(&request, &status), fails_alone ? class : MPI_SUCCESS);
        OK(MPI_File_set_size(file, 0));
    }
    if (class == MPI_ERR_NO_SPACE) CHECK_ERROR(MPI_File_preallocate(file, BYTES), class, name);
    OK(MPI_File_close(&file));
    release(data);
}

/* The argument names a file on a disk of 1 MB. */
CASE(a_full_disk_fails_every_rank, DRIVEN) { overfill(case_arguments[0], MPI_ERR_NO_SPACE, true); }

CASE(one_ranks_size_limit_fails_every_rank, RANKS(2, 3), FLINT_ONLY("MPICH tells only that rank")) {
    /* Shared memory is mapped by now, so the limit hits only the file. */
    MPI_Barrier(MPI_COMM_WORLD);
    signal(SIGXFSZ, SIG_IGN);
    if (world_rank == 1) setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000001, 1000001});
    overfill("limited", MPI_ERR_IO, world_rank == 1);
}

CASE(short_writes_go_on_and_sync_reaches_the_disk, RANKS(2), FLINT_ONLY("it spoils Flint's calls")) {
    char *data = payload(20000, 1);
    MPI_File file = open_on(MPI_COMM_WORLD, "data", FRESH);
    longest_write = 1000, write_calls = sync_calls = 0;
    OK(MPI_File_write_ordered(file, data + 10000 * world_rank, 10000, MPI_BYTE, MPI_STATUS_IGNORE));
    CHECK_EQ(write_calls, 10);
    OK(MPI_File_sync(file));
    CHECK_EQ(sync_calls, 1);
    CHECK_FILE("data", data, 20000);
    sync_error = world_rank ? EDQUOT : 0;
    CHECK_ERROR(MPI_File_sync(file), MPI_ERR_QUOTA, "cannot sync \"data\"");
    OK(MPI_File_close(&file));
    release(data);
}

CASE(one_ranks_bad_argument_fails_every_rank, RANKS(1, 3), FLINT_ONLY("MPICH tells only that rank")) {
    bool is_bad = world_rank == world_size - 1;
    int data = world_rank, count = is_bad ? -1 : 1;
    MPI_Datatype type = is_bad ? MPI_DATATYPE_NULL : MPI_INT;
    MPI_Status status;
    MPI_Request request;
    MPI_Info info = MPI_INFO_NULL;
    if (is_bad) MPI_Info_create(&info), MPI_Info_free(&(MPI_Info){info});
    CHECK_CLASS(try_open("data", is_bad ? MPI_MODE_CREATE : FRESH), MPI_ERR_AMODE);
    MPI_File file;
    CHECK_CLASS(MPI_File_open(MPI_COMM_WORLD, "data", FRESH, info, &file), MPI_ERR_INFO);
    file = open_on(MPI_COMM_WORLD, "data", FRESH);
    CHECK_CLASS(MPI_File_set_info(file, info), MPI_ERR_INFO);
    CHECK_CLASS(MPI_File_set_view(file, 0, type, MPI_INT, "native", MPI_INFO_NULL), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", info), MPI_ERR_INFO);
    CHECK_CLASS(MPI_File_seek_shared(file, 0, is_bad ? -7 : MPI_SEEK_SET), MPI_ERR_ARG);
    CHECK_CLASS(MPI_File_write_all(file, &data, count, MPI_INT, &status), MPI_ERR_COUNT);
    CHECK_CLASS(MPI_File_write_ordered(file, &data, 1, type, &status), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_File_read_at_all(file, 0, is_bad ? NULL : &data, 1, MPI_INT, &status),
                MPI_ERR_BUFFER);
    int code = MPI_File_iwrite_all(file, &data, count, MPI_INT, &request);
    CHECK_CLASS(is_bad ? code : MPI_Wait(&request, &status), MPI_ERR_COUNT);
    code = MPI_File_write_ordered_begin(file, &data, count, MPI_INT);
    CHECK_CLASS(is_bad ? code : MPI_File_write_ordered_end(file, &data, &status), MPI_ERR_COUNT);

    /* The ranks are still in step. */
    OK(MPI_File_set_size(file, 0));
    OK(MPI_File_seek_shared(file, 0, MPI_SEEK_SET));
    OK(MPI_File_write_ordered(file, &world_rank, 1, MPI_INT, &status));
    CHECK_FILE("data", ((int[]){0, 1, 2}), world_size * sizeof(int));
    OK(MPI_File_close(&file));
}
