//! An endpoint of libfabric's, and the objects that it rests on.

use std::ffi::c_int;
use std::mem::{ManuallyDrop, zeroed};
use std::os::fd::RawFd;
use std::ptr::{NonNull, null_mut};

use super::abi::*;
use super::knocks::Knocks;
use super::library::{check, failure};
use super::nic::{Nic, Reaped, Region, Rules, Taken, Transfer};
use super::offer::Offer;
use crate::{Error, Location, Rest};

/// Calls an entry in one of an object's tables, with the object as the first argument.
macro_rules! call {
    ($object:expr, $table:ident.$entry:ident($($argument:expr),*)) => {{
        let object = $object.raw();
        ((*(*object).$table).$entry)(object.cast(), $($argument),*)
    }};
}
pub(crate) use call;

/// An open object, which begins with a `fid`.
pub struct Object<T>(NonNull<T>);

impl<T> Object<T> {
    /// Takes what `open` stores through its argument.
    pub fn open(name: &str, open: impl FnOnce(*mut *mut T) -> c_int) -> Result<Self, Error> {
        let mut object = null_mut();
        check(name, open(&raw mut object))?;
        Ok(Self(NonNull::new(object).expect("a call that succeeds gives an object")))
    }

    pub fn raw(&self) -> *mut T {
        self.0.as_ptr()
    }

    pub fn bind<U>(&self, other: &Object<U>, flags: u64) -> Result<(), Error> {
        // SAFETY: both are open.
        check("fi_bind", unsafe {
            (self.table().bind)(self.raw().cast(), other.raw().cast(), flags)
        })
    }

    pub fn enable(&self) -> Result<(), Error> {
        // SAFETY: this command has no argument.
        check("fi_enable", unsafe { self.control(FI_ENABLE, null_mut()) })
    }

    /// # Safety
    /// The argument is what the command takes.
    pub unsafe fn control(&self, command: c_int, argument: Any) -> c_int {
        // SAFETY: the caller's promise.
        unsafe { (self.table().control)(self.raw().cast(), command, argument) }
    }

    fn table(&self) -> &fi_ops {
        // SAFETY: every object begins with a `fid`.
        unsafe { &*self.0.cast::<fid>().as_ref().ops }
    }
}

impl<T> Drop for Object<T> {
    fn drop(&mut self) {
        // SAFETY: open until now.
        unsafe { (self.table().close)(self.raw().cast()) };
    }
}

/// The fields close in their order.
pub struct Endpoint {
    ep: ManuallyDrop<Object<fid_ep>>,
    is_open: bool,
    queue: Object<fid_cq>,
    /// Stands in for a `fi_trywait` that does not work.
    wait_set: Option<Object<fid_wait>>,
    peers: Object<fid_av>,
    pub domain: Object<fid_domain>,
    fabric: Object<fid_fabric>,
    offer: Offer,
    wait: Option<RawFd>,
    name: Vec<u8>,
    knocks: Option<Knocks>,
}

