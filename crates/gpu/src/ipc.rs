//! Device memory of other processes on this host, and the cache of its mappings.

use std::sync::{Arc, Mutex};

use crate::{Allocation, Current, Result};

/// A mapping keeps its memory allocated even after the owner has freed it, so both are bounded.
const MOST_MAPPINGS: usize = 256;
const MOST_MAPPED_BYTES: usize = 8 << 30;

/// Names a whole allocation to other processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct IpcHandle([u8; 64]);

/// What another process needs to reach an address. All numbers are the owner's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Export {
    /// The address.
    pub address: usize,
    id: u64,
    base: usize,
    bytes: usize,
    handle: IpcHandle,
}

impl Export {
    /// The length of its encoding.
    pub const LEN: usize = 96;

    /// Its bytes, for a process on this host.
    pub fn encode(&self) -> [u8; Self::LEN] {
        let words = [self.address, self.id as usize, self.base, self.bytes].map(usize::to_ne_bytes);
        let mut bytes = [0; Self::LEN];
        let (numbers, handle) = bytes.split_at_mut(size_of_val(&words));
        numbers.copy_from_slice(words.as_flattened());
        handle.copy_from_slice(&self.handle.0);
        bytes
    }

    /// Undoes [`encode`](Self::encode).
    pub fn decode(encoded: &[u8; Self::LEN]) -> Self {
        let [address, id, base, bytes] =
            [0, 1, 2, 3].map(|at| usize::from_ne_bytes(encoded.as_chunks().0[at]));
        let handle = IpcHandle(*encoded.last_chunk().expect("the handle comes last"));
        Self { address, id: id as u64, base, bytes, handle }
    }
}

/// Another process's allocation. It stays mapped while anyone but the cache holds this.
pub struct Mapping {
    owner: u64,
    export: Export,
    /// Absent if the driver has refused it, which is remembered too.
    base: Option<usize>,
}

impl Mapping {
    /// Where an exported address of this allocation lies here.
    pub fn address_of(&self, export: &Export) -> usize {
        self.base.expect("only mappings that exist are given out") + (export.address - export.base)
    }

    /// Whether the owner must have freed this, since it has exported another allocation in its place.
    fn is_replaced_by(&self, owner: u64, new: &Export) -> bool {
        let old = &self.export;
        self.owner == owner && old.base < new.base + new.bytes && new.base < old.base + old.bytes
    }
}

/// From the least recently used on. Only threads that call the driver take this lock.
pub(crate) type Mappings = Mutex<Vec<Arc<Mapping>>>;

impl Current {
    /// Names an address in an allocation that [is exportable](Allocation::is_exportable).
    pub fn export(&self, allocation: &Allocation, address: usize) -> Result<Export> {
        let (Allocation { id, base, bytes, .. }, mut handle) = (*allocation, IpcHandle([0; 64]));
        // SAFETY: the driver checks the address.
        unsafe { self.table().export_memory(&mut handle, base) }?;
        Ok(Export { address, id, base, bytes, handle })
    }

    /// The mapping of what another process has exported, unless this device cannot reach it. `owner`
    /// is any number that stands for that process alone. A new mapping may wait for the device.
    pub fn map(&self, owner: u64, export: &Export) -> Option<Arc<Mapping>> {
        const LAZY_PEER_ACCESS: u32 = 1;
        let mut all = self.context.mappings.lock().unwrap();
        let known = all.iter().rposition(|it| it.owner == owner && it.export.id == export.id);
        let mapping = known.map(|place| all.remove(place)).unwrap_or_else(|| {
            self.make_room(&mut all, owner, export);
            let mut base = 0;
            // SAFETY: the driver checks the handle.
            let opened =
                unsafe { self.table().open_memory(&mut base, export.handle, LAZY_PEER_ACCESS) };
            Arc::new(Mapping { owner, export: *export, base: opened.ok().map(|()| base) })
        });
        all.push(mapping.clone());
        mapping.base.is_some().then_some(mapping)
    }

    fn make_room(&self, all: &mut Vec<Arc<Mapping>>, owner: u64, new: &Export) {
        let size = |mapping: &Mapping| mapping.base.map_or(0, |_| mapping.export.bytes);
        let (mut count, mut bytes) = (all.len(), all.iter().map(|it| size(it)).sum::<usize>());
        all.retain(|mapping| {
            let is_excess = count >= MOST_MAPPINGS || bytes > MOST_MAPPED_BYTES;
            if Arc::strong_count(mapping) > 1 || !(is_excess || mapping.is_replaced_by(owner, new))
            {
                return true;
            }
            (count, bytes) = (count - 1, bytes - size(mapping));
            // SAFETY: nobody holds the mapping. If this fails, so does the context's next call.
            drop(mapping.base.map(|base| unsafe { self.table().close_memory(base) }));
            false
        });
    }
}
