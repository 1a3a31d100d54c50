//! Open files: opening, closing, and their properties.

mod access;
mod position;

use std::path::Path;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard};

use flint_core::{Comm, Error, ErrorClass, Face, Group, Info, Request, Result};

pub use self::access::{Access, Position};
pub use self::position::{Displacement, ViewDescription, Whence};
use crate::collective::Placement;
use crate::hints::Hints;
use crate::shared_pointer::SharedPointer;
use crate::storage::Storage;
use crate::task::{Turns, block_on, runtime, until};
use crate::team::Team;
use crate::view::View;
use crate::{Direction, Mode, Pending};

/// A file that the ranks of a communicator have open. If a collective call fails on any rank, it
/// fails on all, with the same class. That is why some take a `Result`, for what the caller has checked.
pub struct File(Arc<Open>);

struct Open {
    team: Team,
    storage: Storage,
    mode: Mode,
    placement: Placement,
    /// Whether the hosts' caches are right only under locks.
    needs_locks: bool,
    shared_pointer: SharedPointer,
    turns: Turns,
    /// The accesses that the worker has yet to finish.
    in_background: Arc<AtomicUsize>,
    /// Whether this rank may have made the file's name, and has not synced that.
    is_name_new: AtomicBool,
    /// Never held during a wait, a use of the file, or a callback.
    state: Mutex<State>,
}

struct State {
    view: Arc<View>,
    /// The individual file pointer.
    position: u64,
    hints: Hints,
    is_atomic: bool,
    split: Option<(Direction, Request)>,
}

impl File {
    /// Opens a file. Collective. The name may have a prefix such as `ufs:`.
    pub fn open(comm: &Comm, name: &Path, mode: Result<Mode>, info: &Info) -> Result<Self> {
        if comm.is_inter() {
            let message = "comm is an intercommunicator, which cannot open a file";
            return Err(Error::new(ErrorClass::Comm, message));
        }
        let open = block_on(comm, Open::new(Team(comm.dup()?), name, mode, info))?;
        Ok(Self(open.into()))
    }

    /// Closes the file, once its nonblocking accesses have ended. Collective.
    pub fn close(self) -> Result<()> {
        let open = &*self.0;
        let split = open.state().split.take().map(|(_, request)| request);
        let closed = open.in_turn(async {
            open.drain().await;
            let flushed = if open.mode.may_write() { open.storage.flush() } else { Ok(()) };
            let flushed = open.team.settle(flushed).await;
            open.shared_pointer.remove();
            let deletes = open.mode.delete_on_close && open.team.rank() == 0;
            let deleted = if deletes { crate::delete(&open.storage.absolute) } else { Ok(()) };
            flushed.and(open.team.settle(deleted).await)
        });
        split.map_or(Ok(()), |request| Pending::wait(request).map(drop)).and(closed)
    }

    /// Returns when every rank's earlier writes are on the disk. Collective.
    pub fn sync(&self) -> Result<()> {
        let open = &*self.0;
        open.in_turn(async {
            open.drain().await;
            let sync = || {
                if open.mode.may_write() {
                    open.storage.sync()?;
                }
                if open.is_name_new.load(Relaxed) {
                    open.storage.sync_name()?;
                    open.is_name_new.store(false, Relaxed);
                }
                Ok(())
            };
            open.team.settle(sync()).await
        })
    }

    /// The size in bytes.
    pub fn size(&self) -> Result<u64> {
        self.0.storage.size()
    }

    /// Shortens or lengthens the file. Collective.
    pub fn set_size(&self, size: i64) -> Result<()> {
        self.0.resize(size, Storage::set_size)
    }

    /// Reserves room on the disk for the first `size` bytes. Collective.
    pub fn preallocate(&self, size: i64) -> Result<()> {
        self.0.resize(size, Storage::preallocate)
    }

    /// How it was opened.
    pub fn mode(&self) -> Mode {
        self.0.mode
    }

    /// The ranks that have it open.
    pub fn group(&self) -> &Group {
        self.0.team.0.group()
    }

    /// Sets the origin of the errors that its requests report.
    pub fn set_face(&self, face: &Face) {
        self.0.team.0.set_face(face);
    }

    /// Changes the hints that rank 0's `info` names. Collective.
    pub fn set_hints(&self, checked: Result<()>, info: &Info) -> Result<()> {
        self.0.in_turn(self.0.set_hints(checked, info))
    }

    /// The hints in force.
    pub fn hints(&self) -> Info {
        let mut info = self.0.state().hints.info();
        let inherited = self.0.team.0.hints();
        let kinds = inherited.pairs().filter(|(key, _)| key.ends_with(b"memory_alloc_kinds"));
        kinds.for_each(|(key, value)| info.set(key, value));
        info
    }

