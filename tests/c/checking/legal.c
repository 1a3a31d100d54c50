/* Legal programs that look like the wrong ones. */
#include "checking.h"

// ranks: 2
CASE(untyped_shorter_and_relaid_messages, DRIVEN) {
    MPI_Datatype strided = every_other_int(4), mixed = int_and(MPI_DOUBLE);
    struct {
        MPI_Datatype sent, received;
        int sends, room;
    } pairs[] = {
        {MPI_DOUBLE, MPI_BYTE, 2, 16}, {MPI_BYTE, MPI_INT, 8, 2},    {MPI_PACKED, mixed, 12, 1},
        {mixed, MPI_PACKED, 1, 12},    {strided, MPI_INT, 1, 100},   {MPI_INT, mixed, 1, 1},
        {MPI_2INT, strided, 2, 1},     {MPI_INT32_T, MPI_INT, 1, 1}, {MPI_FLOAT, MPI_INT, 0, 1},
    };
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        ON(0) MPI_Send(out, pairs[i].sends, pairs[i].sent, 1, 0, WORLD);
        ON(1) MPI_Recv(in, pairs[i].room, pairs[i].received, 0, 0, WORLD, IGNORE);
    }
    MPI_Type_free(&strided);
    MPI_Type_free(&mixed);
}

// ranks: 2
CASE(one_tag_with_many_types_is_awaited_backwards, DRIVEN) {
    enum { COUNT = 300 };
    MPI_Datatype types[] = {MPI_INT, MPI_FLOAT, MPI_UNSIGNED};
    MPI_Request requests[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int source = i % 4 ? 0 : MPI_ANY_SOURCE, tag = i % 5 ? 0 : MPI_ANY_TAG;
        ON(0) MPI_Isend(out, 1, types[i % 3], 1, 0, WORLD, &requests[i]);
        ON(1) MPI_Irecv(&in[i], 1, types[i % 3], source, tag, WORLD, &requests[i]);
    }
    for (int i = COUNT; i-- > 0;) MPI_Wait(&requests[i], IGNORE);
}

// ranks: 2
CASE(cancelled_freed_and_failed_calls_shift_no_types, DRIVEN) {
    MPI_Request request;
    return_errors();
    ON(0) {
        MPI_Isend(out, 1, MPI_FLOAT, 1, 0, WORLD, &request);
        MPI_Cancel(&request);
        MPI_Wait(&request, IGNORE);
    }
    ON(1) {
        MPI_Irecv(in, 1, MPI_INT, 0, 1, WORLD, &request);
        MPI_Cancel(&request);
        MPI_Wait(&request, IGNORE);
        CHECK_CLASS(MPI_Send(NULL, 1, MPI_FLOAT, 0, 0, WORLD), MPI_ERR_BUFFER);
    }
    MPI_Barrier(WORLD);
    MPI_Sendrecv(out, 1, MPI_INT, OTHER, 0, in, 1, MPI_INT, OTHER, 0, WORLD, IGNORE);

    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Irecv(&in[1], 1, MPI_FLOAT, OTHER, 0, comm, &request);
    MPI_Request_free(&request);
    MPI_Send(out, 1, MPI_FLOAT, OTHER, 0, comm);
    MPI_Sendrecv(out, 1, MPI_INT, OTHER, 0, in, 1, MPI_INT, OTHER, 0, comm, IGNORE);
    MPI_Comm_free(&comm);
}

