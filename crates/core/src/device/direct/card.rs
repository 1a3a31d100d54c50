//! What a member tells the others when it is matched.
#![forbid(unsafe_code)]

use flint_gpu::Export;

/// The same place in each of a member's slots.
#[derive(Clone, Copy)]
pub(super) struct Ring {
    /// In the first slot.
    pub address: usize,
    pub stride: usize,
    pub slots: u64,
}

/// Names a member's ring to the processes of its host.
#[derive(Clone, Copy)]
pub(crate) struct Card {
    pub(super) process: u32,
    /// No other card of the process has it.
    pub(super) serial: u64,
    /// The address of its context.
    pub(super) context: usize,
    pub(super) ring: Ring,
    pub(super) export: Option<Export>,
}

impl Ring {
    /// Memory that is the same for all starts.
    pub fn fixed(address: usize) -> Self {
        Self { address, stride: 0, slots: 1 }
    }

    pub fn at(self, offset: usize) -> Self {
        Self { address: self.address + offset, ..self }
    }

    /// How far the slot of a start is from the first.
    pub fn shift(self, number: u64) -> usize {
        (number % self.slots) as usize * self.stride
    }
}

impl Card {
    const HEAD: usize = 7;
    pub const WORDS: usize = Self::HEAD + Export::LEN / size_of::<u64>();

    pub fn encode(&self) -> [u64; Self::WORDS] {
        let Self { process, serial, context, ring: Ring { address, stride, slots }, export } =
            *self;
        let [context, address, stride] = [context, address, stride].map(|it| it as u64);
        let head =
            [process.into(), serial, context, address, stride, slots, export.is_some().into()];
        let tail = export.map_or([0; Export::LEN], |it| it.encode());
        std::array::from_fn(|index| match index.checked_sub(Self::HEAD) {
            None => head[index],
            Some(index) => u64::from_ne_bytes(tail.as_chunks().0[index]),
        })
    }

    pub fn decode(words: [u64; Self::WORDS]) -> Self {
        let [process, serial, context, address, stride, slots, has_export, tail @ ..] = words;
        let tail = tail.map(u64::to_ne_bytes);
        let export = tail.as_flattened().first_chunk().filter(|_| has_export != 0);
        Self {
            process: process as u32,
            serial,
            context: context as usize,
            ring: Ring { address: address as usize, stride: stride as usize, slots },
            export: export.map(Export::decode),
        }
    }
}
