//! A rank's side of PMIx. A value travels when a rank asks for it, unless the barrier
//! [must collect](Connection::must_collect) all.

#[allow(unsafe_code)]
mod library;

use std::collections::HashMap;
use std::ffi::{CString, c_void};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;
use std::{env, fs};

use rustix::event::{EventfdFlags, eventfd};
use rustix::io::retry_on_intr;

use self::library::{Found, Info, Library, Process, Status, WHOLE_JOB};
use crate::Error;

/// How long a value may take to come from another host's server.
const FETCH_SECONDS: u32 = 300;

static CONNECTION: OnceLock<Result<Connection, Error>> = OnceLock::new();

/// This process's one connection to the launcher's server.
#[derive(Debug)]
pub struct Connection {
    library: Library,
    own: Process,
    pub size: u32,
    /// Readable when a barrier has ended with `barrier_status`.
    barrier_end: OwnedFd,
    barrier_status: AtomicI32,
}

/// Whether a launcher's variables name a rank and a server.
pub fn is_offered() -> bool {
    let is_set = |start: &str| {
        env::vars_os().any(|(name, _)| name.as_encoded_bytes().starts_with(start.as_bytes()))
    };
    ["PMIX_NAMESPACE", "PMIX_RANK", "PMIX_SERVER_URI"].into_iter().all(is_set)
}

/// Connects on the first call.
pub fn connection() -> Result<&'static Connection, Error> {
    CONNECTION.get_or_init(Connection::open).as_ref().map_err(Error::clone)
}

impl Connection {
    fn open() -> Result<Connection, Error> {
        let library = Library::load(c"libpmix.so.2").or_else(|cause| {
            launchers_library().and_then(|file| Library::load(&file).ok()).ok_or_else(|| {
                Error(format!(
                    "the launcher speaks PMIx, but its library cannot be loaded ({cause}); install \
                     libpmix 4 or later, add its folder to LD_LIBRARY_PATH, or use `srun --mpi=pmi2`"
                ))
            })
        })?;
        let barrier_end = eventfd(0, EventfdFlags::CLOEXEC).map_err(failed("wait for"))?;
        let own = flint_os::threads::adopting(|| library.init()).map_err(failed("reach"))?;
        let mut it = Connection { library, own, size: 0, barrier_end, barrier_status: 0.into() };
        let size = it.number(WHOLE_JOB, "pmix.job.size").filter(|&size| it.rank() < size);
        it.size = size.ok_or_else(|| Error("the PMIx server gives no size for the job".into()))?;
        Ok(it)
    }

    pub fn rank(&self) -> u32 {
        self.own.rank
    }

    pub fn namespace(&self) -> String {
        self.own.namespace()
    }

    pub fn appnum(&self) -> Option<u32> {
        self.number(self.rank(), "pmix.appnum")
    }

    pub fn universe_size(&self) -> Option<u32> {
        self.number(WHOLE_JOB, "pmix.univ.size")
    }

    pub fn hosts(&self) -> Option<Vec<u32>> {
        if self.number(WHOLE_JOB, "pmix.local.size") == Some(self.size) {
            return Some(vec![0; self.size as usize]);
        }
        // For remote ranks, `pmix.nodeid` is missing with PMIx 4.2, and wrong with 5.0 under Slurm.
        let mut numbers = HashMap::new();
        let host_of = |rank| {
            let Found::Text(name) = self.fact(rank, "pmix.hname")? else { return None };
            let next = numbers.len() as u32;
            Some(*numbers.entry(name).or_insert(next))
        };
        (0..self.size).map(host_of).collect()
    }

    /// What came with the connection. The server is not asked.
    fn fact(&self, rank: u32, key: &str) -> Option<Found> {
        self.library.get(&self.own, rank, key, &[Info::flag("pmix.optional")]).ok()
    }

    fn number(&self, rank: u32, key: &str) -> Option<u32> {
        if let Found::Number(number) = self.fact(rank, key)? { Some(number) } else { None }
    }

