//! Serves a rank's own windows, one at a time.

use std::collections::VecDeque;
use std::ops::Range;

use flint_core::{Result, SendMode};

use super::Setting;
use super::coverage::Coverage;
use super::order::{self, DATA, ORDER};
use super::schedule::Schedule;
use crate::Direction;
use crate::scratch::Scratch;
use crate::team::Parcel;
use crate::transfer::Part;

struct Aggregator<'a> {
    setting: &'a Setting<'a>,
    schedule: &'a Schedule<'a>,
    part: Option<Part<'a>>,
    /// The end of the last share of this rank's own stream.
    next: usize,
    /// The bytes of that stream that have moved, or the file's first failure. The exchange goes on
    /// after one, so that no rank is left waiting.
    outcome: Result<usize>,
    coverage: Coverage,
    answers: VecDeque<Parcel>,
}

/// Gives the file's outcome inside that of the messages.
pub async fn run(
    setting: &Setting<'_>,
    schedule: &Schedule<'_>,
    direction: Direction,
    part: Option<Part<'_>>,
) -> Result<Result<usize>> {
    let (coverage, answers) = Default::default();
    let mut this =
        Aggregator { setting, schedule, part, next: 0, outcome: Ok(0), coverage, answers };
    for window in schedule.windows_of(setting.team.rank()) {
        let extent = schedule.extent(window);
        let image = Scratch::new((extent.end - extent.start) as usize)?;
        match direction {
            _ if schedule.clients(window).next().is_none() => {}
            Direction::Read => this.read(window, extent, image).await?,
            Direction::Write => this.write(window, extent, image).await?,
        }
    }
    for answer in this.answers {
        answer.finish().await?;
    }
    Ok(this.outcome)
}

impl<'a> Aggregator<'a> {
    /// This rank's own part of a window, and its order.
    fn own_share(
        &mut self,
        extent: &Range<u64>,
    ) -> Result<Option<(Part<'a>, Range<usize>, Scratch)>> {
        let part = self.part.expect("a client has a part");
        let share = order::share(part, extent, self.next);
        self.next = share.end;
        let order = order::encode(part, &share, extent.start)?;
        Ok((!share.is_empty()).then_some((part, share, order)))
    }

    fn count(&mut self, len: usize) {
        self.outcome.iter_mut().for_each(|moved| *moved += len);
    }

    /// Uses the file, unless that has failed before.
    fn attempt<T>(
        &mut self,
        direction: Direction,
        extent: &Range<u64>,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Option<T> {
        let Setting { storage, locks, .. } = *self.setting;
        self.outcome.as_ref().ok()?;
        let done = if locks {
            storage.locked(direction, extent.clone(), || work(self))
        } else {
            work(self)
        };
        done.map_err(|error| self.outcome = Err(error)).ok()
    }

    async fn write(&mut self, window: u64, extent: Range<u64>, mut image: Scratch) -> Result<()> {
        let (team, origin) = (self.setting.team, extent.start);
        self.coverage.reset(image.len());
        let mut place = |coverage: &mut Coverage, order: &[u8], packed: &[u8]| {
            order::decode(order, 0).fold(packed, |rest, rows| {
                coverage.mark(rows);
                rows.scatter(0, &mut image, rest)
            });
        };
        for client in self.schedule.clients(window) {
            if client != team.rank() {
                let order = team.receive_whole(client, ORDER).await?;
                if !order.is_empty() {
                    let data = team.receive(client, DATA, order::bytes_in(&order))?;
                    place(&mut self.coverage, &order, &data.finish().await?.0);
                }
            } else if let Some((part, share, order)) = self.own_share(&extent)? {
                self.count(share.len());
                part.stream.lend(share, |packed| place(&mut self.coverage, &order, packed))?;
            }
        }
        self.attempt(Direction::Write, &extent, |this| this.flush(origin, &mut image));
        Ok(())
    }

    /// Writes the bytes of the image that some rank has given, and no others.
    fn flush(&self, origin: u64, image: &mut [u8]) -> Result<()> {
        let runs = self.coverage.runs();
        // Packs each run behind the first, which so stays where it is.
        let mut others = runs.clone();
        let Some(Range { start, mut end }) = others.next() else { return Ok(()) };
        let (mut count, mut packed_end) = (1, end);
        for run in others {
            image.copy_within(run.clone(), packed_end);
            (count, packed_end, end) = (count + 1, packed_end + run.len(), run.end);
        }
        let in_file = |run: Range<usize>| origin + run.start as u64..origin + run.end as u64;
        let (outline, packed) = ((in_file(start..end), count), &image[start..packed_end]);
        self.setting.storage.write_runs(outline, runs.map(in_file), packed)
    }

    async fn read(&mut self, window: u64, extent: Range<u64>, mut image: Scratch) -> Result<()> {
        let Setting { team, storage, .. } = *self.setting;
        let len =
            self.attempt(Direction::Read, &extent, |_| storage.read(extent.start, &mut image));
        image.truncate(len.unwrap_or(0));
        // An order ascends, so what the file lacks is its end.
        let pick = |order: &[u8], packed: &mut [u8]| {
            order::decode(order, 0)
                .fold(0, |done, rows| done + rows.gather(0, &image, &mut packed[done..]))
        };
        for client in self.schedule.clients(window) {
            if client != team.rank() {
                let order = team.receive_whole(client, ORDER).await?;
                if !order.is_empty() {
                    self.make_room().await?;
                    let mut answer = Scratch::new(order::bytes_in(&order))?;
                    let len = pick(&order, &mut answer);
                    answer.truncate(len);
                    self.answers.push_back(team.send(client, DATA, answer, SendMode::Standard)?);
                }
            } else if let Some((part, share, order)) = self.own_share(&extent)? {
                let len = part.stream.fill(share, |packed| Ok(pick(&order, packed)))?;
                self.count(len);
            }
        }
        Ok(())
    }

    /// Waits until the answers that are under way hold less than a window.
    async fn make_room(&mut self) -> Result<()> {
        const MOST_ANSWERS: usize = 32;
        while self.answers.len() >= MOST_ANSWERS
            || self.answers.iter().map(Parcel::staged_bytes).sum::<usize>() as u64
                >= self.schedule.size
        {
            self.answers.pop_front().expect("something is under way").finish().await?;
        }
        Ok(())
    }
}
