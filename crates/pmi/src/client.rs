//! A rank's side of PMI-1. Each request is one write and waits for its reply, as Slurm needs.

use std::io::Write;
use std::os::fd::BorrowedFd;

use crate::identity::{self, Identity};
use crate::socket::Socket;
use crate::wire::{self, field};
use crate::{Error, MAX_BYTES_LEN, MAX_KEY_LEN, MAX_VALUE_LEN, mapping};

/// A rank's connection to its launcher.
#[derive(Debug)]
pub struct Client {
    socket: Socket,
    input: Vec<u8>,
    /// The process that may use the socket. A fork holds a dead copy.
    owner: u32,
    has_left: bool,
    /// Under Flint's launcher, which of the rank's successive MPI programs this is.
    flint_run: Option<String>,
    store: String,
    rank: u32,
    size: u32,
    appnum: Option<u32>,
    universe_size: Option<u32>,
}

impl Client {
    /// Connects to the launcher. `None` means a job of one.
    ///
    /// Call it once per process: the first call takes the rank's identity, and from then on this
    /// process and its descendants get `None`.
    pub fn from_environment() -> Result<Option<Client>, Error> {
        identity::claim()?.map(Client::greet).transpose()
    }

    fn greet(Identity { socket, rank, size }: Identity) -> Result<Client, Error> {
        let mut client = Client {
            socket,
            input: Vec::new(),
            owner: std::process::id(),
            has_left: false,
            flint_run: None,
            store: String::new(),
            rank,
            size,
            appnum: None,
            universe_size: None,
        };
        let greeting = client.ask("init pmi_version=1 pmi_subversion=1", "response_to_init")?;
        client.flint_run = field(&greeting, wire::FLINT_SERVER).map(str::to_owned);
        let mut fact = |request, reply, key| match field(&greeting, key) {
            Some(value) => Ok(Some(value.to_owned())),
            None => Ok(field(&client.ask(request, reply)?, key).map(str::to_owned)),
        };
        let store = fact("get_my_kvsname", "my_kvsname", "kvsname")?;
        // A launcher that does not know these two answers -1.
        let appnum = fact("get_appnum", "appnum", "appnum")?;
        let universe_size = fact("get_universe_size", "universe_size", "size")?;
        client.store =
            store.ok_or_else(|| Error("the launcher names no key-value store".into()))?;
        client.appnum = appnum.and_then(|text| text.parse().ok());
        client.universe_size = universe_size.and_then(|text| text.parse().ok());
        Ok(client)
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
        // The ranks' libraries may come from different compilers, so this is no `DefaultHasher`.
        let words = [&self.store, "/", self.flint_run.as_deref().unwrap_or_default()].concat();
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        format!("{:016x}-{}", words.bytes().fold(0xcbf2_9ce4_8422_2325, mix), self.size)
    }

    /// Which of the launcher's programs this rank runs, if the launcher says.
    pub fn appnum(&self) -> Option<u32> {
        self.appnum
    }

    /// How many processes could usefully run, if the launcher says.
    pub fn universe_size(&self) -> Option<u32> {
        self.universe_size
    }

    /// The launcher's process on this host, an ancestor of its ranks.
    pub fn launcher_pid(&self) -> Option<u32> {
        self.socket.peer_pid()
    }

    /// Stores a value that all ranks can `get` after the next `barrier`. Key and value are
    /// printable ASCII without spaces, up to [`MAX_KEY_LEN`] and [`MAX_VALUE_LEN`] bytes.
    pub fn put(&mut self, key: &str, value: &str) -> Result<(), Error> {
        check_word("key", key, MAX_KEY_LEN)?;
        check_word("value", value, MAX_VALUE_LEN)?;
        let request = format!("put kvsname={} key={key} value={value}", self.store);
        self.ask(&request, "put_result").map(drop)
    }

    /// Waits until every rank has called it.
    pub fn barrier(&mut self) -> Result<(), Error> {
        self.enter_barrier()?;
        self.leave_barrier()
    }