    /// Makes each access indivisible for the others, or stops that. Collective.
    pub fn set_atomic(&self, is_atomic: bool) -> Result<()> {
        let open = &*self.0;
        open.in_turn(async {
            open.drain().await;
            same(&open.team, "flag", Ok(is_atomic), u64::from).await?;
            open.state().is_atomic = is_atomic;
            Ok(())
        })
    }

    /// Whether the file is in atomic mode.
    pub fn is_atomic(&self) -> bool {
        self.0.state().is_atomic
    }
}

impl Open {
    async fn new(team: Team, name: &Path, mode: Result<Mode>, info: &Info) -> Result<Self> {
        team.0.share_fate();
        let mode = mode.and_then(|mode| mode.check().map(|()| mode));
        let mode = same(&team, "amode", mode, Mode::code).await?;
        let host = team.0.group().processes().position(|process| runtime().is_near(process));
        let hosts = team.gather([host.expect("a rank is near itself") as u64]).await?;
        let placement = Placement::of(hosts.into_iter().map(|[host]| host));

        // Only rank 0 creates, and the others find what it has made.
        let is_first = team.rank() == 0;
        let first = team.settle(is_first.then(|| Storage::open(name, mode)).transpose()).await?;
        let existing = Mode { create: false, ..mode };
        let storage = first.map_or_else(|| Storage::open(name, existing), Ok);
        let with_end = |it: Storage| Ok((if mode.append { it.size()? } else { 0 }, it));
        let opened = storage.and_then(with_end);
        let facts = opened.as_ref().map_or([0; 2], |(end, it)| [*end, it.is_nfs.into()]);
        let ((_, storage), [position, is_nfs]) = team.agree(opened, facts).await?;

        let hosts = placement.hosts;
        let (view, hints) = (View::of_bytes().into(), Hints::default_for(team.size(), hosts));
        let open = Self {
            shared_pointer: SharedPointer::new(&team, &storage.absolute, hosts, position).await?,
            team,
            storage,
            mode,
            placement,
            needs_locks: is_nfs == 1 && hosts > 1,
            turns: Turns::default(),
            in_background: Arc::default(),
            is_name_new: (is_first && mode.create).into(),
            state: State { view, position, hints, is_atomic: false, split: None }.into(),
        };
        open.set_hints(Ok(()), info).await?;
        Ok(open)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Does a blocking collective call, after the nonblocking ones that started before it.
    fn in_turn<T>(&self, work: impl Future<Output = T>) -> T {
        block_on(&self.team.0, self.turns.take(&self.team.0, self.turns.next(), work))
    }

    async fn drain(&self) {
        // Pairs with the worker's decrement.
        until(|| (self.in_background.load(Acquire) == 0).then_some(())).await;
    }

    /// Agrees on `outcome` too.
    async fn set_hints<T>(&self, outcome: Result<T>, info: &Info) -> Result<T> {
        let own = self.state().hints.updated(info, self.team.size()).to_words();
        let offer = if self.team.rank() == 0 { own } else { Default::default() };
        let (value, agreed) = self.team.agree(outcome, offer).await?;
        self.state().hints = Hints::from_words(agreed);
        self.team.0.set_hints(info);
        Ok(value)
    }

    fn resize(&self, size: i64, resize: fn(&Storage, u64) -> Result<()>) -> Result<()> {
        let checked = self.permit(Direction::Write).and_then(|()| not_negative("size", size));
        self.in_turn(async {
            self.drain().await;
            let size = same(&self.team, "size", checked, u64::from).await?;
            let done = if self.team.rank() == 0 { resize(&self.storage, size) } else { Ok(()) };
            self.team.settle(done).await
        })
    }

    #[cold]
    fn refusal(&self, class: ErrorClass, complaint: &str) -> Error {
        Error::new(class, format!("{:?} {complaint}", self.storage.path))
    }
}

/// The argument of a collective call, if all ranks pass the same.
async fn same<T: Copy>(team: &Team, name: &str, value: Result<T>, code: fn(T) -> u64) -> Result<T> {
    let words = value.as_ref().map_or([0; 2], |&value| [code(value), !code(value)]);
    let (value, [largest, others]) = team.agree(value, words).await?;
    if largest != !others {
        return Err(Error::new(ErrorClass::NotSame, format!("{name} differs between the ranks")));
    }
    Ok(value)
}

fn not_negative(name: &str, value: i64) -> Result<u64> {
    let message = || format!("{name} is {value}, but must not be negative");
    u64::try_from(value).map_err(|_| Error::new(ErrorClass::Arg, message()))
}
