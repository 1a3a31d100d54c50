//! The values that kernels work on, and their packed form.

pub(crate) trait Element: Copy {
    const SIZE: usize;
    fn load(bytes: &[u8]) -> Self;
    fn store(self, bytes: &mut [u8]);
}

macro_rules! scalars {
    ($($scalar:ty)*) => {$(
        impl Element for $scalar {
            const SIZE: usize = size_of::<Self>();

            #[inline(always)]
            fn load(bytes: &[u8]) -> Self {
                Self::from_ne_bytes(bytes.try_into().expect("one element"))
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_ne_bytes());
            }
        }
    )*};
}

scalars!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64);

/// A complex number, or a value and its index.
impl<A: Element, B: Element> Element for (A, B) {
    const SIZE: usize = A::SIZE + B::SIZE;

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        (A::load(&bytes[..A::SIZE]), B::load(&bytes[A::SIZE..]))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        self.0.store(&mut bytes[..A::SIZE]);
        self.1.store(&mut bytes[A::SIZE..]);
    }
}
