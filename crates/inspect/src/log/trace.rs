//! The trace: one file in the JSON format of Chrome's trace events, which Perfetto opens.
//!
//! Each rank spells its own events, and rank 0 writes those of one rank after another.

use std::fs::File;
use std::io::Write;

use flint_core::{Error, ErrorClass, Result};
use serde::Serialize;

use super::pairing::Paired;
use super::{End, Side};
use crate::crew::Crew;

/// Events travel in pieces of about this many bytes.
const PIECE: usize = 1 << 20;
/// Even with a host's name of 64 bytes, each escaped.
const LONGEST_EVENT: usize = 1024;
/// An arrow starts and ends a nanosecond inside a slice, and so a slice lasts at least this long.
const SHORTEST: i64 = 4;

#[derive(Default, Serialize)]
struct Event<'a> {
    name: &'a str,
    ph: &'a str,
    pid: u32,
    tid: u32,
    ts: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    dur: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cat: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bp: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<Details<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Details<'a> {
    Name { name: &'a str },
    Call(CallDetails),
}

#[derive(Clone, Copy, Default, Serialize)]
struct CallDetails {
    #[serde(skip_serializing_if = "Option::is_none")]
    peer: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    polls: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waited_for_rank: Option<u32>,
}

/// Opens the file at the start, when a bad name costs nothing. A spawned job has a file of its own.
pub fn create(path: &str, is_spawned: bool) -> Result<(String, File)> {
    let path = if is_spawned { format!("{path}.{}", std::process::id()) } else { path.into() };
    File::create(&path).map_err(|error| failure(&path, &error)).map(|file| (path, file))
}

fn failure(path: &str, error: &std::io::Error) -> Error {
    Error::new(ErrorClass::Other, format!("cannot write the trace to {path:?}: {error}"))
}

/// All ranks call this, and rank 0 has the file.
pub fn write(paired: &Paired, crew: &Crew, file: Option<(String, File)>) -> Result<()> {
    let full_at = crew.gather(paired.log.full_at)?.into_iter().flatten().flatten().min();
    let Some((path, mut file)) = file else {
        crew.receive::<()>(0)?;
        spell(paired, crew.rank(), |piece| crew.send(0, &piece))?;
        return crew.send(0, &"");
    };
    // After a failure the others' pieces are still taken, or they would wait for ever.
    let mut written = Ok(());
    let mut append = |piece: &str| {
        if written.is_ok() {
            written = file.write_all(piece.as_bytes());
        }
    };
    append("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    spell(paired, 0, |piece| {
        append(piece);
        Ok(())
    })?;
    for rank in 1..crew.size() {
        crew.send(rank, &())?;
        while let Some(piece) = Some(crew.receive::<String>(rank)?).filter(|it| !it.is_empty()) {
            append(&piece);
        }
    }
    append("\n]}\n");
    written.map_err(|error| failure(&path, &error))?;
    if let Some(full_at) = full_at.map(|it| it as f64 * 1e-9) {
        crate::print(&format!(
            "Flint: the trace is complete only up to {full_at:.6} s: raise FLINT_TRACE_LIMIT for more\n"
        ));
    }
    Ok(())
}

fn spell(paired: &Paired, rank: u32, mut emit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let (mut piece, mut room) = (String::new(), [0; LONGEST_EVENT]);
    let mut is_first = rank == 0;
    let mut add = |event: Event<'_>| {
        // Between events, so that no piece but the end's is empty.
        if piece.len() >= PIECE {
            emit(&std::mem::take(&mut piece))?;
        }
        piece += if std::mem::take(&mut is_first) { "\n" } else { ",\n" };
        let len = serde_json_core::to_slice(&event, &mut room).expect("an event is short");
        piece += &String::from_utf8_lossy(&room[..len]);
        Ok(())
    };
    names(paired, rank, &mut add)?;
    slices(paired, rank, &mut add)?;
    arrows(paired, rank, &mut add)?;
    emit(&piece)
}

/// An event at a time on a track. Viewers take 0 for the kernel's id, and a thread's for unique.
fn at(rank: u32, track: u32, time: i64) -> Event<'static> {
    let tid = (rank + 1).wrapping_mul(1 << 12).wrapping_add(track);
    Event { pid: rank + 1, tid, ts: time as f64 / 1e3, ..Event::default() }
}

type Add<'a> = &'a mut dyn FnMut(Event<'_>) -> Result<()>;

fn names(paired: &Paired, rank: u32, add: Add<'_>) -> Result<()> {
    let mut name = |what, track, name: &str| {
        add(Event { name: what, ph: "M", args: Some(Details::Name { name }), ..at(rank, track, 0) })
    };
    let host = rustix::system::uname();
    name("process_name", 0, &format!("rank {rank} on {}", host.nodename().to_string_lossy()))?;
    (0..).zip(&paired.log.tracks).try_for_each(|(track, it)| name("thread_name", track, &it.name))
}

fn slices(Paired { log, awaited, .. }: &Paired, rank: u32, add: Add<'_>) -> Result<()> {
    let mut ends = log.ends.iter().filter(|end| end.side != Side::Collective).collect::<Vec<_>>();
    ends.sort_by_key(|end| end.began);
    let mut ends = &ends[..];
    for (index, slice) in (0..).zip(&log.slices) {
        let own;
        (own, ends) = ends.split_at(ends.iter().take_while(|end| end.began == index).count());
        let message =
            if let [end] = own { end.peer.map(|peer| (peer, end.label as u32)) } else { None };
        let details = CallDetails {
            peer: message.map(|it| it.0),
            tag: message.map(|it| it.1),
            bytes: Some(slice.bytes).filter(|&bytes| bytes > 0),
            polls: Some(slice.idle_polls).filter(|&polls| polls > 0),
            waited_for_rank: awaited.get(&index).map(|it| it.process),
        };
        let dur = Some((slice.span.end - slice.span.start).max(SHORTEST) as f64 / 1e3);
        let (name, args) = (slice.name, Some(Details::Call(details)));
        add(Event { name, ph: "X", dur, args, ..at(rank, slice.track, slice.span.start) })?;
    }
    Ok(())
}

/// The receiver spells both ends of an arrow. Perfetto points it to the slice that starts later, and
/// a wait may start before its message does. So it ends in a slice of its own, at the wait's end.
fn arrows(Paired { log, counterparts, .. }: &Paired, rank: u32, add: Add<'_>) -> Result<()> {
    let mut has_target = vec![false; log.slices.len()];
    for (index, (end, sender)) in (0..).zip(log.ends.iter().zip(counterparts)) {
        let (
            End { side: Side::Receive | Side::ChannelReceive, ended: Some(slice), .. },
            Some(sender),
        ) = (end, sender)
        else {
            continue;
        };
        let is_first = !std::mem::replace(&mut has_target[*slice as usize], true);
        let slice = &log.slices[*slice as usize];
        let finish = slice.span.end.max(slice.span.start + SHORTEST);
        if is_first {
            let target = at(rank, slice.track, finish - 3);
            add(Event { name: "received", ph: "X", dur: Some(2e-3), ..target })?;
        }
        // "e" binds an end to the slice around it.
        let (cat, id, bp) = (Some("message"), Some(u64::from(rank) << 32 | index), Some("e"));
        let head = at(rank, slice.track, finish - 2);
        for (ph, event) in [("s", at(sender.process, sender.track, sender.at + 1)), ("f", head)] {
            add(Event { name: "message", ph, cat, id, bp, ..event })?;
        }
    }
    Ok(())
}
