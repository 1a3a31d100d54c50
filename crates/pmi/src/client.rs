//! A rank's connection to its launcher, whichever protocol that speaks.

use std::io::Write;
use std::os::fd::BorrowedFd;
use std::os::unix::net::UnixStream;

use crate::identity::{self, Identity, Offer};
use crate::{Error, MAX_BYTES_LEN, MAX_KEY_LEN, MAX_VALUE_LEN, pmi1, pmix, wire};

/// A rank's connection to its launcher.
#[derive(Debug)]
pub struct Client {
    link: Link,
    /// The process that may use the link. A fork holds a dead copy.
    owner: u32,
    has_left: bool,
    rank: u32,
    size: u32,
}

#[derive(Debug)]
pub(crate) enum Link {
    Pmi1(pmi1::Connection),
    Pmix(&'static pmix::Connection),
}

impl Client {
    /// Connects to the launcher. `None` means a job of one.
    ///
    /// Call it once per process: the first call takes the rank's identity, and from then on this
    /// process and its descendants get `None`.
    pub fn from_environment() -> Result<Option<Client>, Error> {
        let Some(Identity { offer, rank, size }) = identity::claim()? else { return Ok(None) };
        let link = match offer {
            Offer::Pmi1(socket) => Link::Pmi1(pmi1::Connection::open(socket)?),
            Offer::Pmix(connection) => Link::Pmix(connection),
        };
        Ok(Some(Client { link, owner: std::process::id(), has_left: false, rank, size }))
    }

    /// Joins a launcher that this process has started itself, as the one rank of a job.
    pub fn of_guest(socket: UnixStream) -> Result<Client, Error> {
        let link = Link::Pmi1(pmi1::Connection::open(socket.into())?);
        Ok(Client { link, owner: std::process::id(), has_left: false, rank: 0, size: 1 })
    }

    /// This process's rank in the job.
    pub fn rank(&self) -> u32 {
        self.rank
    }

    /// The number of ranks in the job.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// A short name that all ranks of this job share, and no other job.
    pub fn job_name(&self) -> String {
        let words = match &self.link {
            Link::Pmi1(it) => [&it.store, "/", it.flint_run.as_deref().unwrap_or("")].concat(),
            Link::Pmix(it) => it.namespace(),
        };
        // The ranks' libraries may come from different compilers, so this is no `DefaultHasher`.
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        format!("{:016x}-{}", words.bytes().fold(0xcbf2_9ce4_8422_2325, mix), self.size)
    }

    /// Which of the launcher's programs this rank runs, if the launcher says.
    pub fn appnum(&self) -> Option<u32> {
        // When Flint's mpiexec hands a job over, the launcher sees one program.
        let programs = identity::programs(self.size);
        if let Some(index) = programs.iter().position(|ranks| ranks.contains(&self.rank)) {
            return Some(index as u32);
        }
        match &self.link {
            Link::Pmi1(it) => it.appnum,
            Link::Pmix(it) => it.appnum(),
        }
    }

    /// How many processes could usefully run, if the launcher says.
    pub fn universe_size(&self) -> Option<u32> {
        match &self.link {
            Link::Pmi1(it) => it.universe_size,
            Link::Pmix(it) => it.universe_size(),
        }
    }

    /// The launcher's process on this host, an ancestor of its ranks.
    pub fn launcher_pid(&self) -> Option<u32> {
        match &self.link {
            Link::Pmi1(it) => it.socket.peer_pid(),
            Link::Pmix(_) => pmix::launcher_pid(),
        }
    }

    /// The launcher's number for the host of each rank, if it says. Only equality has a meaning.
    pub fn hosts(&mut self) -> Result<Option<Vec<u32>>, Error> {
        let (size, is_flint) = (self.size, self.is_flint());
        let placed = std::env::var(crate::PLACEMENT).ok();
        if let Some(hosts) = placed.and_then(|text| crate::mapping::parse(&text, size)) {
            return Ok(Some(hosts));
        }
        match self.link()? {
            Link::Pmi1(_) if is_flint || identity::all_are_here(size) => {
                Ok(Some(vec![0; size as usize]))
            }
            Link::Pmi1(it) => it.hosts(size),
            Link::Pmix(it) => Ok(it.hosts()),
        }
    }

    /// Stores a value that all ranks can `get` after the next `barrier`. Key and value are
    /// printable ASCII without spaces, up to [`MAX_KEY_LEN`] and [`MAX_VALUE_LEN`] bytes.
    pub fn put(&mut self, key: &str, value: &str) -> Result<(), Error> {
        check_word("key", key, MAX_KEY_LEN)?;
        check_word("value", value, MAX_VALUE_LEN)?;
        match self.link()? {
            Link::Pmi1(it) => it.put(key, value),
            Link::Pmix(it) => it.put(key, value.as_bytes()),
        }
    }

    /// The value that rank 0 has `put` under `key`. Only PMI-1 finds those of other ranks too.
    pub fn get(&mut self, key: &str) -> Result<String, Error> {
        check_word("key", key, MAX_KEY_LEN)?;
        match self.link()? {
            Link::Pmi1(it) => it.get(key),
            Link::Pmix(it) => Ok(String::from_utf8_lossy(&it.get(key, 0)?).into_owned()),
        }
    }

