/* Messages in the order of a CUDA stream. */
#include "trigger.h"

void expect_code(const char *file, int line, int code, const char *text) {
    char message[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(code, message, &length);
    if (text ? code == MPI_SUCCESS || !strstr(message, text) : code != MPI_SUCCESS)
        fail_at(file, line, "wanted %s, got: %s", text ? text : "success", message);
}

int create_cuda_stream(CUstream cuda, MPIX_Stream *stream) {
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "type", "cudaStream_t");
    MPIX_Info_set_hex(info, "value", &cuda, sizeof cuda);
    int code = MPIX_Stream_create(info, stream);
    MPI_Info_free(&info);
    return code;
}

struct driven drive(CUstream cuda, MPI_Comm parent) {
    struct driven on = {.cuda = cuda};
    return_errors();
    OK(create_cuda_stream(cuda, &on.stream));
    OK(MPIX_Stream_comm_create(parent, on.stream, &on.comm));
    MPI_Comm_set_errhandler(on.comm, MPI_ERRORS_RETURN);
    OK(MPIS_Queue_init(&on.queue, GPU_MEM_OPS, &cuda));
    return on;
}

void stop_driving(struct driven *on) {
    OK(MPI_Comm_free(&on->comm));
    OK(MPIX_Stream_free(&on->stream));
    OK(MPIS_Queue_free(&on->queue));
}

void match_sides(struct side in, struct side out, MPIS_Request requests[2]) {
    MPI_Comm world = MPI_COMM_WORLD;
    OK(MPIS_Recv_init(in.buffer, in.count, in.type, LEFT, 0, world, MPI_INFO_NULL, requests));
    OK(MPIS_Send_init(out.buffer, out.count, out.type, RIGHT, 0, world, MPI_INFO_NULL,
                      requests + 1));
    OK(MPIS_Matchall(2, requests, MPI_STATUSES_IGNORE));
}

void enqueue_matched(struct driven *on, MPIS_Request requests[2]) {
    OK(MPIS_Enqueue_startall(on->queue, 2, requests));
    OK(MPIS_Enqueue_waitall(on->queue));
}

void enqueue_sides(struct driven *on, struct side in, struct side out, MPI_Status *statuses) {
    MPI_Request requests[2];
    OK(MPIX_Irecv_enqueue(in.buffer, in.count, in.type, LEFT, 0, on->comm, requests));
    OK(MPIX_Isend_enqueue(out.buffer, out.count, out.type, RIGHT, 0, on->comm, requests + 1));
    OK(MPIX_Waitall_enqueue(2, requests, statuses));
}

enum form { MATCHED, NONBLOCKING, BLOCKING, FORMS };

/* Kernel, exchange, kernel round the ring. Each kernel checks what came, and writes what goes. */
struct loop {
    struct driven *on;
    enum form form;
    size_t words;
    enum memory_kind kind;
    unsigned long long *in, *out, *wrong;
    MPIS_Request requests[2];
    int steps;
};

static void launch_step(struct loop *loop) {
    unsigned long long step = loop->steps;
    struct step_parameters parameters = {step ? loop->in : NULL,
                                         loop->out,
                                         loop->words,
                                         (step - 1) << 32 | LEFT << 24,
                                         step << 32 | world_rank << 24,
                                         loop->wrong};
    gpu_launch(loop->on->cuda, "test_step", loop->words, &parameters);
}

static struct loop open_loop(struct driven *on, enum form form, int words, enum memory_kind kind) {
    struct loop loop = {on, form, words, kind, .wrong = gpu_pinned(8)};
    loop.in = alloc_of_kind(kind, 8 * words), loop.out = alloc_of_kind(kind, 8 * words);
    note("form %d, %d words, %s", form, words, memory_kind_names[kind]);
    if (form == MATCHED)
        match_sides(BYTES(loop.in, 8 * words), BYTES(loop.out, 8 * words), loop.requests);
    launch_step(&loop);
    return loop;
}

