/* Making, comparing and freeing intracommunicators. */
#include "members.h"

CASE(split_orders_by_key_then_rank, RANKS(1, 2, 3, 4, 5, 6, 7)) {
    for (int colors = 1; colors <= 3; colors++) {
        int members[8], count = 0;
        for (int key = -2; key <= 0; key++)
            for (int rank = 0; rank < world_size; rank++)
                if (rank % colors == world_rank % colors && -(rank / 3) == key)
                    members[count++] = rank;
        MPI_Comm comm = split(WORLD, world_rank % colors, -(world_rank / 3));
        MPI_Comm child = split(comm, 5, 0), copy;
        check_members(comm, members, count);
        MPI_Comm_free(&comm);
        CHECK(comm == MPI_COMM_NULL);
        MPI_Comm_dup(child, &copy);
        check_members(copy, members, count);
        MPI_Comm_free(&child);
        MPI_Comm_free(&copy);
    }
}

CASE(undefined_color_leaves_a_rank_out, RANKS(1, 3)) {
    MPI_Comm comm = split(WORLD, world_rank == 0 ? MPI_UNDEFINED : 0, 0);
    CHECK_EQ(comm == MPI_COMM_NULL, world_rank == 0);
    if (world_rank == 0) return;
    check_members(comm, (int[]){1, 2}, 2);
    MPI_Comm_free(&comm);
}

CASE(comparisons, RANKS(2, 4)) {
    MPI_Comm copy, reversed = split(WORLD, 0, -world_rank);
    MPI_Comm halves = split(WORLD, world_rank / 2, 0), parities = split(WORLD, world_rank % 2, 0);
    MPI_Comm_dup(WORLD, &copy);
    CHECK_EQ(compare(copy, copy), MPI_IDENT);
    CHECK_EQ(compare(WORLD, copy), MPI_CONGRUENT);
    CHECK_EQ(compare(WORLD, reversed), MPI_SIMILAR);
    CHECK_EQ(compare(WORLD, MPI_COMM_SELF), MPI_UNEQUAL);
    CHECK_EQ(compare(halves, parities), MPI_UNEQUAL);
    MPI_Comm *all[] = {&copy, &reversed, &halves, &parities};
    for (int i = 0; i < COUNT_OF(all); i++) MPI_Comm_free(all[i]);
}

/* Each communicator carries its own number, and they are read in the opposite order. */
static void check_apart(MPI_Comm *comms, int count) {
    int *numbers = malloc(count * sizeof *numbers), next = (world_rank + 1) % world_size;
    MPI_Request *sends = malloc(count * sizeof *sends);
    for (int i = 0; i < count; i++) {
        numbers[i] = i;
        MPI_Isend(&numbers[i], 1, MPI_INT, next, 0, comms[i], &sends[i]);
    }
    for (int i = count - 1, got; i >= 0; i--) {
        MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comms[i], MPI_STATUS_IGNORE);
        CHECK_EQ(got, i);
        MPI_Comm_free(&comms[i]);
    }
    for (int i = 0; i < count; i++) MPI_Wait(&sends[i], MPI_STATUS_IGNORE);
    free(sends);
    free(numbers);
}

CASE(traffic_stays_on_its_communicator, RANKS(2, 3)) {
    enum { COMMS = 100 };
    MPI_Comm comms[COMMS];
    for (int i = 0; i < COMMS; i++) {
        /* Ranks that have made different numbers of communicators must still agree. */
        if (i % world_size == world_rank) MPI_Comm_free((MPI_Comm[]){duplicate(MPI_COMM_SELF)});
        comms[i] = duplicate(i ? comms[i / 2] : WORLD);
    }
    check_apart(comms, COMMS);
}

CASE(children_inherit_the_error_handler, RANKS(2)) {
    MPI_Comm parent, children[2];
    MPI_Comm_dup(WORLD, &parent);
    MPI_Comm_set_errhandler(parent, MPI_ERRORS_RETURN);
    MPI_Comm_dup(parent, &children[0]);
    children[1] = split(parent, 0, 0);
    MPI_Comm_free(&parent);
    for (int i = 0; i < 2; i++) {
        CHECK_CLASS(MPI_Send(NULL, 0, MPI_INT, world_size, 0, children[i]), MPI_ERR_RANK);
        MPI_Comm_free(&children[i]);
    }
}

CASE(bad_arguments, RANKS(1), FLINT_ONLY("MPICH does not catch all of these")) {
    MPI_Comm comm = WORLD, stale;
    MPI_Group group;
    int rank = 1, result;
    return_errors();
    CHECK_CLASS(MPI_Comm_free(&comm), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Comm_split(WORLD, -5, 0, &comm), MPI_ERR_ARG);
    stale = comm = split(WORLD, 0, 0);
    MPI_Comm_free(&comm);
    CHECK_CLASS(MPI_Barrier(stale), MPI_ERR_COMM);
    MPI_Comm_group(WORLD, &group);
    CHECK_CLASS(MPI_Group_translate_ranks(group, 1, &rank, group, &result), MPI_ERR_RANK);
    MPI_Group_free(&group);
    CHECK_CLASS(MPI_Group_size(group, &result), MPI_ERR_GROUP);
}

