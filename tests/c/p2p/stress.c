/* Random traffic among several ranks and communicators, checked against a model of matching.
 *
 * Every rank draws the same list of messages. A receiver then works out from that list, and the
 * rule that messages do not overtake, which message each of its receives has to take.
 */
#include <malloc.h>

#include "transfer.h"

enum { COMMS = 3, TAGS = 4, MESSAGES = 150, ROOM = 600 * KB };

struct planned {
    int from, to, comm, tag;
    size_t bytes;
    uint64_t seed;
    bool taken;
    /* The operations at its two ends. */
    struct transfer send, receive;
    void *out, *in;
};

static struct planned plan[MESSAGES];
static MPI_Comm comms[COMMS];
static uint64_t shared_random, own_random;

static int below(uint64_t *random, int bound) { return next_random(random) % bound; }

/* The last communicator numbers the ranks backwards. The mapping is its own inverse. */
static int rank_in(int comm, int rank) { return comm == COMMS - 1 ? world_size - 1 - rank : rank; }

static void draw_plan(void) {
    uint64_t *r = &shared_random;
    EACH(i, MESSAGES) {
        struct planned *m = &plan[i];
        *m = (struct planned){.seed = next_random(r)};
        m->from = below(r, world_size);
        m->to = below(r, world_size);
        m->comm = below(r, COMMS);
        m->tag = below(r, TAGS);
        int limit = below(r, 4) ? 1 << below(r, 13) : ROOM >> below(r, 6);
        m->bytes = below(r, limit);
    }
}

/* The model: a receive takes the earliest message left that it matches. */
static struct planned *take_first(int from, int comm, int tag) {
    EACH(i, MESSAGES) {
        struct planned *m = &plan[i];
        if (m->taken || m->to != world_rank || m->from != from || m->comm != comm) continue;
        if (tag != MPI_ANY_TAG && tag != m->tag) continue;
        m->taken = true;
        return m;
    }
    FAIL("no message from %d with tag %d is left on communicator %d", from, tag, comm);
}

static void send(struct planned *m) {
    m->out = payload(m->bytes, m->seed);
    struct message message = {m->out, m->bytes, MPI_BYTE, rank_in(m->comm, m->to), m->tag, comms[m->comm]};
    enum mode mode = below(&own_random, READY);
    m->send = begin_send(mode, below(&own_random, 4) ? NONBLOCKING : PERSISTENT, message);
}

/* Starts a receive that matches `wanted`, though an earlier message may be the one it takes. */
static void receive(const struct planned *wanted, bool may_block) {
    int comm = wanted->comm, source = rank_in(comm, wanted->from);
    int tag = below(&own_random, 3) ? wanted->tag : MPI_ANY_TAG;
    if (may_block && below(&own_random, 2)) {
        /* Any source may win, so the probe says which did. Probes keep the order too. */
        MPI_Status status = {0};
        MPI_Probe(MPI_ANY_SOURCE, tag, comms[comm], &status);
        source = MPI_ANY_SOURCE;
        struct planned *m = take_first(rank_in(comm, status.MPI_SOURCE), comm, tag);
        CHECK_STATUS(&status, rank_in(comm, m->from), m->tag, m->bytes);
        m->taken = false;
    }
    if (source == MPI_ANY_SOURCE) {
        void *buffer = guarded(ROOM);
        enum form form = below(&own_random, RECEIVE_FORMS);
        struct transfer t = begin_receive(form, (struct message){buffer, ROOM, MPI_BYTE, source, tag, comms[comm]});
        finish(&t);
        struct planned *m = take_first(rank_in(comm, t.status.MPI_SOURCE), comm, tag);
        m->in = buffer;
        m->receive = t;
    } else {
        struct planned *m = take_first(wanted->from, comm, tag);
        enum form form = may_block ? below(&own_random, RECEIVE_FORMS) : 1 + below(&own_random, 2);
        m->in = guarded(m->bytes);
        m->receive = begin_receive(form, (struct message){m->in, m->bytes, MPI_BYTE, source, tag, comms[comm]});
    }
}

/* A random message for this rank that no receive has taken, if any is left. */
static struct planned *any_left(void) {
    int start = below(&own_random, MESSAGES);
    EACH(i, MESSAGES) {
        struct planned *m = &plan[(start + i) % MESSAGES];
        if (m->to == world_rank && !m->taken) return m;
    }
    return NULL;
}

static void run_round(void) {
    draw_plan();
    struct planned *m;
    /* Nothing blocks before this rank has started all its sends, so no round can deadlock. */
    EACH(i, MESSAGES) {
        if (plan[i].from != world_rank) continue;
        send(&plan[i]);
        if (below(&own_random, 2) && (m = any_left())) receive(m, false);
    }
    while ((m = any_left())) receive(m, true);

    int start = below(&own_random, MESSAGES);
    EACH(i, MESSAGES) {
        m = &plan[(start + i) % MESSAGES];
        if (m->out) {
            finish(&m->send);
            release(m->out);
        }
        if (m->in) {
            finish(&m->receive);
            CHECK_STATUS(&m->receive.status, rank_in(m->comm, m->from), m->tag, m->bytes);
            CHECK_PAYLOAD(m->in, m->bytes, m->seed);
            release(m->in);
        }
    }
    /* Wildcards must not meet the next round's messages. */
    MPI_Barrier(WORLD);
}

CASE(random_traffic_matches_the_model, RANKS(1, 2, 3, 7)) {
    /* Otherwise most of the time goes to faulting in fresh pages for each buffer. */
    mallopt(M_MMAP_THRESHOLD, 2 * ROOM);
    mallopt(M_TRIM_THRESHOLD, 1024 * MB);
    comms[0] = WORLD;
    MPI_Comm_dup(WORLD, &comms[1]);
    MPI_Comm_split(WORLD, 0, -world_rank, &comms[2]);
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    EACH(round, !on_flint ? 30 : long_run ? 3000 : 80) {
        note("round %d", round);
        shared_random = round;
        own_random = (uint64_t)(world_rank + 1) << 32 | round;
        run_round();
    }
    EACH(c, COMMS) check_no_message(comms[c]);
    for (int c = 1; c < COMMS; c++) MPI_Comm_free(&comms[c]);
}