static void enqueue_step(struct loop *loop) {
    int bytes = 8 * loop->words;
    MPI_Comm comm = loop->on->comm;
    if (loop->form == MATCHED) enqueue_matched(loop->on, loop->requests);
    if (loop->form == NONBLOCKING)
        enqueue_sides(loop->on, BYTES(loop->in, bytes), BYTES(loop->out, bytes),
                      MPI_STATUSES_IGNORE);
    if (loop->form == BLOCKING) {
        if (world_rank == 0) OK(MPIX_Send_enqueue(loop->out, bytes, MPI_BYTE, RIGHT, 0, comm));
        OK(MPIX_Recv_enqueue(loop->in, bytes, MPI_BYTE, LEFT, 0, comm, MPI_STATUS_IGNORE));
        if (world_rank != 0) OK(MPIX_Send_enqueue(loop->out, bytes, MPI_BYTE, RIGHT, 0, comm));
    }
    loop->steps++;
    launch_step(loop);
}

static void close_loop(struct loop *loop) {
    if (loop->form == MATCHED) OK(MPIS_Request_freeall(2, loop->requests));
    CU(cuStreamSynchronize(loop->on->cuda));
    CHECK_EQ(*loop->wrong, 0);
    unsigned long long first;
    gpu_copy(&first, loop->in, sizeof first);
    CHECK_EQ(first, (loop->steps - 1ull) << 32 | LEFT << 24);
    free_of_kind(loop->kind, loop->in, 8 * loop->words);
    free_of_kind(loop->kind, loop->out, 8 * loop->words);
    CU(cuMemFreeHost(loop->wrong));
}

static void run_loop(struct driven *on, enum form form, int words, enum memory_kind kind, int n) {
    struct loop loop = open_loop(on, form, words, kind);
    EACH(step, n) enqueue_step(&loop);
    close_loop(&loop);
}

CASE(trigger_a_thousand_steps, RANKS(2)) {
    gpu_start(0);
    struct driven on = drive(gpu_stream(), MPI_COMM_WORLD);
    EACH(form, BLOCKING) {
        struct loop loop = open_loop(&on, form, 8, DEVICE);
        long long synchronisations = on_standin ? standin_count("synchronisations") : 0;
        EACH(step, 1000) enqueue_step(&loop);
        CHECK_COUNT("synchronisations", synchronisations);
        close_loop(&loop);
    }
    CHECK_COUNT("thread flint-queue", 0);
    CHECK_COUNT("cuLaunchHostFunc", 0);
    stop_driving(&on);
}

CASE(trigger_sizes_and_memory, RANKS(3), BOTH_ABIS, ALSO_WITH("FLINT_GPU_KERNELS=1", "FLINT_GPU_DIRECT=1")) {
    gpu_start(0);
    struct driven on = drive(gpu_stream(), MPI_COMM_WORLD);
    EACH(form, FORMS) {
        run_loop(&on, form, 1, DEVICE, 3);
        run_loop(&on, form, 9001, DEVICE, 3);
        run_loop(&on, form, 700, world_rank == 0 ? PINNED : world_rank == 1 ? MANAGED : POOLED, 3);
    }
    CHECK_COUNT("thread flint-queue", 0);
    stop_driving(&on);
}

CASE(trigger_several_streams, RANKS(1, 2), ALSO_WITH("FLINT_GPU_DIRECT=1")) {
    gpu_start(0);
    struct driven on[3];
    struct loop loops[3];
    EACH(i, 3) on[i] = drive(i ? gpu_stream() : NULL, MPI_COMM_WORLD);
    EACH(i, 3) loops[i] = open_loop(&on[i], i, 50 + i, DEVICE);
    EACH(step, 20) EACH(i, 3) enqueue_step(&loops[i]);
    /* The work goes on. */
    EACH(i, 3) stop_driving(&on[i]);
    EACH(i, 3) close_loop(&loops[i]);
}

