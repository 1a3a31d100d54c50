//! The reduction component for device memory. Its results have the bits of [`flint_op`]'s.

use std::sync::LazyLock;

use flint_op::{Family, Format, Operation, Predefined, Selection};

use crate::{Current, Kernel, Module, Result, Stream};

static REDUCE: Module = Module::new(concat!(include_str!("../generated/reduce.ptx"), "\0"));

/// The formats of reduce.cu, in its order. Its two complex ones follow.
const FORMATS: [Format; 12] = {
    use Format::*;
    [I8, I16, I32, I64, U8, U16, U32, U64, F16, Bf16, F32, F64]
};

/// An operation on a type, for which there is a kernel.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Reduction {
    operation: u32,
    format: u32,
}

/// `Reduce` of reduce.cu.
#[derive(Clone, Copy)]
#[repr(C)]
struct Parameters {
    operands: [usize; 3],
    bytes: usize,
    reduction: Reduction,
    invalid_sign: u64,
}

impl Reduction {
    /// The kernel for operands at these addresses. There is none for pairs, for numbers of 16 bytes,
    /// for complex products of 16-bit floats, for misaligned elements, or where a component of the
    /// application's serves the host.
    pub fn offer(operation: Operation, kind: Predefined, addresses: &[usize]) -> Option<Self> {
        use Operation::{Max, Min, Prod};
        static OWN: LazyLock<Selection> =
            LazyLock::new(|| Selection::new(&[], "").expect("the default setting is valid"));
        let (serving, _) = Selection::current().serving(operation, kind).ok()?;
        OWN.candidates().iter().find(|own| own.description.name == serving)?;
        let place = |format| FORMATS.iter().position(|&known| known == format);
        let format = match (Family::of(kind)?, operation) {
            (Family::Complex(Format::F32), Prod) => FORMATS.len(),
            (Family::Complex(Format::F64), Prod) => FORMATS.len() + 1,
            (Family::Complex(_), Prod) | (Family::Pair(..) | Family::PaddedPair(..), _) => {
                return None;
            }
            (Family::Real(format) | Family::Complex(format), _) => place(format)?,
            (Family::Integer(format), Max | Min) => place(format)?,
            // No other operation depends on the sign.
            (Family::Integer(format) | Family::Logical(format), _) => place(format)? | 4,
            (Family::Byte, _) => place(Format::U8)?,
        };
        let is_aligned = addresses.iter().all(|address| address.is_multiple_of(kind.align()));
        is_aligned.then_some(Self { operation: operation as u32, format: format as u32 })
    }
}

impl Current {
    /// Loads the kernel of [`reduce`](Self::reduce), which may wait for the device.
    pub fn reduction_kernel(&self) -> Result<Kernel> {
        self.kernel(&REDUCE, c"flint_reduce")
    }

    /// Enqueues `out = left op right` over `bytes` of whole elements.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch). The reduction was offered for these addresses: the left
    /// operand's, the right one's, and the result's, which is one of them or apart from both.
    pub unsafe fn reduce(
        &self,
        stream: Stream,
        reduction: Reduction,
        operands: [usize; 3],
        bytes: usize,
    ) -> Result<()> {
        let invalid_sign = cfg!(target_arch = "x86_64").into();
        let (kernel, grid) = (self.reduction_kernel()?, self.grid_for(bytes.div_ceil(16)));
        // SAFETY: by the contract.
        unsafe {
            self.launch(
                stream,
                kernel,
                grid,
                Parameters { operands, bytes, reduction, invalid_sign },
            )
        }
    }
}
