//! Dynamic processes: ports, spawning and published names.
//!
//! Each call has two roots find each other. The rest is the making of an intercommunicator.

mod door;
mod join;
mod launcher;
mod names;
mod port;
mod spawn;

use flint_net::{Fabric, Local};
use flint_transport::Medium;

pub use self::spawn::{Program, Tally};
use crate::runtime::other_error;
use crate::{Result, Runtime};

impl Runtime {
    /// Lets other jobs of this user on this machine reach this process.
    pub(crate) fn offer_local(&'static self) -> Result<()> {
        let network = self.network()?;
        if !network.has_carrier(Medium::Local) {
            network.add_carrier(Medium::Local, Box::new(Local::open().map_err(other_error)?));
        }
        Ok(())
    }

    /// Lets any process that has this one's card reach it, through libfabric.
    pub(crate) fn offer_fabric(&'static self) -> Result<()> {
        let network = self.network()?;
        if !network.has_carrier(Medium::Fabric) {
            let fabric = Fabric::open(&crate::settings::fabric_wishes()?).map_err(other_error)?;
            network.add_carrier(Medium::Fabric, Box::new(fabric));
        }
        Ok(())
    }

    /// This process's number for a card's owner, who is in this [realm](Local::realm).
    fn reach(&'static self, card: &[u8], realm: u64) -> Result<u32> {
        self.offer_local()?;
        if realm != Local::realm() {
            self.offer_fabric()?;
        }
        self.network()?.admit(card).map_err(other_error)
    }
}
