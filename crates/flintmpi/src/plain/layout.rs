//! The datatype of a Rust type, which leaves out its padding.
#![forbid(unsafe_code)]

use std::any::TypeId;
use std::sync::OnceLock;

use flint_datatype::{Datatype, Predefined};

use super::Plain;

const FITS: &str = "a Rust type is small and shallow enough";

/// The fields of a type that has padding.
pub struct Fields(Vec<(usize, isize, &'static Datatype)>);

impl Fields {
    /// Notes `count` values from byte `offset` on.
    pub(super) fn add<T: Plain>(&mut self, offset: usize, count: usize) {
        self.0.push((count, offset as isize, datatype_of::<T>()));
    }

    /// Notes the field that `place` finds in the room for an `S`.
    pub fn add_field<S, T: Plain>(&mut self, place: fn(*const S) -> *const T) {
        let room = Box::<S>::new_uninit();
        self.add::<T>(place(room.as_ptr()).addr() - room.as_ptr().addr(), 1);
    }
}

/// A list that only grows, and is read without a lock.
struct Known {
    id: TypeId,
    datatype: Datatype,
    next: OnceLock<Box<Known>>,
}

/// One item of `T`, with the extent of a slice's items.
#[inline]
pub(crate) fn datatype_of<T: Plain>() -> &'static Datatype {
    look_up(TypeId::of::<T>(), size_of::<T>(), (T::BYTES < size_of::<T>()).then_some(T::fields))
}

fn look_up(id: TypeId, size: usize, padded: Option<fn(&mut Fields)>) -> &'static Datatype {
    static BY_SIZE: [OnceLock<Box<Known>>; 31] = [const { OnceLock::new() }; 31];
    let mut place = &BY_SIZE[size % BY_SIZE.len()];
    loop {
        match place.get() {
            Some(known) if known.id == id => return &known.datatype,
            Some(known) => place = &known.next,
            // Building looks up the fields, so it must not run inside `get_or_init`.
            None => {
                _ = place
                    .set(Known { id, datatype: build(size, padded), next: OnceLock::new() }.into())
            }
        }
    }
}

#[cold]
fn build(size: usize, padded: Option<fn(&mut Fields)>) -> Datatype {
    let Some(list) = padded else {
        return Datatype::predefined(Predefined::Byte).contiguous(size).expect(FITS);
    };
    let mut fields = Fields(Vec::new());
    list(&mut fields);
    fields.0.sort_by_key(|field| field.1);
    Datatype::structure(fields.0).and_then(|data| data.resized(0, size as isize)).expect(FITS)
}
