//! Ports, and the calls that connect to them and accept on them.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::net::Shutdown;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flint_net::Local;
use flint_os::process::random_word;

use super::door::{Door, Step};
use crate::comm::Peer;
use crate::runtime::{locked, other_error};
use crate::settings::CONNECT_TIMEOUT;
use crate::{Comm, Error, ErrorClass, Info, Result, Runtime};

const PREFIX: &str = "flint:";
/// What fits `MPI_MAX_PORT_NAME` in every ABI.
const LONGEST_NAME: usize = 255;
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// This process's ports, by their short numbers. Each has a socket that takes no data: its name shows
/// processes of this machine that the port is open. Others ask the network.
static OPEN: Mutex<BTreeMap<u32, (Port, UnixDatagram)>> = Mutex::new(BTreeMap::new());

/// All that a port's name says.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Port {
    realm: u64,
    /// Random, and no secret.
    number: u64,
    /// Random. Only a knock that has it is let in.
    token: u64,
    card: Vec<u8>,
}

fn port_error(cause: impl ToString) -> Error {
    Error::new(ErrorClass::Port, cause.to_string())
}

/// How long to wait for an accept, if there is a limit.
fn patience(hints: &Info) -> Result<Option<Duration>> {
    let text = hints.text("timeout").map_or_else(|| CONNECT_TIMEOUT.value(), String::from);
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.map(|limit| Some(limit).filter(|limit| !limit.is_zero())).ok_or_else(|| {
        let message = format!("the hint timeout, or {}, is {text:?}", CONNECT_TIMEOUT.name);
        Error::new(ErrorClass::Arg, message + "; use a number of seconds")
    })
}

impl Port {
    /// Opens a port that offers the carriers which this process has by now.
    pub fn open(runtime: &'static Runtime) -> Result<Self> {
        runtime.offer_local()?;
        let network = runtime.network()?;
        let (card, mut open) = (network.card(), locked(&OPEN));
        let mut draw = || -> io::Result<Option<Self>> {
            let (number, token) = (random_word()?, random_word()?);
            let port = Self { realm: Local::realm(), number, token, card: card.clone() };
            if open.contains_key(&port.short_number()) {
                return Ok(None);
            }
            let sign = UnixDatagram::bind_addr(&port.sign()?)?;
            sign.shutdown(Shutdown::Read)?;
            network.show(port.short_number(), true);
            open.insert(port.short_number(), (port.clone(), sign));
            Ok(Some(port))
        };
        loop {
            if let Some(port) =
                draw().map_err(|cause| other_error(cause).about("cannot open a port"))?
            {
                return Ok(port);
            }
        }
    }

    pub fn name(&self) -> String {
        let words = [self.realm, self.number, self.token].map(u64::to_le_bytes);
        PREFIX.to_owned()
            + &BASE64_URL_SAFE_NO_PAD.encode([words.as_flattened(), &self.card].concat())
    }

    fn named(name: &[u8]) -> Result<Self> {
        let decode = || {
            let text = name.trim_ascii().strip_prefix(PREFIX.as_bytes())?;
            let bytes = BASE64_URL_SAFE_NO_PAD.decode(text).ok()?;
            let (words, card) = bytes.split_at_checked(3 * size_of::<u64>())?;
            let word = |index: usize| u64::from_le_bytes(words.as_chunks().0[index]);
            Some(Self { realm: word(0), number: word(1), token: word(2), card: card.into() })
        };
        decode().ok_or_else(|| {
            let shown = name[..name.len().min(64)].escape_ascii();
            port_error(format!(
                "port_name is \"{shown}\", which Flint's MPI_Open_port did not give"
            ))
        })
    }

    /// The part of its number that messages carry.
    fn short_number(&self) -> u32 {
        (self.number % Step::NUMBERS) as u32
    }

    fn sign(&self) -> io::Result<SocketAddr> {
        SocketAddr::from_abstract_name(format!("flint-port-{:016x}", self.number))
    }

    fn require_open_here(&self) -> Result<()> {
        let is_open = locked(&OPEN).get(&self.short_number()).is_some_and(|it| it.0 == *self);
        if is_open { Ok(()) } else { Err(port_error("port_name is no open port of this process")) }
    }

    /// Fails if the port is known to be closed.
    fn look_for_sign(&self) -> Result<()> {
        let look = || UnixDatagram::unbound()?.connect_addr(&self.sign()?);
        let is_absent = || look().is_err_and(|error| error.kind() == ErrorKind::ConnectionRefused);
        if self.realm == Local::realm() && is_absent() {
            return Err(port_error("the port is closed, or its process has ended"));
        }
        Ok(())
    }

