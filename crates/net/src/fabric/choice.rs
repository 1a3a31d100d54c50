//! Ways onto a network, and the choice of one that all hosts of a job can use.
#![forbid(unsafe_code)]

#[cfg(test)]
mod tests;

use std::fmt;
use std::net::IpAddr;

use crate::Error;

/// How the names begin of interfaces that lead to containers and virtual machines.
const INNER_INTERFACES: [&str; 12] = [
    "docker", "br-", "virbr", "lxcbr", "lxdbr", "podman", "cni", "flannel", "cilium", "kube",
    "vboxnet", "vmnet",
];
/// How many of a host's candidates the others learn of.
const TOLD: usize = 16;

/// One provider on one interface.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// As in `tcp` or `verbs;ofi_rxm`.
    pub provider: String,
    /// The interface or the device: libfabric's domain.
    pub interface: String,
    /// libfabric's fabric, as in `10.1.0.0/16`.
    pub subnet: String,
    /// The interface's address, if the provider goes by IP.
    pub ip: Option<IpAddr>,
    /// Whether the host's default route uses the interface.
    pub leads_out: bool,
}

/// The kinds of provider, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// Made for one kind of device.
    Native,
    Verbs,
    /// These also run on plain verbs devices, where verbs is the usual choice.
    OtherHardware,
    Tcp,
    LayeredTcp,
    /// Used only if it is asked for.
    Slow,
    Unfit,
}

/// How far an interface probably leads, the farthest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Network,
    Link,
    Guests,
    Machine,
}

impl Candidate {
    pub(super) fn class(&self) -> Class {
        match self.provider.as_str() {
            "efa" if self.subnet == "efa-direct" => Class::Unfit,
            "shm" | "sm2" | "efa-direct" => Class::Unfit,
            "cxi" | "efa" | "opx" | "psm2" | "gni" => Class::Native,
            "verbs;ofi_rxm" => Class::Verbs,
            // It also runs on TCP, and is then slower than the providers that were made for that.
            "psm3" if !self.subnet.starts_with("TCP") && !self.subnet.starts_with("UDP") => {
                Class::OtherHardware
            }
            "ucx" | "mlx" => Class::OtherHardware,
            "tcp" | "net" => Class::Tcp,
            "tcp;ofi_rxm" => Class::LayeredTcp,
            _ => Class::Slow,
        }
    }

    pub(super) fn reach(&self) -> Reach {
        match self.ip {
            Some(ip) if ip.is_loopback() => Reach::Machine,
            _ if INNER_INTERFACES.iter().any(|name| self.interface.starts_with(name)) => {
                Reach::Guests
            }
            Some(IpAddr::V4(ip)) if ip.is_link_local() => Reach::Link,
            _ => Reach::Network,
        }
    }

    /// Whether the bytes go through the kernel's TCP.
    pub fn is_tcp(&self) -> bool {
        matches!(self.class(), Class::Tcp | Class::LayeredTcp)
    }

    /// What speaks for or against it, for people.
    pub fn merit(&self) -> String {
        let provider = match self.class() {
            Class::Native | Class::Verbs | Class::OtherHardware => "drives a device",
            Class::Tcp => "TCP",
            Class::LayeredTcp => "TCP with one more layer",
            Class::Slow | Class::Unfit => "asked for by name",
        };
        let interface = match self.reach() {
            Reach::Network if self.leads_out => ", on the default route",
            Reach::Network => "",
            Reach::Link => ", with a link-local address",
            Reach::Guests => ", on a bridge to containers or virtual machines",
            Reach::Machine => ", within this machine",
        };
        format!("{provider}{interface}")
    }

    /// The best of a survey as text, at about 40 bytes each.
    pub fn encode(survey: &[Self]) -> String {
        let lines = survey.iter().take(TOLD).map(|it| {
            let ip = it.ip.map(|ip| ip.to_string()).unwrap_or_default();
            let leads_out = u8::from(it.leads_out);
            format!("{}\t{}\t{}\t{ip}\t{leads_out}\n", it.provider, it.interface, it.subnet)
        });
        lines.collect()
    }

