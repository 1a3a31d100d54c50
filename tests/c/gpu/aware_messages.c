/* Point-to-point calls on device buffers. */
#include "aware.h"

#include <stream-triggering.h>

static const int sizes[] = {TINY, EAGER, PIECE, LARGE};
#define EACH_OF_SIZES(bytes)                                                                       \
    for (int i_ = 0, bytes; i_ < COUNT_OF(sizes) && (note("%d bytes", bytes = sizes[i_]), 1); i_++)

CASE(aware_kinds_of_memory, RANKS(2), BOTH_ABIS, ALSO_WITH("FLINT_GPU_IPC=1")) {
    gpu_start(world_rank);
    for (enum memory_kind kind = PAGEABLE; kind < MEMORY_KINDS; kind++) {
        char *own = alloc_of_kind(kind, LARGE + 3), *other = device_guarded(LARGE);
        EACH_OF_SIZES(bytes) {
            note("%d bytes of %s memory", bytes, memory_kind_names[kind]);
            if (world_rank == 0) {
                device_fill(own + 3, bytes, bytes);
                MPI_Send(own + 3, bytes, MPI_BYTE, 1, 0, WORLD);
                MPI_Recv(own, bytes, MPI_BYTE, 1, 0, WORLD, MPI_STATUS_IGNORE);
                CHECK_DEVICE_PAYLOAD(own, bytes, bytes);
            } else {
                MPI_Status status;
                MPI_Recv(other, LARGE, MPI_BYTE, MPI_ANY_SOURCE, 0, WORLD, &status);
                CHECK_STATUS(&status, 0, 0, bytes);
                CHECK_DEVICE_PAYLOAD(other, bytes, bytes);
                CHECK_DEVICE_BLANK(other + bytes, LARGE - bytes < 999 ? LARGE - bytes : 999);
                MPI_Ssend(other, bytes, MPI_BYTE, 0, 0, WORLD);
            }
        }
        free_of_kind(kind, own, LARGE + 3);
        device_release(other);
    }
}

