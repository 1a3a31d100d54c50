//! The objects of `stream-triggering.h`.

#[allow(unsafe_code, reason = "no other library defines these names")]
mod null {
    #[unsafe(no_mangle)]
    static MPIS_QUEUE_NULL: usize = 0;
    #[unsafe(no_mangle)]
    static MPIS_REQUEST_NULL: usize = 0;
}