impl Endpoint {
    /// Opens and enables it. `reports` is added to the flags that bind the completion queue.
    pub fn open(offer: Offer, reports: u64) -> Result<Self, Error> {
        let (info, none) = (offer.raw(), null_mut());
        // SAFETY: each object is open when it is used, and zero is every attribute's default.
        unsafe {
            let open = offer.library.fabric;
            let fabric = Object::open("fi_fabric", |it| open((*info).fabric_attr, it, none))?;
            let domain = Object::open("fi_domain", |it| call!(fabric, ops.domain(info, it, none)))?;
            let mut table = fi_av_attr { r#type: (*(*info).domain_attr).av_type, ..zeroed() };
            let peers =
                Object::open("fi_av_open", |it| call!(domain, ops.av_open(&mut table, it, none)))?;
            let mut kind = fi_wait_attr { wait_obj: FI_WAIT_FD, flags: 0 };
            let open_set =
                || Object::open("fi_wait_open", |it| call!(fabric, ops.wait_open(&mut kind, it)));
            let wait_set = offer.is_early_tcp().then(open_set).transpose()?;
            let (queue, wait) = open_queue(&domain, wait_set.as_ref(), offer.rules())?;
            let ep = Object::open("fi_endpoint", |it| call!(domain, ops.endpoint(info, it, none)))?;
            ep.bind(&peers, 0)?;
            ep.bind(&queue, FI_SEND | FI_RECV | reports)?;
            ep.enable()?;
            let mut name = vec![0u8; 256];
            let mut len = name.len();
            check("fi_getname", call!(ep, cm.getname(name.as_mut_ptr().cast(), &mut len)))?;
            name.truncate(len);
            let ep = ManuallyDrop::new(ep);
            Ok(Self {
                ep,
                is_open: true,
                knocks: None,
                queue,
                wait_set,
                peers,
                domain,
                fabric,
                offer,
                wait,
                name,
            })
        }
    }

    /// Has it knock if its provider needs that. Each knock takes one of the peer's receives.
    pub fn with_knocks(mut self) -> Self {
        self.knocks = self.offer.is_early_tcp().then(Knocks::default);
        self
    }

    pub fn name(&self) -> &[u8] {
        &self.name
    }

    pub fn ep(&self) -> &Object<fid_ep> {
        &self.ep
    }

    /// Closes the endpoint alone. No operation may follow.
    pub fn close(&mut self) {
        if std::mem::take(&mut self.is_open) {
            // SAFETY: once, and nothing uses it afterwards.
            unsafe { ManuallyDrop::drop(&mut self.ep) };
        }
    }

    /// Whether frames may go to this peer yet.
    #[inline]
    fn admit(&mut self, addr: u64) -> Taken {
        let Some(knocks) = &mut self.knocks else { return Ok(true) };
        knocks.admit(addr, |context| {
            let (msg_iov, desc) = (std::ptr::null(), null_mut());
            let knock = fi_msg { msg_iov, desc, iov_count: 0, addr, context, data: 0 };
            let flags = FI_DELIVERY_COMPLETE | FI_REMOTE_CQ_DATA;
            // SAFETY: there are no bytes, and this provider only hands a context back.
            taken("fi_sendmsg", unsafe { call!(self.ep, msg.sendmsg(&knock, flags)) })
        })
    }

    #[cold]
    fn reap_failure(&mut self) -> Reaped {
        // SAFETY: zero is a valid entry. The second is room for what later versions append.
        unsafe {
            let mut entries: [fi_cq_err_entry; 2] = zeroed();
            match call!(self.queue, ops.readerr(entries.as_mut_ptr(), 0)) {
                1.. if self
                    .knocks
                    .as_mut()
                    .is_some_and(|it| it.end(entries[0].op_context, false)) =>
                {
                    Reaped::Done(0)
                }
                1.. => {
                    let entry = &entries[0];
                    Reaped::Failed(entry.op_context, failure("transfer", entry.err as isize))
                }
                code if code == 0 || code == -FI_EAGAIN as isize => Reaped::Done(0),
                code => Reaped::Failed(null_mut(), failure("fi_cq_readerr", code)),
            }
        }
    }
}

/// A completion queue with room for all that can be under way, and its descriptor if it has one.
fn open_queue(
    domain: &Object<fid_domain>,
    wait_set: Option<&Object<fid_wait>>,
    rules: Rules,
) -> Result<(Object<fid_cq>, Option<RawFd>), Error> {
    let size = rules.transmits.min(super::TRANSMITS) + rules.receives.min(super::RECEIVES);
    // SAFETY: zero is every attribute's default, and `FI_GETWAIT` stores a descriptor.
    unsafe {
        let open = |wait_obj, wait_set| {
            let mut wishes =
                fi_cq_attr { size, format: FI_CQ_FORMAT_MSG, wait_obj, wait_set, ..zeroed() };
            Object::open("fi_cq_open", |it| call!(domain, ops.cq_open(&mut wishes, it, null_mut())))
        };
        let mut descriptor: RawFd = -1;
        match wait_set
            .map_or_else(|| open(FI_WAIT_FD, null_mut()), |set| open(FI_WAIT_SET, set.raw()))
        {
            Ok(queue) if queue.control(FI_GETWAIT, (&raw mut descriptor).cast()) == 0 => {
                Ok((queue, Some(descriptor)))
            }
            _ => Ok((open(FI_WAIT_NONE, null_mut())?, None)),
        }
    }
}

#[inline]
fn taken(call: &str, code: isize) -> Taken {
    match code {
        0 => Ok(true),
        code if code == -FI_EAGAIN as isize => Ok(false),
        code => Err(failure(call, code)),
    }
}

/// The object behind a region, which stays open.
fn object(region: &Region) -> ManuallyDrop<Object<fid_mr>> {
    ManuallyDrop::new(Object(NonNull::new(region.0.cast()).expect("it is open")))
}

impl Nic for Endpoint {
    fn rules(&self) -> Rules {
        self.offer.rules()
    }

    fn insert(&mut self, name: &[u8]) -> Result<u64, Error> {
        assert_eq!(name.len(), self.name.len());
        // Aligned, and with room for any format that the name may claim to have.
        let mut copy = [0u64; 33];
        let (start, mut peer) = (copy.as_mut_ptr().cast::<u8>(), FI_ADDR_UNSPEC);
        // SAFETY: a name is at most 256 bytes.
        let count = unsafe {
            start.copy_from_nonoverlapping(name.as_ptr(), name.len());
            call!(self.peers, ops.insert(start.cast(), 1, &mut peer, 0, null_mut()))
        };
        check("fi_av_insert", count)?;
        if count == 1 { Ok(peer) } else { Err(Error("libfabric refused a peer's address".into())) }
    }

