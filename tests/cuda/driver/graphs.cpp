// Stream capture and graphs. A graph replays its nodes one at a time, in the order of capture.
#include "state.h"

struct CUgraphExec_st {
    CUgraph_st graph;
    Ticket last_launch = nullptr;
};
struct CUuserObject_st {
    std::vector<std::shared_ptr<void>> callers_references;
    std::weak_ptr<void> object;
};

namespace {

IMMORTAL(graphs, Handles<CUgraph_st>);
IMMORTAL(executables, Handles<CUgraphExec_st>);
IMMORTAL(user_objects, Handles<CUuserObject_st>);
thread_local int capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

Capture *blocking_capture(CUcontext context) {
    for (CUstream stream : streams)
        if (stream->context == context && stream->capture && stream->flags == CU_STREAM_DEFAULT)
            return stream->capture.get();
    return nullptr;
}

int capture_status(CUstream stream) {
    require(stream != stream->context->legacy || !blocking_capture(stream->context),
            CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (!stream->capture) return CU_STREAM_CAPTURE_STATUS_NONE;
    return stream->capture->invalid ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                    : CU_STREAM_CAPTURE_STATUS_ACTIVE;
}

CUgraph end_capture(CUstream origin) {
    std::shared_ptr<Capture> capture = origin->capture;
    require(capture != nullptr, CUDA_ERROR_ILLEGAL_STATE);
    if (capture->origin != origin) invalidate(*capture, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);
    require(capture->mode == CU_STREAM_CAPTURE_MODE_RELAXED ||
                capture->thread == std::this_thread::get_id(),
            CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD);
    Frontier joined = origin->frontier;
    CUresult result = capture->invalid ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
    for (CUstream stream : streams) {
        if (stream->capture != capture) continue;
        if (!result && stream->frontier[stream] > joined[stream])
            result = CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
        stream->capture = nullptr;
        stream->frontier = {};
    }
    capture->ended = true;
    if (!result) return capture->graph;
    graphs.remove(capture->graph);
    *capture->graph = {};
    throw result;
}

void release_references(CUuserObject handle, unsigned count) {
    auto &references = user_objects[handle].callers_references;
    require(count <= references.size());
    references.resize(references.size() - count);
}

} // namespace

void invalidate(Capture &capture, CUresult error) {
    capture.invalid = true;
    throw error;
}

void refuse_if_unsafe_in_capture() {
    if (capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED) return;
    for (CUstream stream : streams) {
        Capture *capture = stream->capture.get();
        if (!capture || capture->mode == CU_STREAM_CAPTURE_MODE_RELAXED) continue;
        if (capture->thread == std::this_thread::get_id() ||
            (capture->mode | capture_mode) == CU_STREAM_CAPTURE_MODE_GLOBAL)
            invalidate(*capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    }
}

void refuse_legacy_use_in_capture(CUcontext context) {
    if (Capture *capture = blocking_capture(context))
        invalidate(*capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
}

void synchronise_implicitly(CUcontext context) {
    refuse_if_unsafe_in_capture();
    drain(context);
    require(!context->sticky, context->sticky);
}

CUresult cuStreamBeginCapture_v2(CUstream stream, int mode) {
    CALL({
        stream = find_stream(stream);
        require(mode >= 0 && mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
        require(stream != stream->context->legacy, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
        require(!stream->capture, CUDA_ERROR_ILLEGAL_STATE);
        stream->capture.reset(new Capture{stream, graphs.add(new CUgraph_st), mode});
    });
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    CALL(*graph = nullptr; *graph = end_capture(find_stream(stream)));
}

CUresult cuStreamIsCapturing(CUstream stream, int *status) {
    CALL(*status = capture_status(find_stream(stream)));
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, int *status, uint64_t *id, CUgraph *graph,
                                   const void **dependencies, size_t *count) {
    CALL({
        require(!dependencies && !count, CUDA_ERROR_NOT_SUPPORTED);
        *status = capture_status(stream = find_stream(stream));
        if (*status != CU_STREAM_CAPTURE_STATUS_ACTIVE) return;
        if (id) *id = stream->capture->id;
        if (graph) *graph = stream->capture->graph;
    });
}

CUresult cuThreadExchangeStreamCaptureMode(int *mode) {
    CALL(require(*mode >= 0 && *mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
         std::swap(*mode, capture_mode));
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph, unsigned long long) {
    CALL(current_context(); *executable = executables.add(new CUgraphExec_st{graphs[graph]}));
}

// The launches of one executable graph run one after another, whatever their streams.
CUresult cuGraphLaunch(CUgraphExec handle, CUstream stream) {
    CALL({
        stream = stream_for_work(stream);
        if (stream->capture) invalidate(*stream->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
        CUgraphExec_st &executable = executables[handle];
        Work replay = [graph = executable.graph, next = size_t(0)]() mutable {
            if (next == graph.nodes.size()) return Step::done;
            Step step = graph.nodes[next]();
            if (step == Step::done) next++;
            return step == Step::waiting ? step : Step::busy;
        };
        executable.last_launch = submit(stream, replay, executable.last_launch);
    });
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
    CALL(executables.remove(executable); *executable = {});
}

CUresult cuGraphDestroy(CUgraph graph) { CALL(graphs.remove(graph); *graph = {}); }

CUresult cuUserObjectCreate(CUuserObject *handle, void *pointer, CUhostFn destroy, unsigned count,
                            unsigned flags) {
    CALL({
        require(destroy && count > 0 && flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
        std::shared_ptr<void> object(pointer, [destroy](void *it) { call_on_host(destroy, it); });
        *handle = user_objects.add(new CUuserObject_st{std::vector(count, object), object});
    });
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned count) {
    CALL(release_references(object, count));
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject handle, unsigned count,
                                 unsigned flags) {
    CALL({
        require(count > 0 && !user_objects[handle].object.expired());
        graphs[graph].owned.push_back(handle->object.lock());
        if (flags & CU_GRAPH_USER_OBJECT_MOVE) release_references(handle, count);
    });
}