    /// Turns away those who wait.
    pub fn close(&self, runtime: &'static Runtime) -> Result<()> {
        self.require_open_here()?;
        locked(&OPEN).remove(&self.short_number());
        runtime.network()?.show(self.short_number(), false);
        // Another thread may be waiting to accept.
        runtime.doorbell().ring();
        let door = Door::new(runtime);
        while let Some((process, [_, attempt])) = door.take(None, Step::Knock, self.number)? {
            door.tell(process, Step::Reply, attempt, [0, 0])?;
        }
        Ok(())
    }

    /// Waits for a connector that has not given up.
    pub fn accept(&self, runtime: &'static Runtime) -> Result<Peer> {
        self.require_open_here()?;
        let (door, network) = (Door::new(runtime), runtime.network()?);
        loop {
            let knock = (None, Step::Knock, self.number);
            let (process, [token, attempt]) =
                door.await_message(knock, || self.require_open_here())?;
            let is_welcome = token == self.token;
            door.tell(process, Step::Reply, attempt, [is_welcome.into(), 0])?;
            let is_there = || if network.is_lost(process) { Err(port_error("")) } else { Ok(()) };
            let decision = (Some(process), Step::Decision, attempt);
            if is_welcome && matches!(door.await_message(decision, is_there), Ok((_, [1, _]))) {
                return Ok(Peer { process, label: [token, attempt] });
            }
        }
    }

    fn connect(&self, runtime: &'static Runtime, patience: Option<Duration>) -> Result<Peer> {
        static ATTEMPTS: AtomicU64 = AtomicU64::new(0);
        self.look_for_sign()?;
        let unreachable = |error: Error| port_error(error).about("the port is out of reach");
        let process = runtime.reach(&self.card, self.realm).map_err(unreachable)?;
        let (door, network, attempt) =
            (Door::new(runtime), runtime.network()?, ATTEMPTS.fetch_add(1, Relaxed));
        let (start, mut next_look) = (Instant::now(), BETWEEN_LOOKS);
        let go_on = || {
            let waited = start.elapsed();
            if let Some(limit) = patience.filter(|&limit| waited > limit) {
                return Err(port_error(format!(
                    "nobody has accepted in {} s",
                    limit.as_secs_f64()
                )));
            }
            if network.is_lost(process) {
                return Err(port_error("the port's process has ended, or is out of reach"));
            }
            if network.has_denied(process, self.short_number()) {
                return Err(port_error("the port is closed"));
            }
            if waited < next_look {
                return Ok(());
            }
            next_look = waited + BETWEEN_LOOKS;
            if self.realm != Local::realm() && !runtime.is_near(process) {
                network.inquire(process, self.short_number());
            }
            self.look_for_sign()
        };
        door.tell(process, Step::Knock, self.number, [self.token, attempt])?;
        let reply = door.await_message((Some(process), Step::Reply, attempt), go_on);
        if matches!(reply, Ok((_, [0, _]))) {
            return Err(port_error("the port is closed"));
        }
        door.tell(process, Step::Decision, attempt, [reply.is_ok().into(), 0])?;
        reply.map(|_| Peer { process, label: [self.token, attempt] })
    }
}

impl Runtime {
    /// Opens a port, and returns its name. Whoever has that can connect: through libfabric if that
    /// loads here, and otherwise only from this machine and as this user.
    pub fn open_port(&'static self) -> Result<String> {
        // A connector that needs it is told that there is no network in common.
        _ = self.offer_fabric();
        let port = Port::open(self)?;
        let name = port.name();
        if name.len() > LONGEST_NAME {
            port.close(self)?;
            return Err(other_error("the network's addresses are too long for a port's name"));
        }
        Ok(name)
    }

    /// Closes a port of this process.
    pub fn close_port(&'static self, name: &[u8]) -> Result<()> {
        Port::named(name)?.close(self)
    }
}

impl Comm {
    /// An intercommunicator with the next group that connects to a port of `root`. Every member
    /// calls this, and only the root runs `port_name`.
    pub fn accept(&self, root: u32, port_name: impl FnOnce() -> Result<Vec<u8>>) -> Result<Self> {
        let runtime = self.lane.runtime;
        self.link_roots(root, ErrorClass::Port, || Port::named(&port_name()?)?.accept(runtime))
    }

    /// The other side of [`accept`](Self::accept). The hint `timeout` is in seconds.
    pub fn connect(
        &self,
        root: u32,
        port: impl FnOnce() -> Result<(Vec<u8>, Info)>,
    ) -> Result<Self> {
        self.link_roots(root, ErrorClass::Port, || {
            let (name, hints) = port()?;
            let patience = patience(&hints)?;
            Port::named(&name)?.connect(self.lane.runtime, patience)
        })
    }
}
