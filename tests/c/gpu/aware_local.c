/* Packing, reducing and allocating on a device, and how Flint treats the application's contexts. */
#include "aware.h"

#include <stream-triggering.h>

/* The standard ABI lacks it. */
#ifndef MPIX_BFLOAT16
#define MPIX_BFLOAT16 MPI_REAL2
#endif

CASE(aware_pack_and_unpack, RANKS(1), ALSO_WITH("FLINT_GPU_KERNELS=1")) {
    gpu_start(0);
    for (int turn = 0; turn < 2 * SHAPES; turn++) {
        struct shape shape = make_shape(turn / 2);
        bool is_external = turn % 2;
        int size;
        MPI_Pack_size(shape.count, shape.type, WORLD, &size);
        char *typed[] = {payload(SPAN, 1), device_payload(SPAN, 1), payload(SPAN, 1)};
        char *packed[] = {guarded(size), device_guarded(size), guarded(size)};
        /* The first pair gives what is expected of the others. */
        static const int sides[][2] = {{0, 0}, {1, 1}, {1, 2}, {2, 1}};
        for (int unpacks = 0; unpacks < 2; unpacks++)
            for (int i = 0; i < COUNT_OF(sides); i++) {
                note("turn %d, unpacking %d, sides %d", turn, unpacks, i);
                char *items = typed[sides[i][0]], *base = items + shape.base;
                char *flat = packed[sides[i][1]];
                device_fill(flat, size, 2), device_fill(items, SPAN, 1);
                MPI_Aint at = 0;
                if (is_external && unpacks)
                    MPI_Unpack_external("external32", flat, size, &at, base, shape.count, shape.type);
                else if (is_external)
                    MPI_Pack_external("external32", base, shape.count, shape.type, flat, size, &at);
                else if (unpacks)
                    MPI_Unpack(flat, size, &(int){0}, base, shape.count, shape.type, WORLD);
                else MPI_Pack(base, shape.count, shape.type, flat, size, &(int){0}, WORLD);
                if (unpacks) check_twins(items, typed[0], SPAN);
                else check_twins(flat, packed[0], size);
            }
        release(typed[0]), device_release(typed[1]), release(typed[2]);
        release(packed[0]), device_release(packed[1]), release(packed[2]);
        MPI_Type_free(&shape.type);
    }
}

CASE(aware_reductions_have_the_cpu_s_bits, RANKS(1), ALSO_WITH("FLINT_GPU_KERNELS=1")) {
    enum { COUNT = 1501, BYTES = 16 * (COUNT + 1) };
    const struct {
        MPI_Datatype type;
        int width; /* of one number; 0 if there is no kernel */
    } types[] = {
        {MPI_INT8_T, 1},          {MPI_UINT8_T, 1},          {MPI_INT16_T, 2},    {MPI_UINT16_T, 2},
        {MPI_INT32_T, 4},         {MPI_UINT32_T, 4},         {MPI_INT64_T, 8},    {MPI_UINT64_T, 8},
        {MPI_REAL2, 2},           {MPIX_BFLOAT16, 2},        {MPI_FLOAT, 4},      {MPI_DOUBLE, 8},
        {MPI_C_FLOAT_COMPLEX, 4}, {MPI_C_DOUBLE_COMPLEX, 8}, {MPI_C_BOOL, 1},     {MPI_BYTE, 1},
        {MPI_DOUBLE_INT, 0},      {MPI_2INT, 0}};
    const MPI_Op ops[] = {MPI_MAX, MPI_MIN,  MPI_SUM, MPI_PROD, MPI_LAND,  MPI_LOR,
                          MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MAXLOC};
    gpu_start(0);
    return_errors();
    char *device_left = device_guarded(BYTES), *device_right = device_guarded(BYTES);
    int with_kernels = 0;
    for (int t = 0; t < COUNT_OF(types); t++)
        for (int turn = 0; turn < 2 * COUNT_OF(ops); turn++) {
            int width = types[t].width ? types[t].width : 8, skip = turn % 2 * width;
            note("type %d, operation %d, %d bytes in", t, turn / 2, skip);
            unsigned char *left = operands(BYTES, width, 1), *right = operands(BYTES, width, 2);
            gpu_copy(device_left, left, BYTES), gpu_copy(device_right, right, BYTES);
            int want = MPI_Reduce_local(left, right + skip, COUNT, types[t].type, ops[turn / 2]);
            CHECK_CLASS(MPI_Reduce_local(device_left, device_right + skip, COUNT, types[t].type,
                                         ops[turn / 2]),
                        class_of(want));
            check_twins(device_right, right, BYTES);
            with_kernels += want == MPI_SUCCESS && types[t].width;
            release(left), release(right);
        }
    if (getenv("FLINT_GPU_KERNELS") && on_standin) CHECK(standin_count("cuLaunchKernel") >= with_kernels);
    else CHECK_COUNT("cuLaunchKernel", 0);
    CHECK_EQ(with_kernels, 2 * (8 * 10 + 4 * 4 + 3 + 3 + 2 * 2));
}

