//! Streams, their communicators, and messages between them.
#![deny(unsafe_code)]

use std::fmt::Write;

use flint_core::{self as core, ErrorClass, Gate, Result, StreamIndices};

use super::environment::info::checked_key;
use crate::abi::Abi;
use crate::args::{
    Address, Data, Handle, Handles, Length, Out, OutHandle, OutStatus, Rank, RecvTag, Source, Tag,
    Text, invalid,
};
use crate::object::{Comm, Info, Request, Stream};
use crate::state::runtime;

/// An unknown `type`, or none, is the CPU.
///
/// # Safety
/// The `value` of a `cudaStream_t` suits [`Gate::new`].
#[allow(unsafe_code, reason = "it takes the application's CUDA stream")]
pub unsafe fn stream_create<A: Abi>(
    info: Handle<A, Info>,
    stream: OutHandle<A, Stream>,
) -> Result<()> {
    let hints = info.hints()?;
    let new = match hints.text("type") {
        Some("cudaStream_t") => {
            Gate::require_gpu().map_err(|error| error.about("the hint type is cudaStream_t"))?;
            let text = hints.text("value");
            let handle = text.and_then(word_of_hex).ok_or_else(|| {
                let complaint = "but must be a cudaStream_t as MPIX_Info_set_hex writes it";
                invalid(
                    ErrorClass::InfoValue,
                    "the hint value",
                    text.unwrap_or("absent"),
                    complaint,
                )
            })?;
            // SAFETY: by the contract.
            core::Stream::on_gpu(runtime(), unsafe { Gate::new(handle) }?)
        }
        Some(kind @ "hipStream_t") => {
            let complaint = "but Flint supports only CUDA's streams";
            Err(invalid(ErrorClass::UnsupportedOperation, "the hint type", kind, complaint))
        }
        _ => core::Stream::new(runtime()),
    };
    stream.set(new?.into())
}

/// The stream ends with the last communicator and request that use it.
pub fn stream_free<A: Abi>(stream: OutHandle<A, Stream>) -> Result<()> {
    let handle = stream.handle();
    let hold = handle.get()?.take_hold();
    hold.ok_or_else(|| handle.error("which has been freed")).and_then(|_| stream.set_null())
}

pub fn stream_comm_create<A: Abi>(
    comm: Handle<A, Comm>,
    stream: Handle<A, Stream>,
    new: OutHandle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    new.set(comm.child(comm.with_stream(optional(stream)?)?))
}

pub fn stream_comm_create_multiplex<A: Abi>(
    comm: Handle<A, Comm>,
    streams: Handles<A, Stream>,
    new: OutHandle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    let streams: Vec<_> = streams.iter().map(optional).collect::<Result<_>>()?;
    new.set(comm.child(comm.with_streams(&streams)?))
}

pub(crate) fn optional<'call, A: Abi>(
    stream: Handle<A, Stream>,
) -> Result<Option<&'call core::Stream>> {
    Ok(stream.optional()?.map(|stream| &**stream))
}

pub fn comm_get_stream<A: Abi>(
    comm: Handle<A, Comm>,
    index: Length,
    stream: OutHandle<A, Stream>,
) -> Result<()> {
    stream.set_bits(comm.get()?.stream_handle(index.get()?).unwrap_or(A::MPIX_STREAM_NULL))
}

#[inline(always)]
pub fn stream_send<A: Abi>(
    data: Data<A>,
    to: Rank<A>,
    tag: Tag<A>,
    comm: Handle<A, Comm>,
    source: i32,
    dest: i32,
) -> Result<()> {
    let comm = comm.get()?;
    comm.stream_send(data.buffer()?, to.get(comm)?, tag.get()?, StreamIndices { source, dest })
}

#[inline(always)]
pub fn stream_isend<A: Abi>(
    data: Data<A>,
    to: Rank<A>,
    tag: Tag<A>,
    comm: Handle<A, Comm>,
    source: i32,
    dest: i32,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let (comm, at) = (comm.get()?, StreamIndices { source, dest });
    request.set_request(comm.stream_isend(data.buffer()?, to.get(comm)?, tag.get()?, at)?)
}

