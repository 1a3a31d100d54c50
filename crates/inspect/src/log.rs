//! One rank's record of its calls, for the profile and the trace.
//!
//! The totals cover the whole run. Slices and ends are kept until they reach the limit.

mod pairing;
pub mod profile;
pub mod trace;

use std::cell::Cell;
use std::ops::Range;

use flint_core::{Queue, Status, StreamIndices, Tag};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Route, Traffic, Work, clock};

/// Polls that find nothing are one slice, unless they lie this many nanoseconds apart.
const POLL_GAP: i64 = 100_000;

thread_local!(static TRACK: Cell<Option<u32>> = const { Cell::new(None) });

pub struct Log {
    limit: usize,
    /// Whether a call that does not communicate gets a slice too.
    is_trace: bool,
    started: i64,
    full_at: Option<i64>,
    totals: FxHashMap<&'static str, Totals>,
    /// The time in calls, but for those that callbacks have made.
    inside: i64,
    tracks: Vec<Track>,
    slices: Vec<Slice>,
    ends: Vec<End>,
    /// By id.
    queues: FxHashMap<usize, QueueLog>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Totals {
    calls: u64,
    time: i64,
    sent: u64,
    received: u64,
}

/// A thread or a queue.
struct Track {
    name: String,
    is_queue: bool,
    last: Option<u32>,
}

/// A call, or an item of a queue.
struct Slice {
    name: &'static str,
    track: u32,
    /// How many polls it stands for, if they have found nothing.
    idle_polls: u32,
    span: Range<i64>,
    bytes: u64,
}

/// This rank's part in a message or a collective.
#[derive(Clone, Copy)]
struct End {
    side: Side,
    context: u64,
    /// The other process, or a collective's first member. Absent while it is unknown.
    peer: Option<u32>,
    /// A tag with any stream indices, or the number of a collective.
    label: u64,
    /// The slices that have begun and ended it.
    began: u32,
    ended: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Side {
    Send,
    Receive,
    Probe,
    ChannelSend,
    ChannelReceive,
    Collective,
    Cancelled,
}

#[derive(Default)]
struct QueueLog {
    track: Option<u32>,
    /// What the next waitall ends.
    started: Vec<u32>,
}

/// What is known of a call so far.
pub struct Timing {
    name: &'static str,
    is_the_programs: bool,
    pub span: Range<i64>,
    pub is_idle_poll: bool,
    sent: u64,
    received: u64,
    slice: Option<u32>,
    /// Present if the call has enqueued an item, with that item's slice if it has one.
    item: Option<Option<u32>>,
}

/// What is known of work that has begun.
#[derive(Default)]
pub struct Operation {
    /// The call for which its received bytes count.
    pub call: &'static str,
    /// Of its send or collective, and of its receive.
    ends: [Option<u32>; 2],
}

impl Timing {
    pub fn new(name: &'static str, is_the_programs: bool) -> Self {
        let (span, slice, item) = (0..0, None, None);
        Self { name, is_the_programs, span, is_idle_poll: false, sent: 0, received: 0, slice, item }
    }

    pub fn count_bytes(&mut self, sent: usize, received: usize) {
        self.sent += sent as u64;
        self.received += received as u64;
    }
}

impl End {
    fn address(&mut self, work: &Work, Route { rank, tag }: Route) {
        let StreamIndices { source, dest } = match work.traffic {
            Traffic::Messages { indices: Some(indices), .. } => indices,
            _ => StreamIndices { source: 0, dest: 0 },
        };
        self.peer = work.party.process(rank).filter(|_| tag != Tag::ANY && source >= 0);
        self.label = u64::from(tag.0 as u32) | (source as u64) << 32 | (dest as u64) << 48;
    }
}

impl Log {
    pub fn new(limit: usize, is_trace: bool) -> Self {
        Self {
            limit,
            is_trace,
            started: clock::now(),
            full_at: None,
            totals: FxHashMap::default(),
            inside: 0,
            tracks: Vec::new(),
            slices: Vec::new(),
            ends: Vec::new(),
            queues: FxHashMap::default(),
        }
    }

    /// The world model is open. Its start counts only if a session has come first.
    pub fn start(&mut self) {
        self.own_track();
        if self.totals.is_empty() {
            self.started = clock::now();
        }
    }

