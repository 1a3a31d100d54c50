//! Ways onto a network, and their worth.

use std::fmt;
use std::net::IpAddr;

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

impl Candidate {
    pub(super) fn class(&self) -> Class {
        match self.provider.as_str() {
            "efa" if self.subnet == "efa-direct" => Class::Unfit,
            "shm" | "sm2" | "efa-direct" => Class::Unfit,
            "cxi" | "efa" | "opx" | "psm2" | "gni" => Class::Native,
            "verbs;ofi_rxm" => Class::Verbs,
            "psm3" | "ucx" | "mlx" => Class::OtherHardware,
            "tcp" | "net" => Class::Tcp,
            "tcp;ofi_rxm" | "net;ofi_rxm" => Class::LayeredTcp,
            _ => Class::Slow,
        }
    }
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {} ({})", self.provider, self.interface, self.subnet)
    }
}
