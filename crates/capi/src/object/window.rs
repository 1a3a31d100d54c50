//! Windows, with what only C knows about them.

use std::ops::Deref;
use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use flint_core::window::{Flavor, Window};

use super::{Attributes, Errhandler, Stored, stored};
use crate::abi::Abi;

/// A window. It dereferences to core's.
pub struct Win {
    core: Window,
    handle: AtomicU32,
    /// A window inherits none.
    pub errhandler: Mutex<Errhandler>,
    /// What `MPI_Win_set_name` was given.
    pub name: Mutex<Vec<u8>>,
    /// What the application has cached on it.
    pub attributes: Attributes<Self>,
    /// What the predefined attributes point to.
    size: isize,
    unit: i32,
    flavor: i32,
    model: i32,
}

impl Win {
    /// Wraps a new window.
    pub fn new<A: Abi>(core: Window) -> Self {
        let own = core.own_part();
        Self {
            handle: 0.into(),
            errhandler: Errhandler::Fatal.into(),
            name: Mutex::default(),
            attributes: Attributes::new(),
            size: own.size as isize,
            unit: own.unit.try_into().unwrap_or(A::UNDEFINED),
            flavor: match core.flavor() {
                Flavor::Created => A::WIN_FLAVOR_CREATE,
                Flavor::Allocated => A::WIN_FLAVOR_ALLOCATE,
                Flavor::Shared => A::WIN_FLAVOR_SHARED,
                Flavor::Dynamic => A::WIN_FLAVOR_DYNAMIC,
            },
            model: A::WIN_UNIFIED,
            core,
        }
    }

    /// The window's handle.
    pub fn handle(&self) -> u32 {
        self.handle.load(Relaxed)
    }

    /// The handler.
    pub fn errhandler(&self) -> Errhandler {
        self.errhandler.lock().unwrap().clone()
    }

    /// The value of a predefined attribute, if `key` is that of one.
    pub fn predefined_attribute<A: Abi>(&self, key: i32) -> Option<*mut u8> {
        let all: [(i32, *const u8); 5] = [
            (A::WIN_BASE, std::ptr::with_exposed_provenance(self.own_part().address)),
            (A::WIN_SIZE, (&raw const self.size).cast()),
            (A::WIN_DISP_UNIT, (&raw const self.unit).cast()),
            (A::WIN_CREATE_FLAVOR, (&raw const self.flavor).cast()),
            (A::WIN_MODEL, (&raw const self.model).cast()),
        ];
        all.into_iter().find(|it| it.0 == key).map(|it| it.1.cast_mut())
    }
}

impl Deref for Win {
    type Target = Window;

    #[inline(always)]
    fn deref(&self) -> &Window {
        &self.core
    }
}

impl Stored for Win {
    stored!(Win, 4);

    #[inline(always)]
    fn predefined<A: Abi>(_: u64) -> Option<&'static Self> {
        None
    }

    fn learn_handle(&self, bits: u32) {
        self.handle.store(bits, Relaxed);
    }
}
