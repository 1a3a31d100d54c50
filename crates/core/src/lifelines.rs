//! Ends a job on several hosts when a link is lost, or a rank that it cannot do without.
//!
//! Each rank has a lifeline to the next, so every rank and every host is watched. It has one more
//! to each host that it writes to, since two hosts can lose each other alone.
#![forbid(unsafe_code)]

use std::error::Error;
use std::io::{self, Write};
use std::net::{IpAddr, ToSocketAddrs};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use flint_net::{Lifelines, News, Peer};
use flint_os::process;

use crate::membership::MEMBERSHIP;
use crate::network::card_key;
use crate::runtime::locked;
use crate::settings::{LINK_TIMEOUT, Setting};
use crate::{Runtime, fault};

/// Time for the launcher to end the job, as it knows better why a rank has gone.
const GRACE: Duration = Duration::from_secs(2);
/// Three weeks. The kernel counts milliseconds in 31 bits.
const LONGEST_LIMIT: u64 = 21 * 24 * 3600;

static LINES: OnceLock<Lifelines> = OnceLock::new();
/// The hosts to which this process has started a line.
static WATCHED: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// Starts to take calls on `ip`, the network's own address if it has one. Returns what goes in
/// front of this rank's card.
pub(crate) fn open(rank: u32, ip: Option<IpAddr>, key: u64) -> Result<Vec<u8>, Box<dyn Error>> {
    let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
    let limit = limit()?;
    if limit.is_zero() {
        return Ok(b"\n".into());
    }
    let by_name = || {
        let mut addresses = (host.as_str(), 0).to_socket_addrs().ok()?.map(|it| it.ip());
        addresses.find(|ip| !ip.is_loopback())
    };
    let Some(ip) = ip.or_else(by_name) else {
        if rank == 0 {
            warn(&format!("{host} has no IP address under its name"));
        }
        return Ok(b"\n".into());
    };
    let lines = Lifelines::open(ip, Peer { rank, host }, key, limit)
        .map_err(|cause| format!("rank {rank} cannot listen on {ip}: {cause}"))?;
    let lines = LINES.get_or_init(|| lines);
    process::spawn_without_signals("flint-lifelines", move || keep(lines, rank, limit))?;
    Ok(format!("{}\n", lines.address()?).into())
}

/// Takes off what [`open`] put in front of the card of `rank`, and starts a line if one is due.
pub(crate) fn follow(rank: u32, mut published: Vec<u8>) -> Vec<u8> {
    let len = published.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let card = published.split_off(len);
    if let Some((lines, runtime)) = LINES.get().zip(Runtime::get()) {
        let (host, mut watched) = (runtime.host_of(rank), locked(&WATCHED));
        if let Err(place) = watched.binary_search(&host) {
            watched.insert(place, host);
            lines.watch(rank, String::from_utf8_lossy(&published).trim_end());
        }
    }
    card
}

/// Starts a line on which the end of a far rank shows, even if that is past.
pub(crate) fn watch_closely(rank: u32) -> io::Result<()> {
    let published = locked(&MEMBERSHIP).launcher().get_bytes(&card_key(rank), rank);
    let published = String::from_utf8_lossy(&published.map_err(io::Error::other)?).into_owned();
    let address = published.lines().next().filter(|address| !address.is_empty());
    let lacking = || format!("it needs an IP address on every host, and a {}", LINK_TIMEOUT.name);
    let (lines, address) = LINES.get().zip(address).ok_or_else(|| io::Error::other(lacking()))?;
    lines.watch_closely(rank, address);
    Ok(())
}

/// Call this when the process exits with MPI closed.
pub(crate) fn say_goodbye() {
    // A rank that is still in its last agreement must not wait for this one.
    LINES.get().filter(|_| !fault::is_tolerated()).inspect(|lines| lines.say_goodbye());
}

fn limit() -> Result<Duration, String> {
    let (value, Setting { name, .. }) = (LINK_TIMEOUT.value(), LINK_TIMEOUT);
    let seconds = value.parse().ok().filter(|&seconds| seconds <= LONGEST_LIMIT);
    let refusal = || format!("{name} is {value:?}; use whole seconds up to {LONGEST_LIMIT}, or 0");
    seconds.map(Duration::from_secs).ok_or_else(refusal)
}

fn keep(lines: &Lifelines, own: u32, limit: Duration) {
    // After MPI_Finalize nothing depends on the peers, which may even `_exit`.
    let is_done = || lines.is_closed() || MEMBERSHIP.try_lock().is_ok_and(|it| it.open == 0);
    let mut has_warned = false;
    loop {
        let (Peer { rank, host }, cause) = match lines.next_news() {
            _ if is_done() => continue,
            News::Vanished(peer) if fault::is_tolerated() => {
                fault::learn_of_death(peer.rank);
                continue;
            }
            News::Unreachable(peer, cause) if fault::is_tolerated() => {
                (peer, format!("whose death would go unnoticed without TCP: {cause}"))
            }
            News::Vanished(peer) => {
                std::thread::sleep(GRACE);
                (peer, "which has ended without MPI_Finalize".to_owned())
            }
            News::Silent(peer) => {
                let (seconds, name) = (limit.as_secs(), LINK_TIMEOUT.name);
                (peer, format!("which has been out of reach for over {seconds} s ({name})"))
            }
            News::Unreachable(Peer { rank, host }, cause) => {
                if !std::mem::replace(&mut has_warned, true) {
                    warn(&format!("rank {own} cannot reach rank {rank} on {host} by TCP: {cause}"));
                }
                continue;
            }
            // Beyond a cut, the launcher cannot end this rank.
            News::Doom => {
                lines.spread_doom();
                std::thread::sleep(GRACE);
                process::flush_c_streams();
                process::exit_at_once(1);
            }
        };
        if !is_done() {
            lines.spread_doom();
            Runtime::abort(
                1,
                &format!("flint: rank {own} has lost rank {rank} on {host}, {cause}"),
            );
        }
    }
}

fn warn(cause: &str) {
    let text = format!("flint: warning: a cut link may go unnoticed, since {cause}\n");
    _ = std::io::stderr().write_all(text.as_bytes());
}
