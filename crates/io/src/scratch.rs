//! Buffers that calls borrow, so that each does not fault in fresh pages.

use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use flint_core::{Result, room_for};

/// The most bytes and buffers that the process keeps between calls.
const KEPT_BYTES: usize = 16 << 20;
const KEPT_BUFFERS: usize = 32;

static SPARE: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());

/// Bytes of no particular value. They stay where they are when this moves.
#[derive(Default)]
pub struct Scratch {
    room: Vec<u8>,
    len: usize,
}

impl Scratch {
    pub fn new(len: usize) -> Result<Self> {
        if len == 0 {
            return Ok(Self::default());
        }
        let mut spare = SPARE.lock().unwrap();
        // The latest one is the likeliest to be in the cache.
        let size = len.checked_next_power_of_two().filter(|&it| it <= KEPT_BYTES).unwrap_or(len);
        if let Some(index) = spare.iter().rposition(|room| room.len() == size) {
            return Ok(Self { room: spare.remove(index), len });
        }
        drop(spare);
        let mut room = room_for(size, "a file's data")?;
        room.resize(size, 0);
        Ok(Self { room, len })
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if !(1..=KEPT_BYTES).contains(&self.room.len()) {
            return;
        }
        let mut spare = SPARE.lock().unwrap();
        spare.push(std::mem::take(&mut self.room));
        while spare.len() > KEPT_BUFFERS || spare.iter().map(Vec::len).sum::<usize>() > KEPT_BYTES {
            spare.remove(0);
        }
    }
}

impl Deref for Scratch {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.room[..self.len]
    }
}

impl DerefMut for Scratch {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.room[..self.len]
    }
}
