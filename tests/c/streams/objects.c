/* Making and freeing streams, and which communicators have them. */
#include "streams.h"

static void check_hex(const void *value, int size, const char *want) {
    char text[MPI_MAX_INFO_VAL + 1];
    int length = sizeof text, found;
    MPI_Info info;
    MPI_Info_create(&info);
    MPIX_Info_set_hex(info, "value", value, size);
    MPI_Info_get_string(info, "value", &length, text, &found);
    if (!found || strcmp(text, want) != 0) FAIL("the text is not %s", want);
    MPI_Info_free(&info);
}

static int create_with_type(const char *type, MPIX_Stream *stream) {
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "type", type);
    MPIX_Info_set_hex(info, "value", &(void *){NULL}, sizeof(void *));
    int code = MPIX_Stream_create(info, stream);
    MPI_Info_free(&info);
    return code;
}

CASE(hints_and_queries, RANKS(1)) {
    check_hex("\xcc\xbb\xaa\x55\x44\x33\x22\x11", 8, "CCBBAA5544332211");
    check_hex((char[8]){0}, 8, "[8]");
    check_hex((char[20]){1, 0, 15, [15] = 2}, 20, "01000F[12]02[4]");

    MPIX_Stream stream;
    CHECK_EQ(create_with_type("abacus", &stream), MPI_SUCCESS);
    MPI_Comm comm = stream_comm(WORLD, stream);
    check_works(comm, 100);
    detach((struct attached){comm, stream});

    int types[] = {MPIX_GPU_SUPPORT_CUDA, MPIX_GPU_SUPPORT_ZE, MPIX_GPU_SUPPORT_HIP};
    EACH(i, COUNT_OF(types)) {
        int supported = -1;
        MPIX_GPU_query_support(types[i], &supported);
        CHECK_EQ(supported, false);
    }
    CHECK(!MPIX_Query_cuda_support() && !MPIX_Query_ze_support() && !MPIX_Query_hip_support());
}

CASE(bad_arguments, RANKS(1)) {
    return_errors();
    MPIX_Stream stream = MPIX_STREAM_NULL;
    CHECK_ERROR(MPIX_Stream_free(&stream), MPIX_ERR_STREAM, "stream is MPIX_STREAM_NULL");
    CHECK_ERROR(MPIX_Comm_get_stream(WORLD, -1, &stream), MPI_ERR_ARG, "idx is -1");
    if (!on_flint) return;
    CHECK_ERROR(MPIX_GPU_query_support(3, &(int){0}), MPI_ERR_ARG, "gpu_type is 3");

    MPI_Comm comm;
    MPIX_Stream stale = stream = new_stream();
    MPIX_Stream_free(&stream);
    CHECK(stream == MPIX_STREAM_NULL);
    CHECK_ERROR(MPIX_Stream_comm_create(WORLD, stale, &comm), MPIX_ERR_STREAM, "freed");
    CHECK_ERROR(MPIX_Stream_comm_create_multiplex(WORLD, 1, &stale, &comm), MPIX_ERR_STREAM,
                "freed");
    CHECK_ERROR(MPIX_Stream_free(&stale), MPIX_ERR_STREAM, "freed");
    CHECK_ERROR(MPIX_Stream_comm_create_multiplex(WORLD, -1, &stream, &comm), MPI_ERR_ARG, "-1");
    CHECK_ERROR(create_with_type("cudaStream_t", &stream), MPI_ERR_UNSUPPORTED_OPERATION, "cuda");
    CHECK_ERROR(create_with_type("hipStream_t", &stream), MPI_ERR_UNSUPPORTED_OPERATION, "hip");

    MPI_Info info;
    MPI_Info_create(&info);
    void *bytes = guarded(MPI_MAX_INFO_VAL);
    CHECK_ERROR(MPIX_Info_set_hex(info, "k", bytes, MPI_MAX_INFO_VAL), MPI_ERR_INFO_VALUE,
                "exceeds");
    CHECK_ERROR(MPIX_Info_set_hex(info, "k", bytes, -1), MPI_ERR_ARG, "value_size is -1");
    CHECK_ERROR(MPIX_Info_set_hex(info, "k", NULL, 1), MPI_ERR_ARG, "value is NULL");
    CHECK_ERROR(MPIX_Info_set_hex(info, "", bytes, 1), MPI_ERR_INFO_KEY, "key");
    release(bytes);
    MPI_Info_free(&info);
}

static void check_child(MPI_Comm child, MPIX_Stream stream) {
    CHECK(stream_at(child, 0) == stream);
    CHECK(stream_at(child, 1) == MPIX_STREAM_NULL);
    check_works(child, 5000);
    MPI_Comm_free(&child);
}