// ranks: 2
CASE(interleaved_buffers_and_shared_inputs, DRIVEN) {
    MPI_Datatype type = every_other_int(100);
    MPI_Request requests[6];
    MPI_Irecv(in, 1, type, OTHER, 0, WORLD, &requests[0]);
    MPI_Isend((int *)in + 1, 1, type, OTHER, 0, WORLD, &requests[1]);
    MPI_Isend((int *)in + 1, 1, type, OTHER, 1, WORLD, &requests[2]);
    MPI_Irecv((int *)in + 200, 100, MPI_INT, OTHER, 1, WORLD, &requests[3]);
    MPI_Irecv(in, 100, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[4]);
    MPI_Isend(out, 1, type, OTHER, 2, WORLD, &requests[5]);
    ((int *)out)[1] = 9; /* in a gap */
    MPI_Recv(&in[1000], 1, type, OTHER, 2, WORLD, IGNORE);
    MPI_Waitall(6, requests, MPI_STATUSES_IGNORE);
    MPI_Sendrecv_replace(in, 1, type, OTHER, 0, OTHER, 0, WORLD, IGNORE);
    MPI_Type_free(&type);
}

// ranks: 2
CASE(a_buffer_is_free_once_its_request_is_seen_complete, DRIVEN) {
    MPI_Request requests[3];
    MPI_Irecv(in, 1, MPI_DOUBLE, OTHER, 0, WORLD, &requests[0]);
    MPI_Isend(out, 1, MPI_DOUBLE, OTHER, 0, WORLD, &requests[1]);
    for (int done = 0; !done;) MPI_Request_get_status(requests[0], &done, IGNORE);
    while (!MPIX_Request_is_complete(requests[1])) MPIX_Stream_progress(MPIX_STREAM_NULL);
    out[0] = 4;
    MPI_Irecv(in, 1, MPI_DOUBLE, OTHER, 0, WORLD, &requests[2]);
    MPI_Send(out, 1, MPI_DOUBLE, OTHER, 0, WORLD);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
}

// ranks: 3
CASE(collectives_in_place_and_with_unused_arguments, DRIVEN) {
    MPI_Datatype strided = every_other_int(2), nonsense = world_rank ? MPI_FLOAT : MPI_INT;
    MPI_Request request;
    MPI_Allreduce(MPI_IN_PLACE, in, 4, MPI_INT, MPI_SUM, WORLD);
    MPI_Allgather(MPI_IN_PLACE, 7, MPI_FLOAT, in, 2, MPI_INT, WORLD);
    MPI_Gather(world_rank ? out : MPI_IN_PLACE, 1, strided, world_rank ? out : in, 2, nonsense, 0,
               WORLD);
    MPI_Scatter(out, 2, nonsense, in, 1, strided, 0, WORLD);
    MPI_Bcast(in, world_rank == 1 ? 8 : 2, world_rank == 1 ? MPI_BYTE : MPI_INT, 0, WORLD);
    MPI_Ireduce(out, in, 4, MPI_DOUBLE, MPI_SUM, 0, WORLD, &request);
    MPI_Bcast(world_rank ? in : &in[4], 4, MPI_DOUBLE, 1, WORLD);
    MPI_Wait(&request, IGNORE);
    MPI_Type_free(&strided);
}