    /// Undoes [`encode`](Self::encode), and leaves out what is malformed.
    pub fn decode(text: &str) -> Vec<Self> {
        let decode = |line: &str| {
            let fields: Vec<_> = line.split('\t').collect();
            let [provider, interface, subnet, ip, leads_out] = fields[..] else { return None };
            let [provider, interface, subnet] = [provider, interface, subnet].map(String::from);
            Some(Self {
                provider,
                interface,
                subnet,
                ip: ip.parse().ok(),
                leads_out: leads_out == "1",
            })
        };
        text.lines().take(TOLD).filter_map(decode).collect()
    }

    fn is_ipv6(&self) -> bool {
        self.ip.is_some_and(|ip| ip.is_ipv6())
    }
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {} ({})", self.provider, self.interface, self.subnet)
    }
}

/// What all hosts of a job have in common. Each host's interface follows from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Agreement {
    /// One host's candidate.
    model: Candidate,
    /// Whether the hosts lie in different subnets, with routers between them.
    is_routed: bool,
}

impl Agreement {
    /// The best that these hosts share, by their [surveys](super::Fabric::survey):
    ///
    /// 1. a subnet in which they do not all have one address, as they do on Docker's bridge;
    /// 2. TCP on whatever interface leads out of each;
    /// 3. any subnet, which serves if the hosts are containers on one machine.
    pub fn among(surveys: &[Vec<Candidate>]) -> Result<Self, Error> {
        let models = surveys.first().map_or(&[][..], Vec::as_slice);
        let shared = |is_routed: bool, is_good: &dyn Fn(&[&Candidate]) -> bool| {
            let mut all = models.iter().map(|model| Self { model: model.clone(), is_routed });
            all.find(|agreement| {
                let picks = surveys.iter().map(|survey| agreement.pick(survey));
                picks.collect::<Option<Vec<_>>>().is_some_and(|picks| is_good(&picks))
            })
        };
        let reach = |picks: &[&Candidate]| picks.iter().map(|pick| pick.reach()).max();
        let are_apart = |picks: &[&Candidate]| {
            picks[0].ip.is_none() || picks.iter().any(|pick| pick.ip != picks[0].ip)
        };
        let is_open =
            |picks: &[&Candidate]| reach(picks) == Some(Reach::Network) && are_apart(picks);
        let agreement = shared(false, &is_open)
            .or_else(|| shared(true, &|picks| is_open(picks) && picks[0].class() >= Class::Tcp))
            .or_else(|| shared(false, &are_apart))
            .or_else(|| shared(false, &|_| true))
            .or_else(|| shared(true, &is_open));
        agreement.ok_or_else(|| disagreement(surveys))
    }

    /// A host's candidate under this agreement.
    pub fn pick<'a>(&self, survey: &'a [Candidate]) -> Option<&'a Candidate> {
        let model = &self.model;
        let alike =
            |it: &&Candidate| it.provider == model.provider && it.is_ipv6() == model.is_ipv6();
        let mut alike = survey.iter().filter(alike);
        if self.is_routed {
            alike.min_by_key(|it| (it.reach(), !it.leads_out))
        } else {
            alike.find(|it| it.subnet == model.subnet)
        }
    }

    /// As a line of text.
    pub fn encode(&self) -> String {
        format!(
            "{}{}",
            u8::from(self.is_routed),
            Candidate::encode(std::slice::from_ref(&self.model))
        )
    }

    /// Undoes [`encode`](Self::encode).
    pub fn decode(text: &str) -> Option<Self> {
        let (is_routed, model) = text.split_at_checked(1)?;
        Some(Self { model: Candidate::decode(model).pop()?, is_routed: is_routed == "1" })
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subnet = if self.is_routed { "any subnet" } else { &self.model.subnet };
        write!(f, "{} in {subnet}", self.model.provider)
    }
}

fn disagreement(surveys: &[Vec<Candidate>]) -> Error {
    let best = |host: usize| match surveys.get(host).and_then(|survey| survey.first()) {
        Some(candidate) => format!("host {host} has {candidate}"),
        None => format!("host {host} has none"),
    };
    let kind = |survey: &[Candidate]| survey.first().map(|it| (it.provider.clone(), it.reach()));
    let odd = surveys.iter().position(|survey| kind(survey) != kind(&surveys[0]));
    Error(format!(
        "the hosts have no network in common: at best {}, and {}. `flint info` lists a host's; \
         FLINT_FABRIC_PROVIDER and FLINT_FABRIC_INTERFACE choose one",
        best(0),
        best(odd.unwrap_or(1))
    ))
}
