//! Asking libfabric what it offers.

use std::ffi::{CString, c_int};
use std::net::IpAddr;
use std::ptr::{NonNull, null, null_mut};

use super::abi::*;
use super::library::{Library, check, shielded, text};
use super::nic::Rules;
use crate::Error;

/// What an endpoint must be able to do.
pub struct Needs {
    pub capabilities: u64,
    /// The `FI_ORDER_` bits.
    pub order: u64,
    pub threading: c_int,
    pub progress: c_int,
    /// The registration modes that the caller obeys.
    pub registration: c_int,
    /// For messages.
    pub purpose: &'static str,
}

/// One provider on one interface: an `fi_info` of our own.
pub struct Offer {
    pub library: &'static Library,
    info: NonNull<fi_info>,
}

// SAFETY: plain memory, which this value owns.
unsafe impl Send for Offer {}

impl Offer {
    /// A copy of `info`, or a blank one for null.
    ///
    /// # Safety
    /// `info` is null or from libfabric.
    unsafe fn copy_of(library: &'static Library, info: *const fi_info) -> Result<Self, Error> {
        // SAFETY: the caller's promise.
        let info = NonNull::new(unsafe { (library.dupinfo)(info) });
        Ok(Self { library, info: info.ok_or_else(|| Error("libfabric has no memory".into()))? })
    }

    /// What this provider, or any, offers for these needs, in libfabric's order.
    pub fn all(
        library: &'static Library,
        provider: Option<&str>,
        needs: &Needs,
    ) -> Result<Vec<Self>, Error> {
        let provider = provider.map(CString::new).transpose();
        let provider = provider.map_err(|error| Error(error.to_string()))?;
        // SAFETY: a blank `fi_info` has all its attributes, and frees the name with them. The list
        // is read before it is freed.
        unsafe {
            let blank = Self::copy_of(library, null())?;
            let hints = &mut *blank.raw();
            hints.caps = needs.capabilities;
            hints.mode = FI_CONTEXT | FI_CONTEXT2;
            (*hints.ep_attr).r#type = FI_EP_RDM;
            ((*hints.tx_attr).msg_order, (*hints.rx_attr).msg_order) = (needs.order, needs.order);
            let domain = &mut *hints.domain_attr;
            domain.threading = needs.threading;
            domain.data_progress = needs.progress;
            domain.resource_mgmt = FI_RM_ENABLED;
            domain.mr_mode = needs.registration;
            if let Some(name) = provider {
                (*hints.fabric_attr).prov_name = libc::strdup(name.as_ptr());
            }
            let mut list = null_mut();
            match shielded(|| (library.getinfo)(library.api(), null(), null(), 0, hints, &mut list))
            {
                code if code == -FI_ENODATA => return Ok(Vec::new()),
                code => check("fi_getinfo", code)?,
            }
            let items =
                std::iter::successors(NonNull::new(list), |item| NonNull::new(item.as_ref().next));
            let offers = items.map(|item| Self::copy_of(library, item.as_ptr())).collect();
            (library.freeinfo)(list);
            offers
        }
    }

    pub fn raw(&self) -> *mut fi_info {
        self.info.as_ptr()
    }

    /// The provider's name, the domain's and the fabric's.
    pub fn names(&self) -> [String; 3] {
        // SAFETY: an offer has all its attributes, whose names are null or strings.
        unsafe {
            let info = self.info.as_ref();
            let (fabric, domain) = (&*info.fabric_attr, &*info.domain_attr);
            [fabric.prov_name, domain.name, fabric.name].map(|name| text(name))
        }
    }

    /// The interface's address, if the provider goes by IP.
    pub fn ip(&self) -> Option<IpAddr> {
        // SAFETY: the source address has the length that the offer states.
        let address = unsafe {
            let info = self.info.as_ref();
            if info.src_addr.is_null()
                || !(FI_SOCKADDR..=FI_SOCKADDR_IN6).contains(&info.addr_format)
            {
                return None;
            }
            std::slice::from_raw_parts(info.src_addr.cast::<u8>(), info.src_addrlen)
        };
        match c_int::from(u16::from_ne_bytes(*address.first_chunk()?)) {
            libc::AF_INET => Some(IpAddr::from(*address.get(4..)?.first_chunk::<4>()?)),
            libc::AF_INET6 => Some(IpAddr::from(*address.get(8..)?.first_chunk::<16>()?)),
            _ => None,
        }
    }

    /// What two ends must have in common to understand each other.
    pub fn dialect(&self) -> [u8; 2] {
        // SAFETY: an offer has all its attributes.
        let protocol = unsafe { (*self.info.as_ref().ep_attr).protocol };
        [protocol as u8, self.ip().map_or(0, |ip| if ip.is_ipv4() { 4 } else { 6 })]
    }

    /// The first versions of the native TCP provider do nothing in `fi_trywait`, so that their
    /// descriptor stays readable for ever. They also need [knocks](super::knocks).
    pub fn is_early_tcp(&self) -> bool {
        let [provider, ..] = self.names();
        self.library.is_first_generation() && ["net", "tcp"].contains(&provider.as_str())
    }

    /// Has peers name memory by its address, even if the provider would take offsets. A layered
    /// provider would not pass that on.
    pub fn use_virtual_addresses(&mut self) {
        if self.names()[0].contains(';') {
            return;
        }
        // SAFETY: an offer has all its attributes.
        unsafe { (*self.info.as_ref().domain_attr).mr_mode |= FI_MR_VIRT_ADDR };
    }

    pub fn rules(&self) -> Rules {
        // SAFETY: an offer has all its attributes.
        unsafe {
            let info = self.info.as_ref();
            Rules {
                registration: (*info.domain_attr).mr_mode,
                key_size: (*info.domain_attr).mr_key_size,
                longest: (*info.ep_attr).max_msg_size,
                inject_size: (*info.tx_attr).inject_size,
                transmits: (*info.tx_attr).size,
                receives: (*info.rx_attr).size,
            }
        }
    }
}

impl Drop for Offer {
    fn drop(&mut self) {
        // SAFETY: from `dupinfo`, and ours.
        unsafe { (self.library.freeinfo)(self.raw()) }
    }
}