#[inline(always)]
pub fn stream_recv<A: Abi>(
    data: Data<A>,
    from: Source<A>,
    tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    source: i32,
    dest: i32,
    status: OutStatus<A>,
) -> Result<()> {
    let (comm, at) = (comm.get()?, StreamIndices { source, dest });
    status.report(comm.stream_recv(data.buffer()?, from.get(comm)?, tag.get()?, at))
}

#[inline(always)]
pub fn stream_irecv<A: Abi>(
    data: Data<A>,
    from: Source<A>,
    tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    source: i32,
    dest: i32,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let (comm, at) = (comm.get()?, StreamIndices { source, dest });
    request.set_request(comm.stream_irecv(data.buffer()?, from.get(comm)?, tag.get()?, at)?)
}

/// # Safety
/// `value` holds `size` bytes.
#[allow(unsafe_code, reason = "it reads the application's bytes")]
pub unsafe fn info_set_hex<A: Abi>(
    info: Handle<A, Info>,
    key: Text,
    value: Address,
    size: Length,
) -> Result<()> {
    let (info, key, size) = (info.get()?, checked_key(&key)?, size.get()?);
    if size > 0 && value.pointer.is_null() {
        return Err(invalid(ErrorClass::Arg, value.name, "NULL", "but value_size is not 0"));
    }
    // SAFETY: by the contract, and the pointer is not null.
    let bytes = (size > 0).then(|| unsafe { std::slice::from_raw_parts(value.pointer, size) });
    let text = hex(bytes.unwrap_or_default());
    if text.len() > A::MAX_INFO_VAL as usize {
        let complaint = format_args!("but its text exceeds MPI_MAX_INFO_VAL, {}", A::MAX_INFO_VAL);
        return Err(invalid(ErrorClass::InfoValue, "value_size", size, complaint));
    }
    info.lock().set(key, text);
    Ok(())
}

/// Two digits for each byte, in memory order, but `[n]` for a run of `n` zero bytes from 2 on.
fn hex(bytes: &[u8]) -> String {
    bytes.chunk_by(|&a, &b| a | b == 0).fold(String::new(), |mut text, run| {
        _ = match run {
            [byte] => write!(text, "{byte:02X}"),
            zeros => write!(text, "[{}]", zeros.len()),
        };
        text
    })
}

/// The word whose bytes give this [`hex`], in either case.
fn word_of_hex(mut text: &str) -> Option<usize> {
    let (mut bytes, mut len) = ([0; size_of::<usize>()], 0usize);
    while !text.is_empty() {
        if let Some(run) = text.strip_prefix('[') {
            let (zeros, rest) = run.split_once(']')?;
            (len, text) = (len.checked_add(zeros.parse().ok()?)?, rest);
        } else {
            let (digits, rest) = text.split_at_checked(2)?;
            *bytes.get_mut(len)? = u8::from_str_radix(digits, 16).ok()?;
            (len, text) = (len + 1, rest);
        }
    }
    (len == bytes.len()).then(|| usize::from_ne_bytes(bytes))
}

pub fn gpu_query_support<A: Abi>(gpu_type: i32, is_supported: Out<i32>) -> Result<()> {
    let known = [A::MPIX_GPU_SUPPORT_CUDA, A::MPIX_GPU_SUPPORT_ZE, A::MPIX_GPU_SUPPORT_HIP];
    if !known.contains(&gpu_type) {
        let complaint = "which is none of MPIX_GPU_SUPPORT_CUDA, _ZE and _HIP";
        return Err(invalid(ErrorClass::Arg, "gpu_type", gpu_type, complaint));
    }
    is_supported.set(if gpu_type == A::MPIX_GPU_SUPPORT_CUDA { query_cuda_support() } else { 0 })
}

pub fn query_cuda_support() -> i32 {
    flint_core::supports_cuda().into()
}

/// No buffer may lie in the memory of other vendors' GPUs.
pub fn supports_other_gpu() -> i32 {
    0
}
