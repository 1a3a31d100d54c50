//! The derive in a crate that has put a library of its own in the place of `core`.
#![forbid(unsafe_code)]
#![allow(missing_docs, unused, non_camel_case_types)]

extern crate self as core;

pub use std::{clone, marker, option};

pub mod primitive {
    pub use std::primitive::{bool, u8, usize};
    pub type u16 = u8;
}

pub mod mem {
    macro_rules! offset_of {
        ($($any:tt)*) => {
            0
        };
    }
    pub(crate) use offset_of;

    pub const fn size_of<T>() -> usize {
        1
    }
}

pub use std::assert;

#[derive(Clone, Copy, flintmpi::Plain)]
#[repr(u16)]
enum Kind {
    Low = 1,
    High = 0x102,
}

#[derive(Clone, Copy, flintmpi::Plain)]
#[repr(C)]
struct Item(u8, Kind, bool);

#[test]
fn fields_keep_their_places_and_enums_their_size() {
    flintmpi::launch(1, |world| {
        let mut item = Item(0, Kind::High, true);
        world.send(&[7_u8, 2, 2, 9], 0, 0)?;
        assert!(world.receive(&mut item, 0, 0).is_err());
        assert_eq!((item.0, item.1 as u16, u8::from(item.2)), (7, 1, 0));
        Ok(())
    });
}