static void send_to_self(void *from, void *to, int bytes) {
    MPI_Sendrecv(from, bytes, MPI_BYTE, 0, 0, to, bytes, MPI_BYTE, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
}

CASE(aware_borrows_contexts, RANKS(1), STANDIN_ONLY("it needs two devices")) {
    char *host = payload(PIECE, 1), *back = guarded(PIECE);
    send_to_self(host, back, TINY);
    gpu_load();
    send_to_self(host, back, EAGER);
    CU_GIVES(cuDeviceGetCount(&(int){0}), CUDA_ERROR_NOT_INITIALIZED);

    CUcontext current, second = gpu_start(1);
    char *pooled = alloc_of_kind(POOLED, PIECE), *plain = device_guarded(PIECE);
    CU(cuCtxSetCurrent(NULL));
    send_to_self(host, pooled, PIECE), send_to_self(pooled, plain, PIECE);
    send_to_self(plain, back, PIECE);
    CHECK_PAYLOAD(back, PIECE, 1);
    CU(cuCtxGetCurrent(&current));
    CHECK(current == NULL);
    int is_active;
    CU(cuDevicePrimaryCtxGetState(0, &(unsigned){0}, &is_active));
    CHECK_EQ(is_active, 0);

    CUcontext first = gpu_start(0);
    char *other = device_guarded(PIECE);
    send_to_self(plain, other, PIECE);
    CU(cuCtxGetCurrent(&current));
    CHECK(current == first && first != second);
    CHECK_DEVICE_PAYLOAD(other, PIECE, 1);

    note("after a reset, which destroys Flint's streams and pools");
    CU(cuDevicePrimaryCtxReset(0));
    gpu_start(0);
    other = device_guarded(PIECE);
    send_to_self(host, other, PIECE);
    CHECK_DEVICE_PAYLOAD(other, PIECE, 1);
}

CASE(aware_reuses_its_memory, RANKS(1)) {
    gpu_start(0);
    char *host = payload(EAGER, 1), *device = device_guarded(EAGER);
    long long allocations = 0;
    for (int round = 0; round < 100; round++) {
        send_to_self(host, device, EAGER), send_to_self(device, host, EAGER);
        if (round == 1 && on_standin) allocations = standin_count("cuMemHostAlloc");
    }
    CHECK_COUNT("cuMemHostAlloc", allocations);
    CHECK_COUNT("cuMemFreeHost", 0);
    CHECK_COUNT("live events", 1);
}

static long long queries(void) { return standin_count("cuStreamQuery"); }

/* `cudaMemcpy` to virtual memory may always return early, so each start and each partition first
 * asks whether the null stream is idle. Other memory needs that only once. */
CASE(aware_follows_synchronous_copies, RANKS(1), STANDIN_ONLY("it counts calls")) {
    gpu_start(0);
    char *host = guarded(2 * EAGER);
    for (int is_virtual = 0; is_virtual < 2; is_virtual++) {
        char *device = alloc_of_kind(is_virtual ? VIRTUAL : DEVICE, 2 * EAGER);
        MPI_Request whole, parts[2];
        MPI_Send_init(device, EAGER, MPI_BYTE, 0, 0, WORLD, &whole);
        MPI_Psend_init(device, 2, EAGER, MPI_BYTE, 0, 1, WORLD, MPI_INFO_NULL, parts);
        MPI_Precv_init(host, 2, EAGER, MPI_BYTE, 0, 1, WORLD, MPI_INFO_NULL, parts + 1);
        for (int round = 0; round < 3; round++) {
            note("virtual %d, round %d", is_virtual, round);
            long long before = queries();
            MPI_Start(&whole);
            MPI_Recv(host, EAGER, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
            MPI_Wait(&whole, MPI_STATUS_IGNORE);
            CHECK_EQ(queries() > before, is_virtual || round == 0);
            MPI_Startall(2, parts);
            for (int part = 0; part < 2; part++) {
                before = queries();
                MPI_Pready(part, parts[0]);
                for (int arrived = 0; !arrived;) MPI_Parrived(parts[1], part, &arrived);
                if (is_virtual || round > 0) CHECK_EQ(queries() > before, is_virtual);
            }
            MPI_Waitall(2, parts, MPI_STATUSES_IGNORE);
        }
        MPI_Request_free(&whole), MPI_Request_free(parts), MPI_Request_free(parts + 1);
    }
    release(host);
}

static void check_kinds(MPI_Info info, const char *key, const char *want) {
    char value[100];
    int found;
    MPI_Info_get_string(info, key, &(int){sizeof value}, value, &found);
    CHECK(found);
    if (strcmp(value, want)) FAIL("%s is %s", key, value);
    MPI_Info_free(&info);
}

static MPI_Info kinds(const char *key, const char *value) {
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, key, value);
    return info;
}

static const char KINDS[] = "mpi_memory_alloc_kinds", ASSERTED[] = "mpi_assert_memory_alloc_kinds";

static void check_support(bool has_gpu) {
    int cuda, hip;
    CHECK_EQ(MPIX_Query_cuda_support(), has_gpu);
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &cuda);
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_HIP, &hip);
    CHECK(cuda == has_gpu && !hip && !MPIX_Query_hip_support());

    MPI_Session session;
    MPI_Info used;
    MPI_Session_init(kinds(KINDS, "rocm,cuda:device,cuda:odd"), MPI_ERRORS_ARE_FATAL, &session);
    MPI_Session_get_info(session, &used);
    check_kinds(used, KINDS, has_gpu ? "mpi,system,cuda:device" : "mpi,system");
    MPI_Session_finalize(&session);
    MPI_Comm_set_info(WORLD, kinds(ASSERTED, "system"));
    MPI_Comm_set_info(WORLD, kinds(ASSERTED, "cuda:managed"));
    MPI_Comm_get_info(WORLD, &used);
    check_kinds(used, ASSERTED, has_gpu ? "cuda:managed" : "system");
}