    fn has_room(&mut self, timing: &Timing) -> bool {
        if self.slices.len() + self.ends.len() >= self.limit {
            self.full_at.get_or_insert(timing.span.start);
        }
        self.full_at.is_none()
    }

    fn add_track(&mut self, is_queue: bool) -> u32 {
        let number = self.tracks.iter().filter(|it| it.is_queue == is_queue).count();
        let name = match is_queue {
            true => format!("queue {number}"),
            false if flint_os::process::is_library_thread() => format!("thread {number}, Flint's"),
            false => format!("thread {number}"),
        };
        self.tracks.push(Track { name, is_queue, last: None });
        self.tracks.len() as u32 - 1
    }

    fn own_track(&mut self) -> u32 {
        let track = TRACK.get().unwrap_or_else(|| self.add_track(false));
        TRACK.set(Some(track));
        track
    }

    fn add_slice(&mut self, timing: &Timing, track: u32) -> u32 {
        let (name, span) = (timing.name, timing.span.clone());
        self.slices.push(Slice { name, track, idle_polls: 0, span, bytes: 0 });
        self.slices.len() as u32 - 1
    }

    fn call_slice(&mut self, timing: &mut Timing) -> u32 {
        let slice = timing.slice.unwrap_or_else(|| {
            let track = self.own_track();
            let slice = self.add_slice(timing, track);
            *self.tracks[track as usize].last.insert(slice)
        });
        *timing.slice.insert(slice)
    }

    fn add_end(&mut self, timing: &mut Timing, side: Side, context: u64) -> Option<u32> {
        self.has_room(timing).then(|| {
            let began = timing.item.flatten().unwrap_or_else(|| self.call_slice(timing));
            self.ends.push(End { side, context, peer: None, label: 0, began, ended: None });
            self.ends.len() as u32 - 1
        })
    }

    fn add_message(
        &mut self,
        timing: &mut Timing,
        side: Side,
        work: &Work,
        route: Route,
    ) -> Option<u32> {
        let end = self.add_end(timing, side, work.party.context)?;
        self.ends[end as usize].address(work, route);
        Some(end)
    }

    /// `party` is a context and its first member. `round` is a collective's number, and for a
    /// persistent one that of its start.
    fn add_collective(
        &mut self,
        timing: &mut Timing,
        party: (u64, u32),
        round: (u64, u64),
    ) -> Option<u32> {
        let index = self.add_end(timing, Side::Collective, party.0)?;
        let end = &mut self.ends[index as usize];
        (end.peer, end.label) = (Some(party.1), round.0 ^ round.1 << 36);
        Some(index)
    }

    fn close(&mut self, timing: &mut Timing, end: u32) {
        self.ends[end as usize].ended =
            timing.item.unwrap_or_else(|| Some(self.call_slice(timing)));
    }

    pub fn begin(&mut self, timing: &mut Timing, work: &Work, round: (u64, u64)) -> Operation {
        timing.count_bytes(work.sent, 0);
        let mut add = |side, route: Option<Route>| self.add_message(timing, side, work, route?);
        let ends = match work.traffic {
            Traffic::Messages { send, receive, .. } => {
                [add(Side::Send, send), add(Side::Receive, receive)]
            }
            Traffic::Probe(route) => [None, add(Side::Probe, Some(route))],
            Traffic::Channel { route, is_send: true } => {
                [add(Side::ChannelSend, Some(route)), None]
            }
            Traffic::Channel { route, .. } => [add(Side::ChannelReceive, Some(route)), None],
            Traffic::Collective { .. } => {
                [self.add_collective(timing, (work.party.context, work.party.first), round), None]
            }
        };
        Operation { call: timing.name, ends }
    }

