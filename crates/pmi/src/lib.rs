//! PMI-1 client and server.
