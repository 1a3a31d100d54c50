//! The receiving end of a channel. Its buffer is written only while it is active.

use std::collections::VecDeque;

use super::notes::{Kind, Mark};
use super::sending::outside;
use super::{End, Far, Farewell, Side};
use crate::lane::LaneState;
use crate::lane::inbound::oldest;
use crate::{Buffer, Error, ErrorClass, Result};

/// The link's credit that an early message costs beyond its bytes.
pub(super) const CHARGE_PER_MESSAGE: usize = 64;
/// An end keeps this much room for early data, so that short messages need no allocation.
const KEPT_ROOM: usize = 4 << 10;

#[derive(Default)]
pub(super) struct Receiving {
    /// The note that tells the sender of each start, if it wants one.
    pub credit: Option<Kind>,
    /// The size of the sender's buffer.
    pub promised: usize,
    /// The bytes that this start has received.
    received: usize,
    /// Whether the sender has failed to read some of this start's.
    has_lost: bool,
    early: Early,
    partitions: Option<Partitions>,
}

/// Data that came before its start.
#[derive(Default)]
struct Early {
    runs: VecDeque<(Mark, usize)>,
    bytes: VecDeque<u8>,
}

/// Which bytes have come. Data that comes in order is not counted partition by partition.
struct Partitions {
    bytes_each: usize,
    prefix: usize,
    /// For each partition, its bytes that came out of order.
    scattered: Vec<usize>,
    is_scattered: bool,
}

/// A zero for each partition.
pub(super) fn per_partition<T: Clone + Default>(count: usize) -> Result<Vec<T>> {
    let mut zeros = crate::room_for(count, "the partitions' states")?;
    zeros.resize(count, T::default());
    Ok(zeros)
}

impl Partitions {
    fn count(&mut self, offset: usize, len: usize) {
        if offset == self.prefix {
            self.prefix += len;
        } else if let Some(first) = offset.checked_div(self.bytes_each) {
            let starts = (first * self.bytes_each..offset + len).step_by(self.bytes_each);
            for (bytes, start) in self.scattered.iter_mut().skip(first).zip(starts) {
                *bytes += (offset + len).min(start + self.bytes_each) - offset.max(start);
            }
            self.is_scattered = true;
        }
    }

    fn has_all_of(&self, partition: usize) -> bool {
        let in_prefix = self.prefix.saturating_sub(partition * self.bytes_each);
        self.bytes_each > 0 && in_prefix + self.scattered[partition] >= self.bytes_each
    }

    fn reset(&mut self) {
        self.prefix = 0;
        if std::mem::take(&mut self.is_scattered) {
            self.scattered.fill(0);
        }
    }
}

impl Receiving {
    pub fn new(partitions: Option<usize>, bytes: usize) -> Result<Self> {
        let partitions = partitions.map(|count| -> Result<_> {
            let (bytes_each, scattered) =
                (bytes.checked_div(count).unwrap_or(0), per_partition(count)?);
            Ok(Partitions { bytes_each, prefix: 0, scattered, is_scattered: false })
        });
        let mut early = Early::default();
        if bytes <= KEPT_ROOM {
            early.runs.reserve_exact(1);
            early.bytes.reserve_exact(bytes);
        }
        Ok(Self { partitions: partitions.transpose()?, early, ..Self::default() })
    }

    #[inline(always)]
    fn store(&mut self, buffer: &Buffer, offset: usize, data: &[u8]) {
        buffer.write(offset, data);
        self.received += data.len();
        if let Some(partitions) = &mut self.partitions {
            partitions.count(offset, data.len());
        }
    }
}

impl End {
    #[inline(always)]
    pub(super) fn receiving(&mut self) -> &mut Receiving {
        match &mut self.side {
            Side::Receiving(receiving) => receiving,
            Side::Sending(_) => unreachable!("the end receives"),
        }
    }

    /// Stores data, keeps it for a later start, or drops it. Says whether it is done with it.
    #[inline(always)]
    fn take(&mut self, slots: &crate::lane::Slots, mark: Mark, data: &[u8]) -> bool {
        let Some(slot) = self.request else { return true };
        if self.is_active {
            self.receiving().store(&slots[slot].buffer, mark.offset(), data);
        } else {
            let Early { runs, bytes } = &mut self.receiving().early;
            runs.push_back((mark, data.len()));
            bytes.extend(data);
        }
        self.is_active
    }
}

impl LaneState {
    #[inline(always)]
    pub(super) fn start_receiving(&mut self, number: u32) {
        let end = self.end_mut(number);
        let (far, receiving) = (end.far, end.receiving());
        (receiving.received, receiving.has_lost) = (0, false);
        receiving.partitions.iter_mut().for_each(Partitions::reset);
        let has_early = !receiving.early.runs.is_empty();
        if let (Far::Joined(other), Some(credit)) = (far, receiving.credit) {
            self.tell_sender(number, credit, other, &[]);
        }
        if has_early {
            self.deliver_early(number);
        }
        match far {
            Far::Null => self.complete_channel(number, Some(0)),
            Far::Closed(_) | Far::Broken(_) if self.end_mut(number).is_active => {
                self.complete_channel(number, None)
            }
            _ => {}
        }
    }

