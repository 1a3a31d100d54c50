//! The handles of predefined datatypes, in a table that the compiler builds for each ABI.

use std::collections::BTreeMap;
use std::sync::Mutex;

use flint_datatype::{Datatype, Kind, Predefined, Recipe};

use super::{Stored, stored};
use crate::abi::Abi;

/// Fortran's types by precision and range lie in the table, but count as predefined: each has one
/// handle for good.
static FORTRAN_HANDLES: Mutex<BTreeMap<Kind, u32>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy)]
struct Entry {
    handle: u32,
    kind: Option<Predefined>,
    /// The size of an item if items have no gaps, and else 0.
    dense_size: u8,
}

/// A hash under which no ABI's handles collide, as `entries` checks.
#[inline(always)]
const fn slot(bits: u64) -> usize {
    (bits ^ bits >> 24) as u8 as usize
}

const fn entries(handles: &[(u32, &str)]) -> [Entry; 256] {
    let mut entries = [Entry { handle: 0, kind: None, dense_size: 0 }; 256];
    let mut pair = 0;
    while pair < handles.len() * Predefined::ALL.len() {
        let (handle, name) = handles[pair / Predefined::ALL.len()];
        let kind = Predefined::ALL[pair % Predefined::ALL.len()];
        if name.eq_ignore_ascii_case(kind.name()) {
            let entry = &mut entries[slot(handle as u64)];
            assert!(entry.kind.is_none(), "two datatype handles share a slot");
            let dense_size = if kind.size().is_multiple_of(kind.align()) { kind.size() } else { 0 };
            *entry = Entry { handle, kind: Some(kind), dense_size: dense_size as u8 };
        }
        pair += 1;
    }
    entries
}

/// The handle of each type that has one, indexed by the type.
const fn handles(entries: [Entry; 256]) -> [Option<u32>; Predefined::ALL.len()] {
    let (mut handles, mut slot) = ([None; _], 0);
    while slot < entries.len() {
        if let Entry { handle, kind: Some(kind), .. } = entries[slot] {
            handles[kind as usize] = Some(handle);
        }
        slot += 1;
    }
    handles
}

#[inline(always)]
fn entry<A: Abi>(bits: u64) -> Option<Entry> {
    let entries: &[Entry; 256] = const { &entries(A::DATATYPES) };
    Some(entries[slot(bits)]).filter(|entry| bits == entry.handle.into())
}

/// The size of an item, if `bits` is the handle of a predefined type without gaps.
#[inline(always)]
pub fn dense_size<A: Abi>(bits: u64) -> Option<usize> {
    Some(entry::<A>(bits)?.dense_size.into()).filter(|&size| size > 0)
}

/// The type, if `bits` is the handle of a named one.
#[inline(always)]
pub fn predefined_kind<A: Abi>(bits: u64) -> Option<Predefined> {
    entry::<A>(bits)?.kind
}

impl Stored for Datatype {
    stored!(Datatype, 3);

    #[inline]
    fn predefined<A: Abi>(bits: u64) -> Option<&'static Self> {
        entry::<A>(bits)?.kind.map(Datatype::predefined)
    }

    fn predefined_handle<A: Abi>(&self) -> Option<u32> {
        match self.recipe() {
            Recipe::Named(kind) => (const { &handles(entries(A::DATATYPES)) })[*kind as usize],
            Recipe::Fortran(kind) => FORTRAN_HANDLES.lock().unwrap().get(kind).copied(),
            _ => None,
        }
    }

    fn learn_handle(&self, bits: u32) {
        if let Recipe::Fortran(kind) = self.recipe() {
            FORTRAN_HANDLES.lock().unwrap().insert(*kind, bits);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abi::{Mpich, Standard};

    fn sizes_agree_with_the_type_maps<A: Abi>() {
        for &(handle, name) in A::DATATYPES.iter().filter(|entry| entry.0 != A::DATATYPE_NULL) {
            let datatype = <Datatype as Stored>::predefined::<A>(handle.into()).expect(name);
            let is_dense = datatype.size() > 0 && datatype.dense_offset(2) == Some(0);
            assert_eq!(dense_size::<A>(handle.into()), is_dense.then(|| datatype.size()), "{name}");
            assert_eq!(datatype.predefined_handle::<A>(), Some(handle), "{name}");
            assert_eq!(dense_size::<A>(u64::from(handle) + 0x1_0000), None, "{name}");
        }
        assert_eq!(dense_size::<A>(0), None);
    }

    #[test]
    fn sizes_agree_with_the_type_maps_in_both_abis() {
        sizes_agree_with_the_type_maps::<Mpich>();
        sizes_agree_with_the_type_maps::<Standard>();
    }
}
