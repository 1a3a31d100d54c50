//! Which providers and interfaces this host has, and which are best.

use std::cmp::Reverse;
use std::fs;
use std::net::IpAddr;

use super::choice::{Candidate, Class};
use super::library::Library;
use super::offer::{Needs, Offer};
use crate::{Error, Frame};

/// What the user or the job asks of a [`Fabric`](super::Fabric). The default leaves all open.
#[derive(Clone, Debug, Default)]
pub struct Wishes {
    /// libfabric's file, if it is not the one that the loader finds.
    pub library: Option<String>,
    /// As in `tcp` or `verbs;ofi_rxm`.
    pub provider: Option<String>,
    /// An interface's or device's name, its subnet as libfabric writes it, or its address.
    pub interface: Option<String>,
    /// Whether to demand, and check, all that any hardware demands.
    pub strict: bool,
    /// Whether all peers are on this machine, so that only 127.0.0.1 is used.
    pub loopback: bool,
}

/// Where the kernel lists the devices that providers drive.
const DEVICE_CLASSES: [&str; 3] = ["/sys/class/infiniband", "/sys/class/cxi", "/sys/class/hfi1"];

/// The names of this host's RDMA devices.
fn rdma_devices() -> Vec<String> {
    let entries = DEVICE_CLASSES.iter().flat_map(fs::read_dir).flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

/// The limit that libfabric itself puts on its providers.
fn filter() -> Option<String> {
    std::env::var("FI_PROVIDER").ok().filter(|filter| !filter.is_empty())
}

impl Candidate {
    /// What to tell the user who gets this, if it is TCP beside an RDMA device and was not asked for.
    pub fn warning(&self, wishes: &Wishes) -> Option<String> {
        let is_asked =
            wishes.provider.is_some() || wishes.interface.is_some() || filter().is_some();
        if is_asked || wishes.loopback { None } else { self.warning_beside(&rdma_devices()) }
    }

    pub(super) fn warning_beside(&self, devices: &[String]) -> Option<String> {
        (self.is_tcp() && !devices.is_empty()).then(|| {
            format!(
                "Flint uses {self}, which is slower than the RDMA device {}. Some host lacks such \
                 a device, its port is down, or libfabric has no provider for it (see `fi_info \
                 -t FI_EP_RDM`). FLINT_FABRIC_PROVIDER=tcp accepts this",
                devices.join(", ")
            )
        })
    }
}

/// Whether no provider is named, and no device can be used.
pub fn leaves_only_tcp(wishes: &Wishes) -> bool {
    let has_no_device = wishes.loopback || rdma_devices().is_empty();
    wishes.provider.is_none() && filter().is_none() && has_no_device
}

/// The offers that these wishes allow, the best first. There is at least one.
pub fn offers(wishes: &Wishes, needs: &Needs) -> Result<Vec<(Candidate, Offer)>, Error> {
    let library = Library::get(wishes.library.as_deref())?;
    let filter = filter();
    let is_named =
        wishes.provider.is_some() || filter.as_ref().is_some_and(|it| !it.starts_with('^'));
    // To ask for any provider wakes them all, which takes tens of milliseconds.
    let names = match wishes.provider.as_deref() {
        Some("tcp") => vec![Some("net"), Some("tcp")],
        Some(name) => vec![Some(name)],
        None if leaves_only_tcp(wishes) => vec![Some("net"), Some("tcp")],
        None => vec![None],
    };
    let routes = fs::read_to_string("/proc/thread-self/net/route").unwrap_or_default();
    let mut found: Vec<(Candidate, Offer)> = Vec::new();
    for name in names {
        for offer in Offer::all(library, name, needs)? {
            let [provider, interface, subnet] = offer.names();
            let default_route = format!("{interface}\t00000000\t");
            let leads_out = routes.lines().any(|route| route.starts_with(&default_route));
            let candidate = Candidate { provider, interface, subnet, ip: offer.ip(), leads_out };
            if is_allowed(&candidate, wishes, is_named)
                && offer.rules().longest >= Frame::CAPACITY
                && !found.iter().any(|(known, _)| *known == candidate)
            {
                found.push((candidate, offer));
            }
        }
    }
    if found.is_empty() {
        return Err(nothing_fits(library, wishes, needs));
    }
    found.sort_by_cached_key(|(candidate, _)| {
        let interface = &candidate.interface;
        let speed = fs::read_to_string(format!("/sys/class/net/{interface}/speed"));
        let speed = speed.ok().and_then(|speed| speed.trim().parse::<u32>().ok());
        let is_ipv6 = candidate.ip.is_some_and(|ip| ip.is_ipv6());
        (candidate.reach(), candidate.class(), is_ipv6, Reverse(speed), !candidate.leads_out)
    });
    Ok(found)
}

fn is_allowed(candidate: &Candidate, wishes: &Wishes, is_named: bool) -> bool {
    let ip = candidate.ip;
    let is_wished = |wish: &String| {
        *wish == candidate.interface
            || *wish == candidate.subnet
            || ip.is_some_and(|ip| wish.parse() == Ok(ip))
    };
    let has_interface = match (wishes.loopback, &wishes.interface) {
        (true, _) => ip.map_or(is_named, |ip| ip.is_ipv4() && ip.is_loopback()),
        (false, Some(wish)) => is_wished(wish),
        (false, None) => true,
    };
    // Such an address holds the number of an interface, which means nothing on another host.
    let is_scoped = matches!(ip, Some(IpAddr::V6(ip)) if ip.is_unicast_link_local());
    let has_provider = match candidate.class() {
        Class::Unfit => false,
        // Its descriptor is always readable, so a waiting process would never sleep.
        _ if candidate.provider == "net;ofi_rxm" => false,
        Class::Slow => is_named,
        _ => true,
    };
    has_interface && has_provider && !is_scoped
}

fn nothing_fits(library: &Library, wishes: &Wishes, needs: &Needs) -> Error {
    let interface = if wishes.loopback { Some("lo".into()) } else { wishes.interface.clone() };
    let limits = [
        ("provider ", wishes.provider.clone()),
        ("FI_PROVIDER=", filter()),
        ("interface ", interface),
    ];
    let limits =
        limits.iter().filter_map(|(name, value)| Some(format!("{name}{}", value.as_ref()?)));
    let limits = limits.collect::<Vec<_>>().join(" and ");
    Error(format!(
        "libfabric {} offers no {}{}{limits}; `fi_info -t FI_EP_RDM` \
         lists what it has",
        library.version(),
        needs.purpose,
        if limits.is_empty() { "" } else { " with " },
    ))
}
