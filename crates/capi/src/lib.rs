//! The C entry points, generic over the ABI.
