/* The floors between two hosts: libfabric's TCP provider with no MPI on top. Each message is one
 * untagged send into a posted buffer, and both ranks spin on their completion queues.
 *
 * Hydra starts it, and the ranks swap addresses in files beside the harness's. */
#define _GNU_SOURCE
#include <rdma/fabric.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "payload.h"

static struct fid_ep *endpoint;
static struct fid_cq *completions;
static fi_addr_t peer;
static size_t inject_size;
/* The operations that have started and not completed. */
static long pending;

#define MUST(call) \
    do { \
        long code = (call); \
        if (code < 0) \
            fail("%s: %s", #call, fi_strerror(-code)); \
    } while (0)

static void progress(void)
{
    struct fi_cq_entry entries[RATE_WINDOW];
    ssize_t count = fi_cq_read(completions, entries, RATE_WINDOW);
    if (count != -FI_EAGAIN) {
        MUST(count);
        pending -= count;
    }
}

static void finish(void)
{
    while (pending > 0)
        progress();
}

static void start_send(const void *data, size_t size)
{
    int injects = size <= inject_size;
    ssize_t sent;
    while ((sent = injects ? fi_inject(endpoint, data, size, peer)
                           : fi_send(endpoint, data, size, NULL, peer, NULL)) == -FI_EAGAIN)
        progress();
    MUST(sent);
    pending += !injects;
}

static void start_receive(void *data, size_t size)
{
    MUST(fi_recv(endpoint, data, size, NULL, FI_ADDR_UNSPEC, NULL));
    pending++;
}

/* Gives the time at which both ranks have arrived. */
static double meet(void)
{
    char nothing;
    for (int sender = 0; sender < 2; sender++) {
        sender == rank ? start_send(&nothing, 0) : start_receive(&nothing, 0);
        finish();
    }
    return now();
}

static double pingpong(size_t size, long count)
{
    struct buffers buffer = buffers(size);
    long transfers = (count + 1) / 2 * 2;
    uint64_t stamp = take_stamps(transfers);
    double start = meet();
    for (long i = 0; i < transfers; i++, stamp++) {
        if (i % 2 == rank) {
            fill(buffer.send, size, stamp);
            start_send(buffer.send, size);
            finish();
        } else {
            start_receive(buffer.receive, size);
            finish();
            check(buffer.receive, size, stamp);
        }
    }
    double seconds = (now() - start) / transfers;
    meet();
    return seconds;
}

/* As `send_windows` in transfers.h. */
static double windows(size_t size, long count, int window)
{
    struct buffers buffer = buffers(size * window);
    long messages = (count + window - 1) / window * window;
    uint64_t stamp = take_stamps(messages);
    double start = meet();
    for (long i = 0; i < messages; i += window, stamp += window) {
        for (int slot = 0; slot < window; slot++) {
            if (rank == 0) {
                fill(buffer.send + slot * size, size, stamp + slot);
                start_send(buffer.send + slot * size, size);
            } else {
                start_receive(buffer.receive + slot * size, size);
            }
        }
        finish();
        for (int slot = 0; rank == 1 && slot < window; slot++)
            check(buffer.receive + slot * size, size, stamp + slot);
        rank == 0 ? start_receive(buffer.receive, 0) : start_send(buffer.send, 0);
        finish();
    }
    double seconds = (now() - start) / messages;
    meet();
    return seconds;
}

static double rate(size_t size, long count) { return windows(size, count, RATE_WINDOW); }
static double bandwidth(size_t size, long count) { return windows(size, count, BANDWIDTH_WINDOW); }

/* Before version 1.18 the quickest TCP provider is called "net". */
static struct fi_info *choose_provider(const char *interface)
{
    struct fi_info *hints = fi_allocinfo(), *found;
    hints->caps = FI_MSG;
    hints->ep_attr->type = FI_EP_RDM;
    hints->tx_attr->msg_order = hints->rx_attr->msg_order = FI_ORDER_SAS;
    hints->domain_attr->name = strdup(interface);
    hints->domain_attr->threading = FI_THREAD_DOMAIN;
    hints->domain_attr->control_progress = hints->domain_attr->data_progress = FI_PROGRESS_MANUAL;
    hints->fabric_attr->prov_name = strdup(fi_version() < FI_VERSION(1, 18) ? "net" : "tcp");
    MUST(fi_getinfo(FI_VERSION(1, 17), NULL, NULL, 0, hints, &found));
    fi_freeinfo(hints);
    while (found->next && strchr(found->fabric_attr->prov_name, ';'))
        found = found->next;
    return found;
}

static void swap_addresses(struct fid_av *addresses, const char *stem)
{
    char address[FI_NAME_MAX] = {0}, path[4096];
    size_t length = sizeof address;
    MUST(fi_getname(&endpoint->fid, address, &length));
    snprintf(path, sizeof path, "%s-address-%d", stem, rank);
    FILE *file = fopen(path, "w");
    if (!file || fwrite(address, sizeof address, 1, file) != 1 || fclose(file))
        fail("cannot write %s: %m", path);
    snprintf(path, sizeof path, "%s-address-%d", stem, !rank);
    for (size_t whole = 0; !whole; usleep(1000)) {
        if ((file = fopen(path, "r"))) {
            whole = fread(address, sizeof address, 1, file);
            fclose(file);
        }
    }
    if (fi_av_insert(addresses, address, 1, &peer, 0, NULL) != 1)
        fail("libfabric refuses the other rank's address");
}

/* The arguments are the network interface, and then the harness's. */
int main(int argc, char **argv)
{
    static const struct workload workloads[] = {
        {"pingpong", pingpong}, {"rate", rate}, {"bandwidth", bandwidth}, {0}};
    if (argc != 6 || !getenv("PMI_RANK"))
        fail("run this through `cargo xtask bench`");
    rank = atoi(getenv("PMI_RANK"));
    ranks = 2;

    struct fi_info *info = choose_provider(argv[1]);
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_av *addresses;
    inject_size = info->tx_attr->inject_size;
    MUST(fi_fabric(info->fabric_attr, &fabric, NULL));
    MUST(fi_domain(fabric, info, &domain, NULL));
    MUST(fi_av_open(domain, &(struct fi_av_attr){.type = FI_AV_TABLE}, &addresses, NULL));
    MUST(fi_cq_open(domain, &(struct fi_cq_attr){.format = FI_CQ_FORMAT_CONTEXT}, &completions, NULL));
    MUST(fi_endpoint(domain, info, &endpoint, NULL));
    MUST(fi_ep_bind(endpoint, &addresses->fid, 0));
    MUST(fi_ep_bind(endpoint, &completions->fid, FI_TRANSMIT | FI_RECV));
    MUST(fi_enable(endpoint));
    swap_addresses(addresses, argv[3]);
    meet();
    serve(argv + 2, "bare", workloads);
    return 0;
}