    unsafe fn register(
        &mut self,
        bytes: NonNull<[u8]>,
        access: u64,
        key: u64,
    ) -> Result<Region, Error> {
        let (start, len) = (bytes.as_ptr().cast(), bytes.len());
        // SAFETY: the caller's promise.
        let region = Object::open("fi_mr_reg", |it| unsafe {
            call!(self.domain, mr.reg(start, len, access, 0, key, 0, it, null_mut()))
        })?;
        Ok(Region(ManuallyDrop::new(region).raw().cast()))
    }

    fn bind(&mut self, region: &Region) -> Result<(), Error> {
        object(region).bind(&self.ep, 0)
    }

    fn enable(&mut self, region: &Region) -> Result<(), Error> {
        object(region).enable()
    }

    fn key(&self, region: &Region) -> u64 {
        // SAFETY: a region is open.
        unsafe { (*object(region).raw()).key }
    }

    fn descriptor(&self, region: &Region) -> Any {
        // SAFETY: a region is open.
        unsafe { (*object(region).raw()).mem_desc }
    }

    fn deregister(&mut self, region: Region) {
        drop(ManuallyDrop::into_inner(object(&region)));
    }

    fn inject(&mut self, to: u64, bytes: &[u8]) -> Taken {
        if !self.admit(to)? {
            return Ok(false);
        }
        let start = bytes.as_ptr().cast_mut().cast();
        // SAFETY: the call only reads the bytes, and is done with them when it returns.
        taken("fi_inject", unsafe { call!(self.ep, msg.inject(start, bytes.len(), to)) })
    }

    unsafe fn send(&mut self, to: u64, transfer: Transfer) -> Taken {
        if !self.admit(to)? {
            return Ok(false);
        }
        let Transfer { bytes, descriptor, context } = transfer;
        let (start, len) = (bytes.as_ptr().cast(), bytes.len());
        // SAFETY: the caller's promise.
        taken("fi_send", unsafe { call!(self.ep, msg.send(start, len, descriptor, to, context)) })
    }

    unsafe fn receive(&mut self, transfer: Transfer) -> Taken {
        let Transfer { bytes, descriptor, context } = transfer;
        let (start, len, any) = (bytes.as_ptr().cast(), bytes.len(), FI_ADDR_UNSPEC);
        // SAFETY: the caller's promise.
        taken("fi_recv", unsafe { call!(self.ep, msg.recv(start, len, descriptor, any, context)) })
    }

    unsafe fn read(&mut self, from: u64, source: Location, transfer: Transfer) -> Taken {
        let Transfer { bytes, descriptor, context } = transfer;
        let (start, len, Location { address, key }) = (bytes.as_ptr().cast(), bytes.len(), source);
        // SAFETY: the caller's promise.
        taken("fi_read", unsafe {
            call!(self.ep, rma.read(start, len, descriptor, from, address, key, context))
        })
    }

    fn reap(&mut self, entries: &mut [fi_cq_msg_entry]) -> Reaped {
        // SAFETY: the queue has this format.
        match unsafe { call!(self.queue, ops.read(entries.as_mut_ptr(), entries.len())) } {
            count @ 0.. => {
                let done = &mut entries[..count as usize];
                Reaped::Done(self.knocks.as_mut().map_or(done.len(), |knocks| knocks.sift(done)))
            }
            code => match -code as c_int {
                FI_EAGAIN | FI_EINTR => Reaped::Done(0),
                FI_EAVAIL => self.reap_failure(),
                _ => Reaped::Failed(null_mut(), failure("fi_cq_read", code)),
            },
        }
    }

    fn rest(&mut self) -> Rest {
        let Some(descriptor) = self.wait else { return Rest::Briefly };
        if let Some(set) = &self.wait_set {
            // SAFETY: it is open.
            return match -unsafe { call!(set, ops.wait(0)) } {
                FI_ETIMEDOUT => Rest::Until(descriptor),
                0 => Rest::NotYet,
                _ => Rest::Briefly,
            };
        }
        let mut queue = self.queue.raw().cast();
        // SAFETY: the queue belongs to this fabric.
        match -unsafe { call!(self.fabric, ops.trywait(&mut queue, 1)) } {
            0 => Rest::Until(descriptor),
            FI_EAGAIN => Rest::NotYet,
            _ => Rest::Briefly,
        }
    }

    fn halt(&mut self) {
        // Where regions are bound to the endpoint, they must close before it.
        if !self.rules().demands(FI_MR_ENDPOINT) {
            self.close();
        }
    }
}

impl Drop for Endpoint {
    fn drop(&mut self) {
        self.close();
    }
}