    /// Without a status, a receive counts as full.
    pub fn end(
        &mut self,
        timing: &mut Timing,
        done: Operation,
        work: &Work,
        status: Option<Status>,
    ) {
        let is_cancelled = status.is_some_and(|it| it.cancelled);
        for end in done.ends.into_iter().flatten() {
            self.close(timing, end);
            if is_cancelled {
                self.ends[end as usize].side = Side::Cancelled;
            }
        }
        if let Some((end, Status { source, tag, .. })) = done.ends[1].zip(status) {
            self.ends[end as usize].address(work, Route { rank: source, tag });
        }
        let received =
            status.filter(|_| work.receive().is_some()).map_or(work.received, |it| it.bytes);
        if done.call == timing.name {
            timing.count_bytes(0, received);
        } else if received > 0 {
            self.totals.entry(done.call).or_default().received += received as u64;
            let began =
                done.ends.into_iter().flatten().next().map(|it| self.ends[it as usize].began);
            began.into_iter().for_each(|it| self.slices[it as usize].bytes += received as u64);
        }
    }

    /// A receive that has failed may have taken any message.
    pub fn doubt(&mut self, timing: &mut Timing, work: &Work) {
        if work.receive().is_some() {
            self.add_end(timing, Side::Receive, work.party.context);
        }
    }

    /// The call has been a blocking collective that moves no data.
    pub fn meet(&mut self, timing: &mut Timing, party: (u64, u32), round: (u64, u64)) {
        self.add_collective(timing, party, round)
            .into_iter()
            .for_each(|end| self.close(timing, end));
    }

    /// Gives the slice of the call's item, which [`pass`](Self::pass) must end.
    pub fn enqueue(&mut self, timing: &mut Timing, queue: &Queue) -> Option<u32> {
        let item = (self.is_trace && !queue.is_on_gpu() && self.has_room(timing)).then(|| {
            let known = self.queues.entry(queue.id()).or_default().track;
            let track = known.unwrap_or_else(|| self.add_track(true));
            self.queues.entry(queue.id()).or_default().track = Some(track);
            self.add_slice(timing, track)
        });
        *timing.item.insert(item)
    }

    /// A queue has done an item, which it began once that was enqueued and the one before was done.
    pub fn pass(&mut self, item: u32, now: i64) {
        let before = self.tracks[self.slices[item as usize].track as usize].last.replace(item);
        let before = before.map_or(i64::MIN, |it| self.slices[it as usize].span.end);
        let span = &mut self.slices[item as usize].span;
        *span = span.start.max(before)..now;
    }

    pub fn start_in(&mut self, queue: &Queue, timing: &mut Timing, work: &Work, round: (u64, u64)) {
        let ends = self.begin(timing, work, round).ends;
        timing.count_bytes(0, work.received);
        self.queues.entry(queue.id()).or_default().started.extend(ends.into_iter().flatten());
    }

    pub fn wait_all_in(&mut self, queue: &Queue, timing: &mut Timing) {
        let started = self.queues.get_mut(&queue.id()).map(|it| std::mem::take(&mut it.started));
        started.into_iter().flatten().for_each(|end| self.close(timing, end));
    }

    pub fn leave(&mut self, timing: &mut Timing) {
        let time = timing.span.end - timing.span.start;
        let totals = self.totals.entry(timing.name).or_default();
        totals.add(Totals { calls: 1, time, sent: timing.sent, received: timing.received });
        self.inside += if timing.is_the_programs { time } else { 0 };
        if self.is_trace
            && timing.slice.is_none()
            && !self.extend_polls(timing)
            && self.has_room(timing)
        {
            let slice = self.call_slice(timing);
            self.slices[slice as usize].idle_polls = timing.is_idle_poll.into();
        }
        if let Some(slice) = timing.item.flatten().or(timing.slice) {
            self.slices[slice as usize].bytes += timing.sent + timing.received;
        }
    }

    fn extend_polls(&mut self, timing: &Timing) -> bool {
        let last = TRACK
            .get()
            .filter(|_| timing.is_idle_poll)
            .and_then(|it| self.tracks[it as usize].last);
        let Some(last) = last.map(|it| &mut self.slices[it as usize]) else { return false };
        let follows = (0..POLL_GAP).contains(&(timing.span.start - last.span.end));
        let extends = follows && last.name == timing.name && last.idle_polls > 0;
        if extends {
            (last.span.end, last.idle_polls) = (timing.span.end, last.idle_polls.saturating_add(1));
        }
        extends
    }
}

impl Totals {
    fn add(&mut self, other: Self) {
        self.calls += other.calls;
        self.time += other.time;
        self.sent += other.sent;
        self.received += other.received;
    }
}
