//! `long double` on x86-64. Its arithmetic goes from memory to memory, since Rust has no x87 values.

use super::float_bits;
use crate::builtin::isa::Isa;
use crate::builtin::rule::Rule;

float_bits! {
    /// 80 bits, then 48 of padding.
    X87(u128), key: i128, sign: 1 << 79, infinity: 0x7fff_8000_0000_0000_0000
}

/// Declares a rule from instructions that read `a` and `b`, then write `out`, and leave the x87
/// stack empty.
macro_rules! x87_rule {
    ($name:ident, $parts:literal: $($instruction:literal)*) => {
        pub(in crate::builtin) struct $name;

        impl Rule for $name {
            const SIZE: usize = size_of::<[X87; $parts]>();

            #[inline(always)]
            unsafe fn block<I: Isa, const N: usize>(a: *const u8, b: *const u8, out: *mut u8) {
                for at in (0..N).map(|i| i * Self::SIZE) {
                    // SAFETY: only one element at each address is touched.
                    unsafe {
                        std::arch::asm!(
                            $($instruction,)*
                            a = in(reg) a.add(at), b = in(reg) b.add(at), out = in(reg) out.add(at),
                            out("st(0)") _, out("st(1)") _, out("st(2)") _, out("st(3)") _,
                            out("st(4)") _, out("st(5)") _, out("st(6)") _, out("st(7)") _,
                            options(nostack),
                        );
                        for part in 0..$parts {
                            out.add(at + part * size_of::<X87>() + 10).write_bytes(0, 6);
                        }
                    }
                }
            }
        }
    };
}

x87_rule! { Sum, 1:
    "fld tbyte ptr [{a}]" "fld tbyte ptr [{b}]" "faddp st(1), st" "fstp tbyte ptr [{out}]"
}

x87_rule! { Prod, 1:
    "fld tbyte ptr [{a}]" "fld tbyte ptr [{b}]" "fmulp st(1), st" "fstp tbyte ptr [{out}]"
}

// (p + qi)(r + si). The comments show the stack, with its top on the right.
x87_rule! { ComplexProd, 2:
    "fld tbyte ptr [{a}]" "fld tbyte ptr [{a} + 16]"
    "fld tbyte ptr [{b}]" "fld tbyte ptr [{b} + 16]" // p q r s
    "fld st(3)" "fmul st, st(2)"                     // p q r s pr
    "fld st(3)" "fmul st, st(2)"                     // p q r s pr qs
    "fsubp st(1), st" "fstp tbyte ptr [{out}]"       // p q r s
    "fmulp st(3), st" "fmulp st(1), st"              // ps qr
    "faddp st(1), st" "fstp tbyte ptr [{out} + 16]"
}
