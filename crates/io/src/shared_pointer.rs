//! The shared file pointer.
//!
//! Collective calls need no storage for it: they end an *epoch*, and each rank then knows the pointer.
//! Only independent calls need a counter of how far it has moved since. That is a small file under a
//! lock. On one host it has no name, and else it lies beside the data from first use until closing.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex};

use flint_core::Result;
use rustix::fs::{MemfdFlags, memfd_create};

use crate::failure::of_system;
use crate::storage::lock::RangeLock;
use crate::team::Team;

pub struct SharedPointer {
    counter: Counter,
    state: Mutex<State>,
    epoch_ended: Condvar,
}

enum Counter {
    /// The file has one rank.
    Unneeded,
    /// Rank 0 holds it, and all ranks reach it through a path in `/proc`.
    Unnamed {
        path: PathBuf,
        identity: [u64; 2],
        _held: Option<File>,
    },
    Beside(PathBuf),
}

#[derive(Default)]
struct State {
    epoch: u64,
    /// The pointer at the start of the epoch.
    base: u64,
    /// How far this rank has moved it since.
    moved: u64,
    /// Whether another thread is ending the epoch.
    is_ending: bool,
    counter: Option<File>,
}

impl SharedPointer {
    /// Collective. `data` is the absolute path of the file.
    pub async fn new(team: &Team, data: &Path, hosts: usize, base: u64) -> Result<Self> {
        let counter = match team.size() {
            1 => Counter::Unneeded,
            _ => Counter::choose(team, data, hosts).await?,
        };
        let state = State { base, ..State::default() }.into();
        Ok(Self { counter, state, epoch_ended: Condvar::new() })
    }

    /// Moves the pointer on, and gives its old value.
    pub fn advance(&self, by: u64) -> Result<u64> {
        // The thread that ends the epoch makes progress meanwhile.
        let entered = self.epoch_ended.wait_while(self.state.lock().unwrap(), |it| it.is_ending);
        let state = &mut *entered.unwrap();
        let moved = match &self.counter {
            Counter::Unneeded => state.moved,
            Counter::Unnamed { path, .. } | Counter::Beside(path) => state
                .count(|| self.counter.open(path), by)
                .map_err(|cause| of_system("keep the shared file pointer in", path, cause))?,
        };
        state.moved = state.moved.saturating_add(by);
        Ok(state.base.saturating_add(moved))
    }

    /// Ends the epoch, and moves the pointer on by each rank's amount, in rank order. Gives where
    /// this rank's part starts. Collective.
    pub async fn advance_in_order(&self, team: &Team, by: u64) -> Result<u64> {
        let moved = {
            let mut state = self.state.lock().unwrap();
            state.is_ending = true;
            state.moved
        };
        let gathered = team.gather([moved, by]).await;
        let mut state = self.state.lock().unwrap();
        state.is_ending = false;
        self.epoch_ended.notify_all();
        let gathered = gathered?;
        let base = gathered.iter().map(|words| words[0]).fold(state.base, u64::saturating_add);
        let after =
            |ranks| gathered[..ranks].iter().map(|it| it[1]).fold(base, u64::saturating_add);
        (state.epoch, state.base, state.moved) = (state.epoch + 1, after(gathered.len()), 0);
        Ok(after(team.rank() as usize))
    }

    /// Every rank calls this with the same value, in the call that has ended the epoch.
    pub fn restart_at(&self, base: u64) {
        self.state.lock().unwrap().base = base;
    }

    /// Removes the counter's name. No rank uses it any more.
    pub fn remove(&self) {
        let was_used = self.state.lock().unwrap().counter.take().is_some();
        if let (Counter::Beside(path), true) = (&self.counter, was_used) {
            // Every user tries, and the first succeeds.
            drop(fs::remove_file(path));
        }
    }
}

impl State {
    /// Adds to the counter, which holds an epoch and the distance moved in it.
    fn count(&mut self, open: impl FnOnce() -> io::Result<File>, by: u64) -> io::Result<u64> {
        let file = match &mut self.counter {
            Some(file) => file,
            none => none.insert(open()?),
        };
        let mut words = [[0; 8]; 2];
        let _lock = RangeLock::new(file, 0..size_of_val(&words) as u64, true)?;
        // A new counter is empty.
        file.read_at(words.as_flattened_mut(), 0)?;
        let [epoch, moved] = words.map(u64::from_le_bytes);
        let moved = if epoch == self.epoch { moved } else { 0 };
        let words = [self.epoch, moved.saturating_add(by)].map(u64::to_le_bytes);
        file.write_all_at(words.as_flattened(), 0).map(|()| moved)
    }
}

fn identity(file: fs::Metadata) -> [u64; 2] {
    [file.dev(), file.ino()]
}

impl Counter {
    fn open(&self, path: &Path) -> io::Result<File> {
        let is_named = matches!(self, Self::Beside(_));
        let file =
            OpenOptions::new().read(true).write(true).create(is_named).mode(0o600).open(path)?;
        match self {
            // Its descriptor's number may have been used again.
            Self::Unnamed { identity: wanted, .. } if identity(file.metadata()?) != *wanted => {
                Err(io::Error::other("rank 0 has let go of the file"))
            }
            _ => Ok(file),
        }
    }

    async fn choose(team: &Team, data: &Path, hosts: usize) -> Result<Self> {
        let makes = team.rank() == 0 && hosts == 1;
        let made = makes.then(|| memfd_create("flint-file-pointer", MemfdFlags::CLOEXEC).ok());
        let made = made.flatten().map(File::from);
        let offer = made.as_ref().and_then(|file| {
            let [device, inode] = identity(file.metadata().ok()?);
            Some([std::process::id().into(), file.as_raw_fd() as u64, device, inode])
        });
        let [process, descriptor, device, inode] = offer.unwrap_or_default();
        let token = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
        let ((), [process, descriptor, device, inode, token]) =
            team.agree(Ok(()), [process, descriptor, device, inode, token]).await?;

        // In another PID namespace the path is nothing, or something else.
        let path = PathBuf::from(format!("/proc/{process}/fd/{descriptor}"));
        let is_far =
            process == 0 || fs::metadata(&path).ok().map(identity) != Some([device, inode]);
        Ok(match team.agree(Ok(()), [is_far.into()]).await?.1 {
            [0] => Self::Unnamed { path, identity: [device, inode], _held: made },
            _ => Self::Beside(data.with_file_name(format!(".flint-pointer-{token:016x}"))),
        })
    }
}
