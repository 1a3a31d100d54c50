//! The memory that a process has attached to a dynamic window.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use super::area::Area;
use super::listing::Listing;
use super::{Window, memory};
use crate::runtime::locked;
use crate::{Error, ErrorClass, Result};

#[derive(Default)]
pub(super) struct Attached(Mutex<Regions>);

#[derive(Default)]
struct Regions {
    /// The end of each region, by its start.
    ends: BTreeMap<usize, usize>,
    /// The addresses of the regions without bytes, which may repeat.
    empty: Vec<usize>,
}

impl Regions {
    /// Whether regions that touch each other hold all of `range`.
    fn cover(&self, Range { mut start, end }: Range<usize>) -> bool {
        while start < end {
            match self.ends.range(..=start).next_back() {
                Some((_, &reach)) if reach > start => start = reach,
                _ => return false,
            }
        }
        true
    }
}

impl Attached {
    /// Whether all the bytes of an area are attached. A datatype's gaps need not be.
    pub fn holds(&self, area: Area<'_>) -> bool {
        let regions = locked(&self.0);
        area.span().is_some_and(|it| regions.cover(it) || area.runs().all(|run| regions.cover(run)))
    }

    pub fn add(&self, Range { start, end }: Range<usize>, listing: &Listing) -> Result<()> {
        let mut regions = locked(&self.0);
        if start == end {
            regions.empty.push(start);
            return Ok(());
        }
        if let Some((other, _)) = regions.ends.range(..end).next_back().filter(|it| *it.1 > start) {
            let message = format!(
                "base is {start:#x}, and that memory overlaps what is attached at {other:#x}"
            );
            return Err(Error::new(ErrorClass::RmaAttach, message));
        }
        regions.ends.insert(start, end);
        memory::offset_of(start..end)
            .into_iter()
            .for_each(|offset| listing.add(start..end, offset));
        Ok(())
    }
}

impl Window {
    /// Ends what [`attach`](Self::attach) began for the memory at `address`.
    pub fn detach(&self, address: usize) -> Result<()> {
        let mut regions = locked(&self.attached()?.0);
        if regions.ends.remove(&address).is_some() {
            self.site.controls.own().listing.remove(address);
        } else {
            let index = regions.empty.iter().rposition(|&it| it == address).ok_or_else(|| {
                let message = format!("base is {address:#x}, where no attached memory starts");
                Error::new(ErrorClass::RmaAttach, message)
            })?;
            regions.empty.swap_remove(index);
        }
        Ok(())
    }

    pub(super) fn attached(&self) -> Result<&Attached> {
        let other = || Error::new(ErrorClass::RmaFlavor, "the window is not dynamic");
        self.site.attached.as_ref().ok_or_else(other)
    }
}