/* At this thread level, children without a stream take turns among the pooled lanes. */
CASE(only_duplicates_inherit, RANKS(2, 5), THREADS(MPI_THREAD_MULTIPLE)) {
    MPI_Group everyone;
    MPI_Comm_group(WORLD, &everyone);
    CHECK(stream_at(WORLD, 0) == MPIX_STREAM_NULL);
    EACH_ARRANGEMENT(arrangement) {
        struct attached it = attach(WORLD, arrangement);
        MPI_Comm child;
        check_child(duplicate(it.comm, false), it.stream);
        MPI_Comm_split(it.comm, world_rank / 3, -world_rank, &child);
        check_child(child, MPIX_STREAM_NULL);
        if (on_flint) {
            check_child(duplicate(it.comm, true), it.stream);
            check_child(stream_comm(it.comm, MPIX_STREAM_NULL), MPIX_STREAM_NULL);
            MPI_Comm_create(it.comm, everyone, &child);
            check_child(child, MPIX_STREAM_NULL);
            MPI_Comm_create_group(it.comm, everyone, 0, &child);
            check_child(child, MPIX_STREAM_NULL);
            MPI_Cart_create(it.comm, 1, &world_size, (int[]){true}, false, &child);
            check_child(child, MPIX_STREAM_NULL);
        }
        detach(it);
    }
    MPI_Group_free(&everyone);
}

CASE(a_freed_stream_serves_its_communicators, RANKS(2), FLINT_ONLY("MPICH refuses the free")) {
    return_errors();
    MPIX_Stream stream = new_stream(), handle = stream;
    MPI_Comm first = stream_comm(WORLD, stream);
    free_streams(1, &stream);
    CHECK(stream == MPIX_STREAM_NULL);
    check_works(first, MB);

    MPI_Comm second = duplicate(first, false);
    MPI_Comm_free(&first);
    check_child(stream_comm(WORLD, stream_at(second, 0)), handle);
    CHECK_ERROR(MPIX_Stream_free(&handle), MPIX_ERR_STREAM, "freed");
    check_child(second, handle);
    CHECK_ERROR(MPIX_Stream_comm_create(WORLD, handle, &first), MPIX_ERR_STREAM, "freed");
}

static void check_is_full(void) {
    CHECK_ERROR(MPIX_Stream_create(MPI_INFO_NULL, &(MPIX_Stream){0}), MPI_ERR_NO_MEM, "2016");
}

CASE(a_stream_counts_until_its_last_request_ends, RANKS(2), FLINT_ONLY("the limit is Flint's")) {
    static MPIX_Stream streams[INDEX_LIMIT + 1];
    return_errors();
    new_streams(STREAM_LIMIT, streams);
    check_is_full();

    /* The highest lane talks to the lowest. */
    MPIX_Stream *used = &streams[world_rank ? STREAM_LIMIT - 1 : 0];
    MPI_Comm comm = stream_comm(WORLD, *used);
    void *data = world_rank ? payload(MB, 1) : guarded(MB);
    MPI_Request request;
    free_streams(1, used);
    check_is_full();
    if (world_rank) MPI_Issend(data, MB, MPI_BYTE, 0, 0, comm, &request);
    else MPI_Irecv(data, MB, MPI_BYTE, 1, 0, comm, &request);
    MPI_Comm_free(&comm);
    check_is_full();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_PAYLOAD(data, MB, 1);
    release(data);
    *used = new_stream();
    check_is_full();

    for (int i = STREAM_LIMIT; i <= INDEX_LIMIT; i++) streams[i] = MPIX_STREAM_NULL;
    int too_many = world_rank ? INDEX_LIMIT + 1 : 1;
    CHECK_ERROR(MPIX_Stream_comm_create_multiplex(WORLD, too_many, streams, &comm), MPI_ERR_ARG,
                "2047");
    comm = multiplex_comm(WORLD, INDEX_LIMIT, streams);
    int got = -1, last = INDEX_LIMIT - 1;
    MPIX_Stream_send(&world_rank, 1, MPI_INT, !world_rank, 0, comm, last, last);
    MPIX_Stream_recv(&got, 1, MPI_INT, !world_rank, 0, comm, last, last, MPI_STATUS_IGNORE);
    CHECK_EQ(got, !world_rank);
    MPI_Comm_free(&comm);
    free_streams(STREAM_LIMIT, streams);
}

/* There are more cycles than lanes, so none may be lost. */
CASE(streams_leak_nothing, RANKS(2), FLINT_ONLY("it measures Flint's memory")) {
    enum { WARM_UP = 3000 };
    size_t settled = 0;
    EACH(round, long_run ? 300000 : 15000) {
        if (round == WARM_UP) settled = memory_use("VmHWM");
        MPIX_Stream streams[3];
        new_streams(3, streams);
        MPI_Comm single = stream_comm(WORLD, streams[world_rank]);
        MPI_Comm several = multiplex_comm(single, 3, streams);
        MPI_Request requests[2];
        free_streams(3, streams);
        MPI_Barrier(single);
        MPIX_Stream_irecv(NULL, 0, MPI_INT, !world_rank, 0, several, 1, 2, &requests[0]);
        MPIX_Stream_isend(NULL, 0, MPI_INT, !world_rank, 0, several, 1, 2, &requests[1]);
        MPI_Comm_free(&single);
        MPI_Comm_free(&several);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    CHECK(memory_use("VmHWM") < settled + MB);
}