/* Three bytes of every five, so many times. */
static MPI_Datatype comb(int teeth) {
    MPI_Datatype type;
    MPI_Type_vector(teeth, 3, 5, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    return type;
}

/* In the last form, the host waits or tests. */
CASE(trigger_short_and_truncated, RANKS(2), ALSO_WITH("FLINT_GPU_KERNELS=1", "FLINT_GPU_DIRECT=1")) {
    enum { TEETH = 40, ROOM = 3 * TEETH, SPAN = 5 * TEETH + 20 };
    gpu_start(0);
    struct driven on = drive(gpu_stream(), MPI_COMM_WORLD);
    unsigned char *in = device_guarded(SPAN), *out = device_guarded(SPAN), got[SPAN];
    const int sizes[] = {0, 31, ROOM, ROOM + 5};
    MPI_Datatype gaps = comb(TEETH);
    EACH(form, FORMS + 1) EACH(has_gaps, 2) EACH(size, COUNT_OF(sizes)) {
        int sent = sizes[size], seed = 100 * form + 10 * size + has_gaps, code = MPI_SUCCESS;
        note("form %d, gaps %d, %d bytes", form, has_gaps, sent);
        struct side room = has_gaps ? (struct side){in, 1, gaps} : BYTES(in, ROOM);
        MPI_Status statuses[2];
        MPIS_Request matched[2];
        MPI_Request request;
        enqueue_fill(on.cuda, in, SPAN, seed + 1000);
        enqueue_fill(on.cuda, out, SPAN, seed);
        if (form == MATCHED) {
            match_sides(room, BYTES(out, sent), matched);
            enqueue_matched(&on, matched);
            code = MPIS_Wait(matched, statuses);
            OK(MPIS_Request_freeall(2, matched));
        } else if (form == NONBLOCKING) {
            enqueue_sides(&on, room, BYTES(out, sent), statuses);
            code = MPIX_Stream_synchronize(on.stream);
        } else if (form == BLOCKING) {
            OK(MPIX_Isend_enqueue(out, sent, MPI_BYTE, RIGHT, 0, on.comm, &request));
            OK(MPI_Request_free(&request));
            OK(MPIX_Recv_enqueue(in, room.count, room.type, LEFT, 0, on.comm, statuses));
            code = MPIX_Stream_synchronize(on.stream);
        } else {
            OK(MPIX_Irecv_enqueue(in, room.count, room.type, LEFT, 0, on.comm, &request));
            OK(MPIX_Send_enqueue(out, sent, MPI_BYTE, RIGHT, 0, on.comm));
            int done = 0;
            if (has_gaps) code = MPI_Wait(&request, statuses);
            while (!has_gaps && !done) code = MPI_Test(&request, &done, statuses);
        }
        CHECK_CLASS(code, sent > ROOM ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
        if (sent <= ROOM) CHECK_STATUS(statuses, LEFT, 0, sent);
        gpu_copy(got, in, SPAN);
        EACH(at, SPAN) {
            int packed = !has_gaps ? at : at % 5 < 3 ? at / 5 * 3 + at % 5 : ROOM;
            bool came = packed < sent && packed < ROOM;
            CHECK_EQ(got[at], came ? pattern_byte(seed, packed) : pattern_byte(seed + 1000, at));
        }
    }
    MPI_Type_free(&gaps);
    device_release(in), device_release(out);
    stop_driving(&on);
}

static void copy_word(void *words) { ((long long *)words)[1] = ((long long *)words)[0]; }

CASE(trigger_mixes_with_the_host, RANKS(2), ALSO_WITH("FLINT_GPU_KERNELS=1", "FLINT_GPU_DIRECT=1")) {
    enum { SIZE = 300 };
    gpu_start(0);
    struct driven on = drive(gpu_stream(), MPI_COMM_WORLD);
    unsigned long long *words = gpu_pinned(32), *wrong = words + 2;
    char *in = device_guarded(SIZE), *out = device_payload(SIZE, 1), *other = device_guarded(SIZE);
    unsigned char *pageable = guarded(SIZE);

    /* A host function comes between two kernels. */
    struct word_parameters first = {words, 5}, second = {words + 1, 2};
    gpu_launch(on.cuda, "test_add", 1, &first);
    CU(cuStreamSynchronize(on.cuda));
    EACH(api, 2) {
        gpu_delay(on.cuda, 2000);
        gpu_launch(on.cuda, "test_add", 1, &first);
        OK(api ? MPIS_Enqueue_host(on.queue, copy_word, words)
               : MPIX_Host_enqueue(on.stream, copy_word, words));
        gpu_launch(on.cuda, "test_add", 1, &second);
        OK(api ? MPIS_Queue_wait(on.queue) : MPIX_Stream_synchronize(on.stream));
        CHECK_EQ(words[1], 12 + 5 * api);
    }

    /* A start holds nothing back: its peer starts only once the stream is idle. */
    MPIS_Request matched[2];
    match_sides(BYTES(in, SIZE), BYTES(out, SIZE), matched);
    if (world_rank == 1) MPI_Barrier(MPI_COMM_WORLD);
    OK(MPIS_Enqueue_startall(on.queue, 2, matched));
    OK(MPIS_Queue_wait(on.queue));
    if (world_rank == 0) MPI_Barrier(MPI_COMM_WORLD);
    OK(MPIS_Queue_fence(on.queue));
    CHECK_DEVICE_PAYLOAD(in, SIZE, 1);

    /* The requests move to the CPU's queue, and back. */
    struct driven cpu;
    OK(MPIS_Queue_init(&cpu.queue, THREAD, NULL));
    EACH(turn, 2) {
        device_fill(out, SIZE, 2 + turn);
        enqueue_matched(turn ? &on : &cpu, matched);
        OK(MPIS_Waitall(2, matched, MPI_STATUSES_IGNORE));
        CHECK_DEVICE_PAYLOAD(in, SIZE, 2 + turn);
    }
    OK(MPIS_Request_freeall(2, matched));
    OK(MPIS_Queue_free(&cpu.queue));

    /* Ordinary calls go on while a stream waits, unless they share its hardware queue. The
     * message that it waits for comes from pageable memory. */
    EACH(at, SIZE) pageable[at] = pattern_byte(9, at);
    if (world_rank == 0) {
        OK(MPIX_Recv_enqueue(in, SIZE, MPI_BYTE, 1, 0, on.comm, MPI_STATUS_IGNORE));
        enqueue_check(on.cuda, in, SIZE, 9, wrong);
    }
    EACH(turn, 2) {
        if (turn == one_queue())
            OK(MPI_Sendrecv(out, SIZE, MPI_BYTE, RIGHT, 0, other, SIZE, MPI_BYTE, LEFT, 0,
                            MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        else if (world_rank == 1)
            OK(MPIX_Send_enqueue(pageable, SIZE, MPI_BYTE, 0, 0, on.comm));
    }
    OK(MPIX_Stream_synchronize(on.stream));
    CHECK_EQ(*wrong, 0);
    CHECK_DEVICE_PAYLOAD(other, SIZE, 3);
    CHECK_COUNT("thread flint-queue", 0);
    stop_driving(&on);
}

CASE(trigger_leaks_nothing, RANKS(1), STANDIN_ONLY("it counts allocations")) {
    enum { SIZE = 300 << 10 };
    gpu_start(0);
    CUstream cuda = gpu_stream();
    char *in = gpu_alloc(SIZE), *out = gpu_alloc(SIZE);
    long long pinned = standin_count("live pinned");
    EACH(round, 20) {
        struct driven on = drive(cuda, MPI_COMM_WORLD);
        MPIS_Request matched[2];
        match_sides(BYTES(in, SIZE), BYTES(out, SIZE), matched);
        EACH(step, 3) {
            enqueue_matched(&on, matched);
            enqueue_sides(&on, BYTES(in, SIZE), BYTES(out, SIZE), MPI_STATUSES_IGNORE);
        }
        OK(MPIS_Request_freeall(2, matched));
        stop_driving(&on);
        CU(cuStreamSynchronize(cuda));
        sleep_ms(5);
    }
    /* A round takes an allocation, and its queues' threads may end some rounds late. */
    CHECK(standin_count("live pinned") - pinned <= 8);
    CHECK(standin_count("live events") <= 24);
}