// ranks: 3
CASE(accesses_that_may_share_an_epoch, DRIVEN) {
    MPI_Datatype type = every_other_int(4);
    MPI_Win win = new_window();
    MPI_Win_fence(0, win);
    if (world_rank < 2) MPI_Put(out, 4, MPI_INT, 0, world_rank, 1, type, win);
    MPI_Get(&in[0], 2, MPI_INT, 0, 8, 2, MPI_INT, win);
    MPI_Accumulate(out, 2, MPI_INT, 0, 10, 2, MPI_INT, MPI_SUM, win);
    MPI_Fetch_and_op(NULL, &in[1], MPI_INT, 0, 10, MPI_NO_OP, win);
    MPI_Win_fence(0, win);
    ON(2) MPI_Put(out, 16, MPI_INT, 0, 0, 16, MPI_INT, win);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);

    MPI_Request request;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
    MPI_Put(out, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
    MPI_Win_flush(1, win);
    out[0] = 1;
    MPI_Rget(in, 1, MPI_INT, 1, 0, 1, MPI_INT, win, &request);
    MPI_Wait(&request, IGNORE);
    MPI_Get(in, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
    MPI_Win_flush_local(1, win);
    MPI_Accumulate(out, 1, MPI_INT, 1, 0, 1, MPI_INT, MPI_REPLACE, win);
    MPI_Accumulate(out, 1, MPI_INT, 1, 0, 1, MPI_INT, MPI_SUM, win);
    MPI_Win_unlock(1, win);
    MPI_Win_free(&win);
    MPI_Type_free(&type);
}

// ranks: 3
CASE(origins_take_turns_in_exposures, DRIVEN) {
    MPI_Win win = new_window();
    for (int origin = 1; origin <= 2; origin++) {
        MPI_Group group = group_of(1, (int[]){world_rank ? 0 : origin});
        ON(0) MPI_Win_post(group, 0, win), MPI_Win_wait(win);
        ON(origin) {
            MPI_Win_start(group, 0, win);
            MPI_Put(out, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
            MPI_Win_complete(win);
        }
        MPI_Group_free(&group);
    }
    MPI_Win_free(&win);
}

static void *send_floats(void *unused) {
    for (int i = 0; i < 200; i++) ON(0) MPI_Send(out, 1, MPI_FLOAT, 1, 0, WORLD);
    return unused;
}

/* The receiver learns each message's type from its size. */
static void send_and_receive_doubles(void) {
    for (int i = 0; i < 200; i++) ON(0) MPI_Send(out, 1, MPI_DOUBLE, 1, 0, WORLD);
    ON(1) for (int i = 0, bytes; i < 400; i++) {
        MPI_Status status;
        MPI_Probe(0, 0, WORLD, &status);
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        MPI_Recv(in, 1, bytes == 4 ? MPI_FLOAT : MPI_DOUBLE, 0, 0, WORLD, IGNORE);
    }
}

// ranks: 2
CASE(threads_race_with_one_tag, DRIVEN, THREADS(MPI_THREAD_MULTIPLE)) {
    run_beside(send_floats, send_and_receive_doubles);
}

static void *ask_whether_main(void *unused) {
    int is_main;
    MPI_Is_thread_main(&is_main);
    return unused;
}

static void call_from_the_queue(void *comm) { MPI_Barrier(*(MPI_Comm *)comm); }

// ranks: 2
CASE(host_functions_and_inquiries_need_no_thread_level, DRIVEN) {
    MPIX_Stream stream;
    MPIX_Stream_create(MPI_INFO_NULL, &stream);
    MPI_Comm comm = new_stream_comm(stream);
    run_beside(ask_whether_main, NULL);
    MPIX_Host_enqueue(stream, call_from_the_queue, &comm);
    ON(0) MPIX_Send_enqueue(out, 1, MPI_FLOAT, 1, 0, comm);
    ON(1) MPI_Recv(in, 1, MPI_FLOAT, 0, 0, comm, IGNORE);
    MPIX_Stream_synchronize(stream);
    MPI_Sendrecv(out, 1, MPI_INT, OTHER, 0, in, 1, MPI_INT, OTHER, 0, comm, IGNORE);
    MPI_Comm_free(&comm);
    MPIX_Stream_free(&stream);
}

static int tidy_up(MPI_Comm self, int key, void *comm, void *unused) {
    (void)self, (void)key, (void)unused;
    MPI_Sendrecv(out, 1, MPI_INT, OTHER, 0, in, 1, MPI_INT, OTHER, 0, *(MPI_Comm *)comm, IGNORE);
    return MPI_Comm_free(comm);
}

// ranks: 2
CASE(a_library_tidies_up_inside_finalize, DRIVEN) {
    static MPI_Comm comm;
    MPI_Datatype type;
    MPI_Comm none;
    int key;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, tidy_up, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &comm);
    MPI_Type_create_f90_real(6, 30, &type);
    MPI_Comm_split(WORLD, MPI_UNDEFINED, 0, &none);
    group_of(0, NULL);
}