CASE(keys_span_all_ints, RANKS(3)) {
    MPI_Comm comm = split(WORLD, INT32_MAX, (int[]){INT32_MAX, INT32_MIN, -1}[world_rank]);
    check_members(comm, (int[]){1, 2, 0}, 3);
    MPI_Comm_free(&comm);
}

CASE(create_takes_disjoint_groups, RANKS(3, 5)) {
    /* Rank 0 stays out, and the others join those of their parity in falling order. */
    int members[MOST] = {0}, count = 0;
    for (int rank = world_size - 1; rank > 0 && world_rank > 0; rank--)
        if (rank % 2 == world_rank % 2) members[count++] = rank;
    MPI_Group group = group_of(members, count);
    MPI_Comm made[3];
    MPI_Comm_create(WORLD, group, &made[0]);
    MPI_Comm_create_group(WORLD, group, 7, &made[1]);
    if (count > 0)
        MPI_Comm_create_from_group(group, "x", MPI_INFO_NULL, MPI_ERRORS_RETURN, &made[2]);
    for (int i = 0; i < (count > 0 ? 3 : 2); i++) {
        CHECK_EQ(made[i] == MPI_COMM_NULL, count == 0);
        if (count == 0) continue;
        MPI_Comm copy = duplicate(made[i]);
        check_members(made[i], members, count);
        check_members(copy, members, count);
        MPI_Comm_free(&copy);
        MPI_Comm_free(&made[i]);
    }
    MPI_Group_free(&group);
    check_everyone(duplicate(WORLD));
}

CASE(constructors_from_groups_need_only_members, RANKS(3)) {
    if (world_rank == 1) return await("made");
    int got = -1, flag;
    MPI_Group group = group_of((int[]){2, 0}, 2);
    MPI_Comm made[2];
    MPI_Request wildcard;
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &wildcard);
    MPI_Comm_create_group(WORLD, group, 0, &made[0]);
    MPI_Comm_create_from_group(group, "", MPI_INFO_NULL, MPI_ERRORS_RETURN, &made[1]);
    MPI_Test(&wildcard, &flag, MPI_STATUS_IGNORE);
    CHECK(!flag);
    CHECK_CLASS(MPI_Send(NULL, 0, MPI_INT, 2, 0, made[1]), MPI_ERR_RANK);
    for (int i = 0; i < 2; i++) check_members(made[i], (int[]){2, 0}, 2);
    if (world_rank == 0) announce("made");
    MPI_Cancel(&wildcard);
    MPI_Wait(&wildcard, MPI_STATUS_IGNORE);
    for (int i = 0; i < 2; i++) MPI_Comm_free(&made[i]);
    MPI_Group_free(&group);
}

CASE(idup_waits_for_nobody, RANKS(1, 2, 5), THREADS(MPI_THREAD_MULTIPLE)) {
    enum { MANY = 300 };
    const int count = on_flint ? MANY : 12;
    MPI_Comm comms[MANY];
    MPI_Request requests[MANY];
    for (int first = 0; first < world_size; first++) {
        /* Ranks take turns, so each starts all its calls while the next is outside MPI. */
        MPI_Comm parent = duplicate(WORLD);
        if (first % 2) check_everyone(duplicate(parent));
        if (world_rank != first) await("%d %d", first, (world_rank + world_size - 1) % world_size);
        for (int i = 0; i < count; i++) MPI_Comm_idup(parent, &comms[i], &requests[i]);
        announce("%d %d", first, world_rank);
        await("%d %d", first, (first + world_size - 1) % world_size);
        check_everyone(duplicate(parent));
        MPI_Comm_free(&parent);
        for (int flag = 0; !flag;) MPI_Request_get_status(requests[0], &flag, MPI_STATUS_IGNORE);
        for (int i = count - 1; i > 0; i--) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        check_apart(comms, count);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    }
}

CASE(idup_request_outlives_its_duplicate, RANKS(1), FLINT_ONLY("it follows Flint's handles")) {
    MPI_Comm first, heir;
    MPI_Request naming, receive;
    int flag = 0, got = 0;
    MPI_Comm_idup(WORLD, &first, &naming);
    while (!flag) MPI_Request_get_status(naming, &flag, MPI_STATUS_IGNORE);
    heir = first;
    do {
        MPI_Comm_free(&heir);
        heir = duplicate(WORLD);
    } while (heir != first);
    MPI_Irecv(&got, 1, MPI_INT, 0, 0, heir, &receive);
    MPI_Wait(&naming, MPI_STATUS_IGNORE);
    MPI_Send((int[]){5}, 1, MPI_INT, 0, 0, heir);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
    CHECK_EQ(got, 5);
    MPI_Comm_free(&heir);
}

