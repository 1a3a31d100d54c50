// Streams, events and host functions.
#include "state.h"

namespace {

IMMORTAL(per_thread_streams, std::map<std::pair<std::thread::id, uint64_t>, CUstream>);

Step nothing() { return Step::done; }

// What a query or a synchronisation waits for.
Ticket last_work(CUstream stream) {
    if (stream->capture) invalidate(*stream->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    refuse_if_unsafe_in_capture();
    if (stream == stream->context->legacy) {
        refuse_legacy_use_in_capture(stream->context);
        // It stands for the blocking streams too.
        for (CUstream other : streams)
            if (other->context == stream->context && other->flags == CU_STREAM_DEFAULT &&
                !other->pending.empty() && stream->pending.empty())
                return submit(stream, nothing);
    }
    return stream->pending.empty() ? nullptr : stream->pending.back();
}

Ticket last_record(CUevent handle) {
    CUevent_st &event = events[handle];
    usable(event.context);
    if (event.capture && !event.capture->ended)
        invalidate(*event.capture, CUDA_ERROR_CAPTURED_EVENT);
    require(!event.capture);
    refuse_if_unsafe_in_capture();
    return event.recorded;
}

void require_done(const Ticket &ticket) { require(!ticket || ticket->done, CUDA_ERROR_NOT_READY); }

CUstream create_stream(unsigned flags) {
    require(flags <= CU_STREAM_NON_BLOCKING);
    return streams.add(new CUstream_st{current_context(), flags});
}

void join_capture(CUstream stream, const CUevent_st &event) {
    require(!event.capture->ended);
    if (stream == stream->context->legacy)
        invalidate(*event.capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (stream->capture && stream->capture != event.capture)
        invalidate(*stream->capture, CUDA_ERROR_STREAM_CAPTURE_MERGE);
    stream->capture = event.capture;
    for (auto [other, nodes] : event.frontier)
        stream->frontier[other] = std::max(stream->frontier[other], nodes);
}

} // namespace

CUstream find_stream(CUstream handle) {
    if (!handle || handle == CU_STREAM_LEGACY) return current_context()->legacy;
    if (handle == CU_STREAM_PER_THREAD) {
        CUstream &own = per_thread_streams[{std::this_thread::get_id(), current_context()->id}];
        return own ? own : own = create_stream(CU_STREAM_DEFAULT);
    }
    usable(streams[handle].context);
    return handle;
}

CUstream stream_for_work(CUstream handle) {
    current_context();
    CUstream stream = find_stream(handle);
    if (stream == stream->context->legacy) refuse_legacy_use_in_capture(stream->context);
    require(!stream->capture || !stream->capture->invalid, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    return stream;
}

Ticket enqueue(CUstream stream, Work work, Ticket after) {
    if (!stream->capture) return submit(stream, std::move(work), after);
    stream->capture->graph->nodes.push_back(std::move(work));
    stream->frontier[stream]++;
    return nullptr;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) { CALL(*stream = create_stream(flags)); }

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int) {
    CALL(*stream = create_stream(flags));
}

CUresult cuStreamDestroy_v2(CUstream stream) {
    CALL(CUcontext context = streams[stream].context; streams.remove(stream); usable(context));
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
    CALL(*context = find_stream(stream)->context);
}

CUresult cuStreamGetFlags(CUstream stream, unsigned *flags) {
    CALL(*flags = find_stream(stream)->flags);
}

CUresult cuStreamGetId(CUstream stream, unsigned long long *id) {
    CALL(*id = find_stream(stream)->id);
}

CUresult cuStreamQuery(CUstream stream) { CALL(require_done(last_work(find_stream(stream)))); }

CUresult cuStreamSynchronize(CUstream stream) {
    CALL(stream = find_stream(stream); wait_for(stream->context, last_work(stream)));
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent handle, unsigned flags) {
    CALL({
        stream = stream_for_work(stream);
        CUevent_st &event = events[handle];
        require(flags == 0, CUDA_ERROR_NOT_SUPPORTED);
        if (event.capture) return join_capture(stream, event);
        if (!event.recorded) return;
        if (stream->capture) invalidate(*stream->capture, CUDA_ERROR_STREAM_CAPTURE_ISOLATION);
        submit(stream, nothing, event.recorded);
    });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *argument) {
    CALL({
        require(function);
        enqueue(stream_for_work(stream), [function, argument, call = Ticket()]() mutable {
            if (!call) call = call_on_host(function, argument);
            return call->done ? Step::done : Step::waiting;
        });
    });
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    CALL(require(flags < 8); *event = events.add(new CUevent_st{current_context(), flags}));
}

CUresult cuEventDestroy_v2(CUevent event) {
    CALL(events.remove(event); event->recorded = nullptr; usable(event->context));
}

CUresult cuEventRecord(CUevent handle, CUstream stream) {
    CALL({
        stream = stream_for_work(stream);
        CUevent_st &event = events[handle];
        require(event.context == stream->context, CUDA_ERROR_INVALID_HANDLE);
        event.capture = stream->capture;
        event.frontier = stream->frontier;
        event.recorded = stream->capture ? nullptr : submit(stream, nothing);
    });
}

CUresult cuEventQuery(CUevent event) { CALL(require_done(last_record(event))); }

CUresult cuEventSynchronize(CUevent event) {
    CALL(Ticket record = last_record(event); wait_for(event->context, record));
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    CALL({
        for (CUevent event : {start, end}) {
            require(last_record(event) && !(event->flags & CU_EVENT_DISABLE_TIMING),
                    CUDA_ERROR_INVALID_HANDLE);
            require_done(event->recorded);
        }
        auto time = end->recorded->finished - start->recorded->finished;
        *milliseconds = std::chrono::duration<float, std::milli>(time).count();
    });
}