    /// Like [`put`](Self::put), for any bytes up to [`MAX_BYTES_LEN`]. No two ranks use one key,
    /// which has at most [`MAX_KEY_LEN`] - 4 characters.
    pub fn put_bytes(&mut self, key: &str, bytes: &[u8]) -> Result<(), Error> {
        check_word("key", key, MAX_KEY_LEN - 4)?;
        if bytes.len() > MAX_BYTES_LEN {
            return Err(Error(format!("the value of `{key}` is over {MAX_BYTES_LEN} bytes")));
        }
        match self.link()? {
            Link::Pmi1(it) => it.put_bytes(key, bytes),
            Link::Pmix(it) => it.put(key, bytes),
        }
    }

    /// What rank `from` has given to [`put_bytes`](Self::put_bytes) before the last barrier.
    pub fn get_bytes(&mut self, key: &str, from: u32) -> Result<Vec<u8>, Error> {
        check_word("key", key, MAX_KEY_LEN - 4)?;
        match self.link()? {
            Link::Pmi1(it) => it.get_bytes(key),
            Link::Pmix(it) => it.get(key, from),
        }
    }

    /// Waits until every rank has called it.
    pub fn barrier(&mut self) -> Result<(), Error> {
        self.enter_barrier()?;
        self.leave_barrier()
    }

    /// The first half of [`barrier`](Self::barrier). Returns what is readable once all are in it.
    pub fn enter_barrier(&mut self) -> Result<BorrowedFd<'static>, Error> {
        match self.link()? {
            Link::Pmi1(it) => it.enter_barrier(),
            Link::Pmix(it) => it.enter_barrier(),
        }
    }

    /// The second half. No request but an abort may come between the two.
    pub fn leave_barrier(&mut self) -> Result<(), Error> {
        match self.link()? {
            Link::Pmi1(it) => it.leave_barrier(),
            Link::Pmix(it) => it.leave_barrier(),
        }
    }

    /// Tells the launcher that this rank may now exit. No request works afterwards.
    pub fn finalize(&mut self) -> Result<(), Error> {
        match self.link()? {
            Link::Pmi1(it) => _ = it.ask("finalize", "finalize_ack")?,
            Link::Pmix(it) => it.finalize()?,
        }
        self.has_left = true;
        Ok(())
    }

    /// Whether [`finalize`](Self::finalize) is in force.
    pub fn has_left(&self) -> bool {
        self.has_left
    }

    /// Whether the launcher is Flint's.
    pub fn is_flint(&self) -> bool {
        matches!(&self.link, Link::Pmi1(it) if it.flint_run.is_some())
    }

    /// Takes a [`finalize`](Self::finalize) back, which only Flint's launcher allows.
    pub fn resume(&mut self) -> Result<(), Error> {
        if self.is_flint()
            && std::mem::take(&mut self.has_left)
            && let Link::Pmi1(it) = self.link()?
        {
            it.ask(wire::RESUME, wire::RESUME)?;
        }
        Ok(())
    }

    /// Tells Flint's launcher whether the job goes on if this rank dies.
    pub fn set_dispensable(&mut self, is_dispensable: bool) -> Result<(), Error> {
        if self.is_flint()
            && let Link::Pmi1(it) = self.link()?
        {
            let request = format!("{} value={}", wire::DISPENSABLE, u8::from(is_dispensable));
            it.ask(&request, wire::DISPENSABLE)?;
        }
        Ok(())
    }

    /// Asks the launcher to end the job, and returns when the caller should `_exit(code)`.
    ///
    /// Flint's mpiexec shows the `message` of the first rank that aborts, after that rank's
    /// output. Under other launchers, after `finalize` and in a fork, it goes to standard error.
    pub fn abort(&mut self, code: i32, message: &str) {
        let message = message.trim_end();
        let request = format!("abort exitcode={code}");
        if self.is_flint()
            && let Ok(Link::Pmi1(it)) = self.link()
            && it.send(&format!("{request} {}={}", wire::ABORT_TEXT, wire::to_hex(message))).is_ok()
        {
            return;
        }
        if !message.is_empty() {
            let _ = std::io::stderr().write_all(format!("{message}\n").as_bytes());
            await_reader_of_stderr();
        }
        match self.link() {
            // Exiting at once would race with the request, and the launcher would report a crash.
            Ok(Link::Pmi1(it)) if it.send(&request).is_ok() => it.socket.linger(),
            Ok(Link::Pmix(it)) => it.abort(code),
            _ => {}
        }
    }

    /// The link, if this process may use it.
    pub(crate) fn link(&mut self) -> Result<&mut Link, Error> {
        if self.has_left {
            return Err(Error("this rank has already left the job".into()));
        }
        if self.owner != std::process::id() {
            return Err(Error("a process forked from a rank is not part of the job".into()));
        }
        Ok(&mut self.link)
    }
}

/// Hydra drops what it has not read when it hears of an abort. This waits for a second at most.
fn await_reader_of_stderr() {
    let is_unread = || rustix::io::ioctl_fionread(std::io::stderr()).is_ok_and(|bytes| bytes > 0);
    for _ in (0..1000).take_while(|_| is_unread()) {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

fn check_word(what: &str, word: &str, limit: usize) -> Result<(), Error> {
    if (1..=limit).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Ok(());
    }
    Err(Error(format!("a PMI {what} is 1 to {limit} printable characters, no spaces: {word:?}")))
}