CASE(a_hundred_thousand_live_at_once, RANKS(2), FLINT_ONLY("MPICH has about 2,000")) {
    enum { LIVE = 100000 };
    MPI_Comm *comms = malloc(LIVE * sizeof *comms);
    for (int i = 0; i < LIVE; i++) {
        MPI_Comm parent = i % 3 ? comms[i - 1] : WORLD;
        comms[i] = i % 5 ? duplicate(parent) : split(parent, 0, 0);
    }
    check_apart(comms, LIVE);
    free(comms);
}

CASE(disconnect_finishes_freed_requests, RANKS(2)) {
    enum { BYTES = 4 << 20 };
    void *buffer = world_rank ? guarded(BYTES) : payload(BYTES, 1);
    MPI_Comm comm = duplicate(WORLD);
    MPI_Request request;
    if (world_rank == 0) {
        sleep_ms(20);
        MPI_Isend(buffer, BYTES, MPI_BYTE, 1, 0, comm, &request);
    } else {
        MPI_Irecv(buffer, BYTES, MPI_BYTE, 0, 0, comm, &request);
    }
    MPI_Request_free(&request);
    MPI_Comm_disconnect(&comm);
    CHECK(comm == MPI_COMM_NULL);
    CHECK_PAYLOAD(buffer, BYTES, 1);
    release(buffer);
    MPI_Comm_get_parent(&comm);
    CHECK(comm == MPI_COMM_NULL);
}

/* `want` is NULL for a key that must be absent. */
static void check_hint(MPI_Comm comm, const char *key, const char *want) {
    char value[64];
    int room = sizeof value, flag;
    MPI_Info info;
    MPI_Comm_get_info(comm, &info);
    MPI_Info_get_string(info, key, &room, value, &flag);
    note("%s", key);
    CHECK(want ? flag && strcmp(value, want) == 0 : !flag);
    MPI_Info_free(&info);
}

CASE(hints_and_names_are_not_inherited, RANKS(2)) {
    char name[MPI_MAX_OBJECT_NAME];
    int length;
    MPI_Comm hinted[3];
    MPI_Request request;
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_assert_no_any_tag", "true");
    MPI_Info_set(info, "unheard_of", "true");
    MPI_Comm_dup_with_info(WORLD, info, &hinted[0]);
    MPI_Comm_idup_with_info(WORLD, info, &hinted[1], &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    hinted[2] = duplicate(WORLD);
    MPI_Comm_set_info(hinted[2], info);
    MPI_Info_delete(info, "mpi_assert_no_any_tag");
    MPI_Info_set(info, "mpi_assert_exact_length", "true");
    for (int i = 0; i < 3; i++) {
        MPI_Comm_set_info(hinted[i], info);
        MPI_Comm_set_name(hinted[i], " hinted  ");
        check_hint(hinted[i], "mpi_assert_no_any_tag", "true");
        check_hint(hinted[i], "mpi_assert_exact_length", "true");
        check_hint(hinted[i], "mpi_assert_no_any_source", "false");
        check_hint(hinted[i], "unheard_of", NULL);
        MPI_Comm_get_name(hinted[i], name, &length);
        if (on_flint) CHECK(length == 7 && strcmp(name, " hinted") == 0);

        MPI_Comm copy = duplicate(hinted[i]);
        check_hint(copy, "mpi_assert_no_any_tag", "false");
        check_hint(copy, "mpi_memory_alloc_kinds", "mpi,system");
        MPI_Comm_get_name(copy, name, &length);
        CHECK(length == 0 && name[0] == 0);
        MPI_Comm_free(&copy);
        MPI_Comm_free(&hinted[i]);
    }
    MPI_Info_free(&info);
}

CASE(bad_constructor_arguments, RANKS(2), FLINT_ONLY("MPICH does not catch all of these")) {
    char tag[MPI_MAX_STRINGTAG_LEN + 2] = {0};
    MPI_Group both = group_of((int[]){0, 1}, 2);
    MPI_Comm comm;
    MPI_Request request;
    return_errors();
    CHECK_CLASS(MPI_Comm_create(MPI_COMM_SELF, both, &comm), MPI_ERR_GROUP);
    CHECK_CLASS(MPI_Comm_create_group(MPI_COMM_SELF, both, 0, &comm), MPI_ERR_GROUP);
    CHECK_CLASS(MPI_Comm_create_group(WORLD, both, MPI_ANY_TAG, &comm), MPI_ERR_TAG);
    memset(tag, 'x', sizeof tag - 1);
    CHECK_CLASS(MPI_Comm_create_from_group(both, tag, MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm),
                MPI_ERR_ARG);
    MPI_Comm_idup(WORLD, &comm, &request);
    CHECK_CLASS(MPI_Cancel(&request), MPI_ERR_REQUEST);
    CHECK_CLASS(MPI_Request_free(&request), MPI_ERR_REQUEST);
    CHECK_CLASS(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_SUCCESS);
    check_everyone(comm);
    MPI_Group_free(&both);
}