    pub fn put(&self, key: &str, bytes: &[u8]) -> Result<(), Error> {
        self.library.put(key, bytes).map_err(failed("store a value with"))
    }

    pub fn get(&self, key: &str, from: u32) -> Result<Vec<u8>, Error> {
        let patience = || Info::int("pmix.timeout", FETCH_SECONDS);
        let get = |how: &[Info]| self.library.get(&self.own, from, key, how);
        // A rank's values travel together, so the copy on this host may be from before `key`.
        let found = get(&[patience()]);
        let cause = match found.or_else(|_| get(&[patience(), Info::flag("pmix.get.refresh")])) {
            Ok(Found::Bytes(bytes)) => return Ok(bytes),
            Ok(_) => "it has another type".to_owned(),
            Err(cause) => cause,
        };
        Err(Error(format!("the launcher has no value for `{key}` from rank {from}: {cause}")))
    }

    pub fn enter_barrier(&'static self) -> Result<BorrowedFd<'static>, Error> {
        extern "C" fn done(status: Status, _: *mut c_void) {
            if let Some(Ok(connection)) = CONNECTION.get() {
                // Pairs with the load in `leave_barrier`.
                connection.barrier_status.store(status, Ordering::Release);
                _ = rustix::io::write(&connection.barrier_end, &1u64.to_ne_bytes());
            }
        }
        self.library.commit().map_err(failed("store values with"))?;
        self.library.fence(self.must_collect(), done);
        Ok(self.barrier_end.as_fd())
    }

    /// Slurm runs a barrier without data on its tree, which in 22.05 lets a host's ranks go before
    /// the other hosts' have come. With data it uses its ring, as it does for all if the user asks.
    fn must_collect(&self) -> bool {
        self.namespace().starts_with("slurm.")
            && env::var("SLURM_PMIX_FENCE").as_deref() != Ok("ring")
    }

    pub fn leave_barrier(&self) -> Result<(), Error> {
        retry_on_intr(|| rustix::io::read(&self.barrier_end, &mut [0; 8]))
            .map_err(failed("wait for"))?;
        let status = self.barrier_status.load(Ordering::Acquire);
        self.library.check(status).map_err(failed("meet the other ranks through"))
    }

    pub fn finalize(&self) -> Result<(), Error> {
        self.library.finalize().map_err(failed("leave"))
    }

    /// Waits a while for the server's answer, which does not come across a cut link.
    pub fn abort(&'static self, code: i32) {
        let (answered, answer) = std::sync::mpsc::channel::<()>();
        _ = std::thread::Builder::new().spawn(move || {
            self.library.abort(code);
            drop(answered);
        });
        _ = answer.recv_timeout(Duration::from_secs(5));
    }
}

fn failed<T: std::fmt::Display>(action: &str) -> impl Fn(T) -> Error {
    move |cause| Error(format!("cannot {action} the launcher's PMIx server: {cause}"))
}

/// The nearest ancestor that is no wrapper of this rank.
pub fn launcher_pid() -> Option<u32> {
    let mark = format!("PMIX_NAMESPACE={}", env::var("PMIX_NAMESPACE").ok()?);
    let is_wrapper = |pid: u32| {
        let variables = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
        variables.split(|&byte| byte == 0).any(|pair| pair == mark.as_bytes())
    };
    let parent_of = |pid: &u32| {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok()
    };
    let mut ancestors = std::iter::successors(Some(std::os::unix::process::parent_id()), parent_of);
    ancestors.find(|&pid| !is_wrapper(pid)).filter(|&pid| pid != 0)
}

/// A launcher from a private prefix brings a libpmix that the loader does not know of.
fn launchers_library() -> Option<CString> {
    let maps = fs::read_to_string(format!("/proc/{}/maps", launcher_pid()?)).ok()?;
    let line = maps.lines().find(|line| line.contains("/libpmix.so"))?;
    CString::new(&line[line.find('/')?..]).ok()
}