CASE(aware_peer_without_a_driver, RANKS(2), ALSO_WITH("FLINT_GPU_IPC=1")) {
    if (world_rank == 0) gpu_start(0);
    EACH_OF_SIZES(bytes) {
        char *buffer = world_rank == 0 ? device_payload(bytes, 1) : payload(bytes, 2);
        int peer = 1 - world_rank;
        MPI_Sendrecv_replace(buffer, bytes, MPI_BYTE, peer, 0, peer, 0, WORLD, MPI_STATUS_IGNORE);
        if (world_rank == 0) {
            CHECK_DEVICE_PAYLOAD(buffer, bytes, 2);
            MPI_Send(buffer, bytes, MPI_BYTE, 1, 0, WORLD);
            device_release(buffer);
        } else {
            CHECK_PAYLOAD(buffer, bytes, 1);
            MPI_Recv(buffer, bytes, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
            CHECK_PAYLOAD(buffer, bytes, 2);
            release(buffer);
        }
    }
    char line[4096];
    FILE *maps = fopen("/proc/self/maps", "r");
    bool has_driver = false;
    while (fgets(line, sizeof line, maps)) has_driver |= strstr(line, "libcuda") != NULL;
    fclose(maps);
    CHECK_EQ(has_driver, world_rank == 0);
}

CASE(aware_derived_types, RANKS(2),
     ALSO_WITH("FLINT_GPU_IPC=1", "FLINT_GPU_KERNELS=1 FLINT_GPU_IPC=1")) {
    gpu_start(0);
    for (int which = 0; which < SHAPES; which++) {
        struct shape shape = make_shape(which);
        int size, peer = 1 - world_rank;
        MPI_Type_size(shape.type, &size);
        size *= shape.count;
        char *host = payload(SPAN, world_rank), *device = twin_on_device(host, SPAN);
        char *packed = guarded(size), *packed_device = device_guarded(size);
        char *typed[] = {host + shape.base, device + shape.base}, *flat[] = {packed, packed_device};
        note("packing shape %d", which);
        for (int on = 0; on < 2; on++)
            MPI_Sendrecv(typed[on], shape.count, shape.type, peer, 0, flat[on], size, MPI_PACKED,
                         peer, 0, WORLD, MPI_STATUS_IGNORE);
        check_twins(packed_device, packed, size);
        note("unpacking two thirds of shape %d", which);
        for (int on = 0; on < 2; on++)
            MPI_Sendrecv(flat[on], size / 3 * 2 - 1, MPI_PACKED, world_rank, 0, typed[on],
                         shape.count, shape.type, world_rank, 0, WORLD, MPI_STATUS_IGNORE);
        check_twins(device, host, SPAN);
        note("unpacking shape %d from MPI_BOTTOM", which);
        for (int on = 0; on < 2; on++) {
            MPI_Datatype absolute;
            MPI_Type_create_hindexed_block(1, shape.count, &(MPI_Aint){(MPI_Aint)typed[on]},
                                           shape.type, &absolute);
            MPI_Type_commit(&absolute);
            MPI_Sendrecv(flat[on], size, MPI_PACKED, peer, 0, MPI_BOTTOM, 1, absolute, peer, 0,
                         WORLD, MPI_STATUS_IGNORE);
            MPI_Type_free(&absolute);
        }
        check_twins(device, host, SPAN);
        MPI_Type_free(&shape.type);
        release(host), release(packed), device_release(device), device_release(packed_device);
    }
}

CASE(aware_messages_keep_their_order, RANKS(2), ALSO_WITH("FLINT_GPU_IPC=1")) {
    enum { MESSAGES = 16 };
    gpu_start(0);
    char *buffers[MESSAGES];
    MPI_Request requests[MESSAGES];
    for (int i = 0; i < MESSAGES; i++) {
        int bytes = sizes[i / 2 % 4];
        if (world_rank == 0) buffers[i] = i % 2 ? payload(bytes, i) : device_payload(bytes, i);
        else buffers[i] = i % 3 ? device_guarded(bytes) : guarded(bytes);
    }
    for (int i = 0; i < MESSAGES; i++) {
        int bytes = sizes[i / 2 % 4];
        if (world_rank == 0) MPI_Isend(buffers[i], bytes, MPI_BYTE, 1, 0, WORLD, &requests[i]);
        else MPI_Irecv(buffers[i], bytes, MPI_BYTE, 0, 0, WORLD, &requests[i]);
    }
    MPI_Waitall(MESSAGES, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < MESSAGES; i++) CHECK_DEVICE_PAYLOAD(buffers[i], sizes[i / 2 % 4], i);
}

CASE(aware_persistent_buffered_and_probed, RANKS(2), ALSO_WITH("FLINT_GPU_IPC=1")) {
    gpu_start(0);
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    int peer = 1 - world_rank;
    EACH_OF_SIZES(bytes) {
        char *out = device_guarded(bytes), *in = device_guarded(bytes);
        MPI_Request receive, sends[2];
        MPI_Recv_init(in, bytes, MPI_BYTE, peer, 0, WORLD, &receive);
        MPI_Send_init(out, bytes, MPI_BYTE, peer, 0, WORLD, &sends[0]);
        MPI_Bsend_init(out, bytes, MPI_BYTE, peer, 0, WORLD, &sends[1]);
        for (int round = 0; round < 4; round++) {
            device_fill(out, bytes, 2 * round + world_rank);
            MPI_Request both[] = {receive, sends[round % 2]};
            MPI_Startall(2, both);
            MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
            CHECK_DEVICE_PAYLOAD(in, bytes, 2 * round + peer);
        }
        MPI_Request_free(&receive), MPI_Request_free(&sends[0]), MPI_Request_free(&sends[1]);

        MPI_Message message;
        device_fill(out, bytes, 20);
        MPI_Bsend(out, bytes, MPI_BYTE, peer, 1, WORLD);
        device_fill(out, bytes, 21);
        MPI_Isend(out, bytes, MPI_BYTE, peer, 1, WORLD, &sends[0]);
        for (int seed = 20; seed < 22; seed++) {
            MPI_Mprobe(peer, 1, WORLD, &message, MPI_STATUS_IGNORE);
            MPI_Mrecv(in, bytes, MPI_BYTE, &message, MPI_STATUS_IGNORE);
            CHECK_DEVICE_PAYLOAD(in, bytes, seed);
        }
        MPI_Wait(&sends[0], MPI_STATUS_IGNORE);
        device_release(out), device_release(in);
    }
}

CASE(aware_truncated_cancelled_and_freed, RANKS(2), ALSO_WITH("FLINT_GPU_IPC=1")) {
    gpu_start(0);
    return_errors();
    EACH_OF_SIZES(bytes) {
        char *buffer = world_rank == 0 ? device_payload(bytes, 1) : device_guarded(bytes);
        MPI_Request request;
        MPI_Status status;
        int cancelled;
        if (world_rank == 0) {
            MPI_Send(buffer, bytes, MPI_BYTE, 1, 0, WORLD);
            MPI_Issend(buffer, bytes, MPI_BYTE, 1, 9, WORLD, &request);
        } else {
            CHECK_CLASS(MPI_Recv(buffer, bytes / 2, MPI_BYTE, 0, 0, WORLD, &status),
                        MPI_ERR_TRUNCATE);
            CHECK_DEVICE_BLANK(buffer + bytes / 2, bytes - bytes / 2);
            MPI_Irecv(buffer, bytes, MPI_BYTE, 0, 8, WORLD, &request);
        }
        MPI_Cancel(&request);
        CHECK_CLASS(MPI_Wait(&request, &status), MPI_SUCCESS);
        MPI_Test_cancelled(&status, &cancelled);
        CHECK(cancelled);

        if (world_rank == 0) MPI_Isend(buffer, bytes, MPI_BYTE, 1, 1, WORLD, &request);
        else MPI_Irecv(buffer, bytes, MPI_BYTE, 0, 1, WORLD, &request);
        if (world_rank == 0) {
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            MPI_Send(NULL, 0, MPI_BYTE, 1, 2, WORLD);
            MPI_Isend(buffer, bytes, MPI_BYTE, 1, 3, WORLD, &request);
            MPI_Request_free(&request);
        } else {
            MPI_Request_free(&request);
            MPI_Recv(NULL, 0, MPI_BYTE, 0, 2, WORLD, &status);
            CHECK_DEVICE_PAYLOAD(buffer, bytes, 1);
            device_fill(buffer, bytes, 2);
            MPI_Recv(buffer, bytes, MPI_BYTE, 0, 3, WORLD, &status);
            CHECK_DEVICE_PAYLOAD(buffer, bytes, 1);
        }
        MPI_Barrier(WORLD);
        device_release(buffer);
    }
}

CASE(aware_send_leaves_while_its_rank_computes, RANKS(2), ALSO_WITH("FLINT_GPU_IPC=1")) {
    gpu_start(0);
    EACH_OF_SIZES(bytes) {
        /* Only a receiver that maps the buffer can take many pieces without the sender. */
        if (bytes == LARGE && !(getenv("FLINT_GPU_IPC") && world_is_one_host())) continue;
        char *buffer = world_rank == 0 ? device_payload(bytes, 1) : device_guarded(bytes);
        if (world_rank == 0) {
            MPI_Request request;
            MPI_Send_init(buffer, bytes, MPI_BYTE, 1, 0, WORLD, &request);
            MPI_Start(&request);
            await("received-%d", bytes);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            MPI_Request_free(&request);
        } else {
            MPI_Recv(buffer, bytes, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
            CHECK_DEVICE_PAYLOAD(buffer, bytes, 1);
            announce("received-%d", bytes);
        }
        device_release(buffer);
    }
}

CASE(aware_mappings_survive_reallocation, RANKS(2), ALSO_WITH("FLINT_GPU_IPC=1")) {
    enum { ROUNDS = 4, MANY = 300, MOST_MAPPINGS = 256 };
    gpu_start(0);
    char *in = device_guarded(PIECE);
    for (int round = 0; round < ROUNDS; round++) {
        char *out = device_guarded(PIECE);
        for (int seed = 2 * round; seed < 2 * round + 2; seed++) {
            device_fill(out, PIECE, seed);
            MPI_Sendrecv(out, PIECE, MPI_BYTE, 1 - world_rank, 0, in, PIECE, MPI_BYTE,
                         1 - world_rank, 0, WORLD, MPI_STATUS_IGNORE);
            CHECK_DEVICE_PAYLOAD(in, PIECE, seed);
        }
        device_release(out);
    }
    if (!getenv("FLINT_GPU_IPC") || !world_is_one_host()) {
        CHECK_COUNT("cuIpcGetMemHandle", 0);
        CHECK_COUNT("freed while imported", 0);
        return;
    }
    CHECK_COUNT("cuIpcOpenMemHandle", ROUNDS);
    CHECK_COUNT("live imported", 1);
    for (int i = 0; i < MANY; i++) {
        if (world_rank == 0) MPI_Send(gpu_alloc(PIECE), PIECE, MPI_BYTE, 1, 0, WORLD);
        else MPI_Recv(in, PIECE, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
    CHECK_COUNT("live imported", world_rank == 0 ? 1 : MOST_MAPPINGS);
}

CASE(aware_partitions, RANKS(2), ALSO_WITH("FLINT_GPU_IPC=1")) {
    enum { PARTS = 6 };
    static const int order[PARTS] = {3, 2, 5, 0, 1, 4}, lengths[] = {8, 5000, 600000};
    gpu_start(0);
    for (int i = 0; i < COUNT_OF(lengths); i++) {
        int each = lengths[i], arrived;
        char *buffer = device_guarded(PARTS * each);
        MPI_Request request;
        if (world_rank == 0)
            MPI_Psend_init(buffer, PARTS, each, MPI_BYTE, 1, 0, WORLD, MPI_INFO_NULL, &request);
        else MPI_Precv_init(buffer, PARTS, each, MPI_BYTE, 0, 0, WORLD, MPI_INFO_NULL, &request);
        for (int round = 0; round < 2; round++) {
            MPI_Start(&request);
            for (int turn = 0; turn < PARTS; turn++) {
                int part = order[turn], seed = round * PARTS + part;
                note("partition %d of %d bytes", part, each);
                if (world_rank == 0) {
                    device_fill(buffer + part * each, each, seed);
                    MPI_Pready(part, request);
                } else {
                    do MPI_Parrived(request, part, &arrived);
                    while (!arrived);
                    CHECK_DEVICE_PAYLOAD(buffer + part * each, each, seed);
                }
                if (round == 0) MPI_Barrier(WORLD);
            }
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        }
        MPI_Request_free(&request);
        device_release(buffer);
    }
}

CASE(aware_channels_on_a_thread_queue, RANKS(2), ALSO_WITH("FLINT_GPU_IPC=1")) {
    gpu_start(0);
    MPIS_Queue queue;
    MPIS_Queue_init(&queue, THREAD, NULL);
    int peer = 1 - world_rank;
    EACH_OF_SIZES(bytes) {
        char *out = device_guarded(bytes), *in = device_guarded(bytes);
        MPIS_Request both[2];
        MPIS_Send_init(out, bytes, MPI_BYTE, peer, 0, WORLD, MPI_INFO_NULL, &both[0]);
        MPIS_Recv_init(in, bytes, MPI_BYTE, peer, 0, WORLD, MPI_INFO_NULL, &both[1]);
        MPIS_Matchall(2, both, MPI_STATUSES_IGNORE);
        for (int round = 0; round < 3; round++) {
            device_fill(out, bytes, 2 * round + world_rank);
            MPIS_Enqueue_startall(queue, 2, both);
            MPIS_Enqueue_waitall(queue);
            CHECK_EQ(MPIS_Queue_wait(queue), MPIS_SUCCESS);
            CHECK_DEVICE_PAYLOAD(in, bytes, 2 * round + peer);
        }
        MPIS_Request_freeall(2, both);
        device_release(out), device_release(in);
    }
    MPIS_Queue_free(&queue);
}

static void check_failure(int code, const char *cause) {
    char text[MPI_MAX_ERROR_STRING];
    MPI_Error_string(code, text, &(int){0});
    if (class_of(code) != MPI_ERR_OTHER || !strstr(text, cause)) FAIL("the error is: %s", text);
}

CASE(aware_errors_are_reported, RANKS(2), STANDIN_ONLY("it breaks the context"),
     ALSO_WITH("FLINT_GPU_IPC=1")) {
    return_errors();
    char *host = guarded(LARGE);
    if (world_rank == 1) {
        MPI_Send(host, EAGER, MPI_BYTE, 0, 0, WORLD);
        for (int send = 0; send < 3; send++)
            check_failure(MPI_Recv(host, LARGE, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE),
                          "rank 0 could not read the message from its GPU");
        MPI_Recv(host, TINY, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
        CHECK_PAYLOAD(host, TINY, 1);
        return;
    }
    setenv("STANDIN_QUIET", "1", 1);
    gpu_start(0);
    char *device = device_guarded(LARGE);
    MPI_Request receive, sends[2];
    MPI_Recv_init(device, EAGER, MPI_BYTE, 1, 0, WORLD, &receive);
    MPI_Send_init(device, TINY, MPI_BYTE, 1, 0, WORLD, &sends[0]);
    MPI_Send_init(alloc_of_kind(POOLED, LARGE), LARGE, MPI_BYTE, 1, 0, WORLD, &sends[1]);
    standin_fail(gpu_stream());
    CHECK(cuCtxSynchronize() != CUDA_SUCCESS);
    MPI_Request all[] = {receive, sends[0], sends[1]};
    for (int i = 0; i < COUNT_OF(all); i++) {
        MPI_Start(&all[i]);
        check_failure(MPI_Wait(&all[i], MPI_STATUS_IGNORE), "failed with CUDA_ERROR");
        MPI_Request_free(&all[i]);
    }
    check_failure(MPI_Send(device, TINY, MPI_BYTE, 1, 0, WORLD), "failed with CUDA_ERROR");
    check_failure(MPI_Allreduce(MPI_IN_PLACE, device, 1, MPI_INT, MPI_SUM, MPI_COMM_SELF),
                  "failed with CUDA_ERROR");
    fill(host, TINY, 1);
    MPI_Send(host, TINY, MPI_BYTE, 1, 0, WORLD);
}