CASE(aware_without_a_device, RANKS(1), STANDIN_ONLY("it hides the devices")) {
    setenv("STANDIN_DEVICES", "0", 1);
    check_support(false);
}

CASE(aware_kinds_and_allocation, RANKS(1), BOTH_ABIS, OWN_INIT) {
    setenv("FLINT_MEMORY_ALLOC_KINDS", "cuda", 1);
    start_mpi(MPI_THREAD_SINGLE);
    MPI_Info used;
    MPI_Comm_get_info(WORLD, &used);
    check_kinds(used, KINDS, "mpi,system,cuda");
    check_support(true);
    gpu_start(0);
    const char *wanted[] = {"rocm:device,cuda:device,system", "cuda:managed", "cuda:host"};
    const char *counts[] = {"live device", "live managed", "live pinned"};
    for (int i = 0; i < COUNT_OF(wanted); i++) {
        long long before = on_standin ? standin_count(counts[i]) : 0;
        void *memory;
        CHECK_EQ(MPIS_Alloc_mem(PIECE, kinds(KINDS, wanted[i]), &memory), MPIS_SUCCESS);
        CHECK_COUNT(counts[i], before + 1);
        device_fill(memory, PIECE, i);
        CHECK_DEVICE_PAYLOAD(memory, PIECE, i);
        CHECK_EQ(MPIS_Free_mem(memory), MPIS_SUCCESS);
        CHECK_COUNT(counts[i], before);
    }
    MPI_Finalize();
}

/* The launcher asks for rocm and cuda:device, and WANTED_KINDS says what is granted. */
CASE(aware_kinds_from_the_launcher, DRIVEN) {
    MPI_Info used;
    MPI_Comm_get_info(WORLD, &used);
    check_kinds(used, KINDS, getenv("WANTED_KINDS"));
    MPI_Session session;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Session_get_info(session, &used);
    check_kinds(used, KINDS, getenv("WANTED_KINDS"));
    MPI_Session_finalize(&session);
    MPI_Info_create_env(0, NULL, &used);
    check_kinds(used, KINDS, "rocm,cuda:device");
}
