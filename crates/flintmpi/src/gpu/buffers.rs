//! cudarc's slices and views as the buffers of calls and of channels.

use std::ptr::{NonNull, slice_from_raw_parts, with_exposed_provenance};

use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut};
use flint_core::MemoryKind;

use self::sealed::Slice;
use crate::data::{Shapes, Span};
use crate::queue::sealed::Lend as Lending;
use crate::{Data, DataMut, Error, ErrorClass, InPlace, Lend, Plain, Result, Status};

/// Where the items are, once the device has finished writing them.
fn readable<T: Plain>(items: &impl DevicePtr<T>, shapes: &mut Shapes) -> Result<Span<T>> {
    let stream = items.stream();
    stream.context().bind_to_thread()?;
    let (address, _) = items.device_ptr(stream);
    stream.synchronize()?;
    located(address, items.len(), shapes)
}

/// Likewise once it has finished reading them too.
fn writable<T: Plain>(items: &mut impl DevicePtrMut<T>, shapes: &mut Shapes) -> Result<Span<T>> {
    const { assert!(!T::IS_CHECKED, "a device buffer cannot receive a bool, a char or an enum") };
    located(finish_work(items)?, items.len(), shapes)
}

fn finish_work<T>(items: &mut impl DevicePtrMut<T>) -> Result<CUdeviceptr> {
    let stream = items.stream().clone();
    stream.context().bind_to_thread()?;
    let (address, _) = items.device_ptr_mut(&stream);
    stream.synchronize()?;
    Ok(address)
}

fn located<T: Plain>(address: CUdeviceptr, len: usize, shapes: &mut Shapes) -> Result<Span<T>> {
    let span = Span::of(slice_from_raw_parts(with_exposed_provenance(address as usize), len));
    // SAFETY: only the span gives this buffer out, under the same contract.
    let buffer = unsafe { span.buffer() }.located()?;
    if len > 0 && buffer.kind() != MemoryKind::Device {
        let message = format!("the CUDA driver knows of no device memory at {address:#x}");
        return Err(Error::new(ErrorClass::Buffer, message));
    }
    let buffer = std::rc::Rc::new(buffer);
    let on_device = Some(NonNull::from(&*buffer));
    shapes.on_device.push(buffer);
    Ok(Span { on_device, ..span })
}

fn needs_host_memory() -> Error {
    Error::new(ErrorClass::Buffer, "the buffer is on a device, but this call needs host memory")
}

macro_rules! readable {
    ($($buffer:ty => |$this:ident| $items:expr;)*) => {$(
        impl<T: Plain> Data for $buffer {
            type Item = T;

            fn span(&self, _: &mut Shapes) -> Result<Span<T>> {
                Err(needs_host_memory())
            }

            fn locate(&self, shapes: &mut Shapes) -> Result<Span<T>> {
                let $this = self;
                readable($items, shapes)
            }
        }
    )*};
}

macro_rules! writable {
    ($($buffer:ty => |$this:ident| $items:expr;)*) => {$(
        readable!($buffer => |$this| &$items;);

        impl<T: Plain> DataMut for $buffer {
            fn span_mut(&mut self, _: &mut Shapes) -> Result<Span<T>> {
                Err(needs_host_memory())
            }

            fn locate_mut(&mut self, shapes: &mut Shapes) -> Result<Span<T>> {
                let $this = self;
                writable(&mut $items, shapes)
            }
        }
    )*};
}

readable! {
    &CudaSlice<T> => |it| *it;
    CudaView<'_, T> => |it| it;
    &CudaView<'_, T> => |it| *it;
    &CudaViewMut<'_, T> => |it| *it;
}

writable! {
    CudaSlice<T> => |it| *it;
    &mut CudaSlice<T> => |it| **it;
    CudaViewMut<'_, T> => |it| *it;
    &mut CudaViewMut<'_, T> => |it| **it;
}

/// The buffers that a channel of a [`Queue`](super::Queue) can have: those of [`Lend`], each a
/// [`CudaSlice`]. They are lent as [`CudaViewMut`]s.
#[diagnostic::on_unimplemented(
    message = "a channel on a GPU cannot have the buffers `{Self}`",
    note = "pass each buffer as a `CudaSlice`, and make a send and a receive two channels"
)]
pub trait OnDevice: Lend + sealed::OnDevice {}

pub(super) mod sealed {
    use super::{CudaStream, Result};

    /// A `CudaSlice` of any type.
    pub trait Slice {
        fn own_stream(&self) -> &CudaStream;

        /// Holds `stream` for the work that cudarc has tracked. Later work that it tracks then
        /// follows what `stream` has now.
        fn order_on(&mut self, stream: &CudaStream);
    }

    pub trait OnDevice: std::any::Any + Send {
        fn for_each(&mut self, visit: &mut dyn FnMut(&mut dyn Slice) -> Result<()>) -> Result<()>;
    }
}

impl<T> Slice for CudaSlice<T> {
    fn own_stream(&self) -> &CudaStream {
        self.stream()
    }

    fn order_on(&mut self, stream: &CudaStream) {
        drop(self.device_ptr_mut(stream));
    }
}

impl OnDevice for () {}

impl sealed::OnDevice for () {
    fn for_each(&mut self, _: &mut dyn FnMut(&mut dyn Slice) -> Result<()>) -> Result<()> {
        Ok(())
    }
}

macro_rules! lend {
    ($([$buffers:ty] as $views:ty = $pattern:pat => $($slice:ident),*;)*) => {$(
        impl<T: Plain> Lend for $buffers {}
        impl<T: Plain> OnDevice for $buffers {}

        impl<T: Plain> Lending for $buffers {
            type Slices<'a> = $views;

            const IS_ON_DEVICE: bool = true;

            fn slices(&mut self) -> Self::Slices<'_> {
                let $pattern = self;
                ($($slice.as_view_mut()),*)
            }

            fn finish_work(&mut self) -> Result<()> {
                let $pattern = self;
                $(finish_work($slice)?;)*
                Ok(())
            }
        }

        impl<T: Plain> sealed::OnDevice for $buffers {
            fn for_each(&mut self, visit: &mut dyn FnMut(&mut dyn Slice) -> Result<()>) -> Result<()> {
                let $pattern = self;
                $(visit($slice)?;)*
                Ok(())
            }
        }
    )*};
}

lend! {
    [CudaSlice<T>] as CudaViewMut<'a, T> = items => items;
    [(CudaSlice<T>, Status)] as CudaViewMut<'a, T> = (items, _) => items;
    [(InPlace, CudaSlice<T>)] as CudaViewMut<'a, T> = (_, items) => items;
    [(CudaSlice<T>, CudaSlice<T>)] as (CudaViewMut<'a, T>, CudaViewMut<'a, T>) =
        (input, output) => input, output;
}