    /// The first half of [`barrier`](Self::barrier). Returns what is readable once all are in it.
    pub fn enter_barrier(&mut self) -> Result<BorrowedFd<'static>, Error> {
        self.send("barrier_in").map(|()| self.socket.fd())
    }

    /// The second half. No request but an abort may come between the two.
    pub fn leave_barrier(&mut self) -> Result<(), Error> {
        self.reply_to("barrier_in", "barrier_out").map(drop)
    }

    /// The value that some rank has `put` under `key`.
    pub fn get(&mut self, key: &str) -> Result<String, Error> {
        check_word("key", key, MAX_KEY_LEN)?;
        let reply = self.ask(&format!("get kvsname={} key={key}", self.store), "get_result")?;
        let value = field(&reply, "value").map(str::to_owned);
        value.ok_or_else(|| Error(format!("the launcher has no value for `{key}`")))
    }

    /// Like [`put`](Self::put), for any bytes up to [`MAX_BYTES_LEN`]. No two ranks use one key,
    /// which has at most [`MAX_KEY_LEN`] - 4 characters.
    pub fn put_bytes(&mut self, key: &str, bytes: &[u8]) -> Result<(), Error> {
        check_word("key", key, MAX_KEY_LEN - 4)?;
        if bytes.len() > MAX_BYTES_LEN {
            return Err(Error(format!("the value of `{key}` is over {MAX_BYTES_LEN} bytes")));
        }
        let mut pieces = wire::pieces(bytes).enumerate();
        pieces.try_for_each(|(index, piece)| self.put(&format!("{key}.{index}"), &piece))
    }

    /// What rank `from` has given to [`put_bytes`](Self::put_bytes) before the last barrier.
    pub fn get_bytes(&mut self, key: &str, from: u32) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        for index in 0..=MAX_BYTES_LEN / wire::PIECE_LEN {
            match wire::add_piece(&self.get(&format!("{key}.{index}"))?, &mut bytes) {
                Some(wire::Piece::Last) => return Ok(bytes),
                Some(wire::Piece::More) => {}
                None => break,
            }
        }
        Err(Error(format!("the value of `{key}` from rank {from} is malformed")))
    }

    /// The launcher's number for the host of each rank, if it says. Only equality has a meaning.
    pub fn hosts(&mut self) -> Result<Option<Vec<u32>>, Error> {
        if self.is_flint() || identity::all_are_here(self.size) {
            return Ok(Some(vec![0; self.size as usize]));
        }
        self.send(&format!("get kvsname={} key=PMI_process_mapping", self.store))?;
        let reply = self.next_line()?;
        let text = field(&reply, "value").filter(|_| wire::is_success(&reply, "get_result"));
        Ok(text.and_then(|text| mapping::parse(text, self.size)))
    }

    /// Tells the launcher that this rank may now exit. No request works afterwards.
    pub fn finalize(&mut self) -> Result<(), Error> {
        self.ask("finalize", "finalize_ack")?;
        self.has_left = true;
        Ok(())
    }

    /// Whether [`finalize`](Self::finalize) is in force.
    pub fn has_left(&self) -> bool {
        self.has_left
    }

    /// Whether the launcher is Flint's.
    pub fn is_flint(&self) -> bool {
        self.flint_run.is_some()
    }

    /// Takes a [`finalize`](Self::finalize) back, which only Flint's launcher allows.
    pub fn resume(&mut self) -> Result<(), Error> {
        if self.is_flint() && std::mem::take(&mut self.has_left) {
            self.ask(wire::RESUME, wire::RESUME)?;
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
        if self.is_flint() {
            let text = wire::to_hex(message);
            if self.send(&format!("{request} {}={text}", wire::ABORT_TEXT)).is_ok() {
                return;
            }
        }
        if !message.is_empty() {
            let _ = std::io::stderr().write_all(format!("{message}\n").as_bytes());
        }
        // Exiting at once would race with the request, and the launcher would report a crash.
        if self.send(&request).is_ok() {
            self.socket.linger();
        }
    }

    fn send(&self, request: &str) -> Result<(), Error> {
        if self.has_left {
            return Err(Error("this rank has already left the job".into()));
        }
        if self.owner != std::process::id() {
            return Err(Error("a process forked from a rank is not part of the job".into()));
        }
        self.socket.send(format!("cmd={request}\n").as_bytes()).map_err(lost)
    }

    /// Sends `request`, and returns the reply if it is a successful `expected`.
    fn ask(&mut self, request: &str, expected: &str) -> Result<String, Error> {
        self.send(request)?;
        self.reply_to(request, expected)
    }

    fn next_line(&mut self) -> Result<String, Error> {
        loop {
            if let Some(line) = wire::take_line(&mut self.input) {
                return Ok(line);
            }
            if self.input.len() > wire::MAX_LINE_LEN {
                return Err(Error("the launcher's reply is not PMI-1".into()));
            }
            self.socket.receive(&mut self.input).map_err(lost)?;
        }
    }

    fn reply_to(&mut self, request: &str, expected: &str) -> Result<String, Error> {
        let reply = self.next_line()?;
        if wire::is_success(&reply, expected) {
            return Ok(reply);
        }
        Err(Error(format!("the launcher answered `{request}` with `{reply}`")))
    }
}

fn lost(cause: rustix::io::Errno) -> Error {
    Error(format!("lost the connection to the launcher: {cause}"))
}

fn check_word(what: &str, word: &str, limit: usize) -> Result<(), Error> {
    if (1..=limit).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Ok(());
    }
    Err(Error(format!("a PMI {what} is 1 to {limit} printable characters, no spaces: {word:?}")))
}
