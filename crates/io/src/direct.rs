//! Moves a stream between one rank and the file.
//!
//! Short runs that lie close together form a *cluster*. A read takes a cluster in one piece, holes
//! and all. A write never touches a hole.

#[cfg(test)]
mod tests;

use std::ops::Range;

use flint_core::{Error, Result};

use crate::memory::Stream;
use crate::scratch::Scratch;
use crate::storage::Storage;
use crate::view::{Rows, View};

/// Memory with gaps is packed in pieces that stay in the cache.
const STAGE: usize = 512 << 10;
/// A system call costs as much as copying about this many bytes.
const CALL: usize = 4096;
const CLUSTER_TO_READ: usize = 256 << 10;
const CLUSTER_TO_WRITE: usize = 2 << 20;
/// Bounds the memory for a cluster's description.
const MOST_PARTS: usize = 1 << 14;

/// Writes `stream` to the view's stream from `start` on.
pub fn write(storage: &Storage, view: &View, start: usize, stream: Stream<'_>) -> Result<()> {
    for piece in pieces(stream) {
        let range = start + piece.start..start + piece.end;
        stream.lend(piece, |mut packed| {
            for_each_cluster(view, range, CLUSTER_TO_WRITE, |cluster| {
                let own = packed.split_off(..bytes_in(cluster)).expect("the streams are equal");
                write_cluster(storage, cluster, own)
            })
        })??;
    }
    Ok(())
}

/// The reverse of [`write`]. It ends at the first byte that the file lacks, and counts the others.
pub fn read(storage: &Storage, view: &View, start: usize, stream: Stream<'_>) -> Result<usize> {
    for piece in pieces(stream) {
        let range = start + piece.start..start + piece.end;
        let len = stream.fill(piece.clone(), |packed| {
            let mut done = 0;
            let ended = for_each_cluster(view, range, CLUSTER_TO_READ, |cluster| {
                let room = &mut packed[done..][..bytes_in(cluster)];
                let len = read_cluster(storage, cluster, room)?;
                done += len;
                if len == room.len() { Ok(()) } else { Err(None::<Error>) }
            });
            ended.err().flatten().map_or(Ok(done), Err)
        })?;
        if len < piece.len() {
            return Ok(piece.start + len);
        }
    }
    Ok(stream.len())
}

fn pieces(stream: Stream<'_>) -> impl Iterator<Item = Range<usize>> {
    let (len, step) = (stream.len(), if stream.is_dense() { isize::MAX as usize } else { STAGE });
    (0..len).step_by(step).map(move |start| start..len.min(start + step))
}

fn bytes_in(cluster: &[Rows]) -> usize {
    cluster.iter().map(|rows| rows.bytes()).sum()
}

fn span_of(cluster: &[Rows]) -> Range<u64> {
    cluster[0].start..cluster[cluster.len() - 1].end()
}

/// Visits a range in order, as long runs and as ascending clusters that span at most `limit`.
fn for_each_cluster<E>(
    view: &View,
    range: Range<usize>,
    limit: usize,
    mut visit: impl FnMut(&[Rows]) -> Result<(), E>,
) -> Result<(), E> {
    let (mut cluster, whole) = (Vec::<Rows>::new(), range.len());
    view.walk(range, |rows| {
        let is_coarse = rows.pitch > CALL || rows.width == whole;
        let step = if is_coarse { 1 } else { limit / rows.pitch };
        for first in (0..rows.count).step_by(step) {
            let part = rows.part(first..rows.count.min(first + step));
            let is_long = part.width > CALL || part.width == whole;
            let joins = !is_long
                && cluster.len() < MOST_PARTS
                && cluster.last().is_some_and(|last| {
                    (last.end()..last.end() + CALL as u64).contains(&part.start)
                        && part.end() - cluster[0].start <= limit as u64
                });
            if !joins && !cluster.is_empty() {
                visit(&cluster)?;
                cluster.clear();
            }
            if is_long { visit(&[part])? } else { cluster.push(part) }
        }
        Ok(())
    })?;
    if cluster.is_empty() { Ok(()) } else { visit(&cluster) }
}

fn write_cluster(storage: &Storage, cluster: &[Rows], packed: &[u8]) -> Result<()> {
    let count = cluster.iter().map(|rows| rows.count).sum();
    let runs = cluster.iter().flat_map(|rows| rows.starts().map(|at| at..at + rows.width as u64));
    storage.write_runs((span_of(cluster), count), runs, packed)
}

fn read_cluster(storage: &Storage, cluster: &[Rows], packed: &mut [u8]) -> Result<usize> {
    let Range { start, end } = span_of(cluster);
    if end - start == packed.len() as u64 {
        return storage.read(start, packed);
    }
    let mut image = Scratch::new((end - start) as usize)?;
    let len = storage.read(start, &mut image)?;
    let gather = |done, rows: &Rows| done + rows.gather(start, &image[..len], &mut packed[done..]);
    Ok(cluster.iter().fold(0, gather))
}