    #[inline(never)]
    fn deliver_early(&mut self, number: u32) {
        // It may be the rest of a message whose start has failed.
        if matches!(self.end_mut(number).far, Far::Broken(_)) {
            return;
        }
        while let end @ End { is_active: true, .. } = &mut self.channels.ends[number as usize] {
            let buffer = &self.slots[end.request.expect("an active end is not freed")].buffer;
            let (peer, receiving) = (end.peer, end.receiving());
            let Some((mark, len)) = receiving.early.runs.pop_front() else { break };
            let mut bytes = std::mem::take(&mut receiving.early.bytes);
            let (front, back) = bytes.as_slices();
            let split = front.len().min(len);
            receiving.store(buffer, mark.offset(), &front[..split]);
            if split < len {
                receiving.store(buffer, mark.offset() + split, &back[..len - split]);
            }
            bytes.drain(..len);
            if receiving.early.runs.is_empty() {
                receiving.early.runs.shrink_to(KEPT_ROOM / size_of::<(Mark, usize)>());
                bytes.shrink_to(KEPT_ROOM.max(buffer.bytes()));
            }
            receiving.early.bytes = bytes;
            self.settle_data(peer, number, mark, len);
        }
    }

    /// Drops the early data of an end that is freed.
    pub(super) fn discard_early(&mut self, number: u32) {
        let end = self.end_mut(number);
        if let (peer, Side::Receiving(receiving)) = (end.peer, &mut end.side) {
            let runs = std::mem::take(&mut receiving.early).runs;
            runs.into_iter().for_each(|(mark, len)| self.settle_data(peer, number, mark, len));
        }
    }

    #[inline(always)]
    pub(super) fn handle_channel_data(&mut self, peer: u32, number: u32, mark: Mark, data: &[u8]) {
        if self.channels.ends[number as usize].take(&self.slots, mark, data) {
            self.settle_data(peer, number, mark, data.len());
        }
    }

    /// Handles the peer's oldest record, which is a `PIECE`. Says whether that ended the last
    /// active end.
    pub(in crate::lane) fn handle_piece(&mut self, peer: u32) -> bool {
        let (record, _) = oldest(&mut self.endpoint.peers, peer);
        let (header, len) = (record.header(), record.payload().len());
        let (number, mark) = (header.word, Mark(header.long));
        let is_taken =
            self.channels.ends[number as usize].take(&self.slots, mark, record.payload());
        record.consume(&mut self.endpoint.pool);
        if is_taken {
            self.settle_data(peer, number, mark, len);
        }
        is_taken && self.channels.active == 0
    }

    /// Accounts for data that has been stored or dropped.
    #[inline(always)]
    fn settle_data(&mut self, peer: u32, number: u32, mark: Mark, len: usize) {
        if mark.is_charged() {
            let len = if mark.is_lost() { mark.offset() } else { len };
            let charge = len + if mark.is_last() { CHARGE_PER_MESSAGE } else { 0 };
            self.endpoint.peers.get(peer).link.return_credit(charge);
        }
        let end = self.end_mut(number);
        if mark.is_lost() && end.is_active {
            end.receiving().has_lost = true;
        }
        if mark.is_last() && end.is_active {
            let Receiving { received, has_lost, .. } = *end.receiving();
            self.complete_channel(number, (!has_lost).then_some(received));
        } else if let Some(slot) = end.request {
            self.slots.attend_if_on_device(slot);
        }
    }

    pub(super) fn handle_ask(&mut self, number: u32) {
        let end = self.end_mut(number);
        end.receiving().credit = Some(Kind::Grant);
        // After its `Close`, an end says nothing.
        if let End { far: Far::Joined(other), request: Some(_), starts, .. } = *end
            && end.farewell != Farewell::Said
        {
            self.tell_sender(number, Kind::Grant, other, &[starts]);
        }
    }

    /// Whether all of a partition has come. It has if the receive is not active.
    #[inline(always)]
    pub fn has_arrived(&self, number: u32, partition: usize) -> Result<bool> {
        let end = &self.channels.ends[number as usize];
        let Side::Receiving(Receiving { partitions: Some(partitions), .. }) = &end.side else {
            return Err(Error::new(ErrorClass::Request, "the request is no partitioned receive"));
        };
        if partition >= partitions.scattered.len() {
            return Err(outside(&(partition..partition + 1), partitions.scattered.len()));
        }
        let has_come = match end.far {
            _ if end.is_active => partitions.has_all_of(partition),
            Far::Broken(cause) => return Err(cause.into()),
            _ => true,
        };
        match end.request.and_then(|slot| self.slots[slot].buffer.device()) {
            Some(data) if has_come => {
                let start = partition * partitions.bytes_each;
                data.has_stored(start..start + partitions.bytes_each)
            }
            _ => Ok(has_come),
        }
    }
}
