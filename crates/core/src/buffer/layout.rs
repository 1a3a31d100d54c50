//! What a buffer needs beyond an address, in one word, so that a plain one costs a single test.

use std::marker::PhantomData;
use std::mem::{ManuallyDrop, transmute};
use std::ptr::NonNull;
use std::sync::Arc;

use flint_datatype::Datatype;

use crate::device::DeviceData;

const DEVICE: usize = 1;

/// Owns a [`Datatype`], which is an aligned pointer, or with the low bit set an `Arc<DeviceData>`.
#[repr(transparent)]
pub(super) struct Layout(NonNull<u8>);

pub(super) struct Lent<'a>(ManuallyDrop<Layout>, PhantomData<&'a Layout>);

impl Lent<'_> {
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        self.0.view()
    }
}

pub(super) enum View<'a> {
    Typed(&'a Datatype),
    Device(&'a DeviceData),
}

impl Layout {
    #[inline(always)]
    pub fn typed(datatype: Datatype) -> Self {
        // SAFETY: a datatype is one pointer that is not null.
        Self(unsafe { transmute::<Datatype, NonNull<u8>>(datatype) })
    }

    pub fn device(data: Arc<DeviceData>) -> Self {
        let pointer = NonNull::new(Arc::into_raw(data).cast_mut()).expect("an `Arc` is not null");
        Self(pointer.cast().map_addr(|address| address | DEVICE))
    }

    #[inline(always)]
    pub fn is_device(&self) -> bool {
        self.0.addr().get() & DEVICE != 0
    }

    #[inline(always)]
    fn device_pointer(&self) -> *const DeviceData {
        self.0.as_ptr().wrapping_sub(DEVICE).cast()
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        // SAFETY: the bit says which of the two this owns.
        unsafe {
            if self.is_device() {
                View::Device(&*self.device_pointer())
            } else {
                View::Typed(&*std::ptr::from_ref(self).cast())
            }
        }
    }
}

impl Layout {
    /// The word by value, for a call that is not inlined, so that a buffer can stay in registers.
    #[inline(always)]
    pub fn lend(&self) -> Lent<'_> {
        Lent(ManuallyDrop::new(Self(self.0)), PhantomData)
    }

    /// Another owner of the same [`DeviceData`].
    pub fn shared_device(&self) -> Option<Arc<DeviceData>> {
        // SAFETY: the pointer came from `into_raw`, and its owner stays.
        let own = || ManuallyDrop::new(unsafe { Arc::from_raw(self.device_pointer()) });
        self.is_device().then(|| Arc::clone(&own()))
    }
}

/// Clones may serve different operations, so each gets its own transit, unless that is only read.
impl Clone for Layout {
    #[inline(never)]
    fn clone(&self) -> Self {
        match self.view() {
            View::Typed(datatype) => Self::typed(datatype.clone()),
            View::Device(data) => {
                let snapshot = self.shared_device().filter(|_| data.transit().is_snapshot);
                Self::device(snapshot.unwrap_or_else(|| data.sibling().into()))
            }
        }
    }
}

impl Drop for Layout {
    #[inline(always)]
    fn drop(&mut self) {
        release(ManuallyDrop::new(Self(self.0)));
    }
}

/// Takes the word by value, so that a buffer can stay in registers.
#[inline(never)]
fn release(layout: ManuallyDrop<Layout>) {
    // SAFETY: this undoes a constructor, once.
    unsafe {
        if layout.is_device() {
            drop(Arc::from_raw(layout.device_pointer()));
        } else {
            drop(transmute::<NonNull<u8>, Datatype>(layout.0));
        }
    }
}
