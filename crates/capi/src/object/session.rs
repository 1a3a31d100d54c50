//! Sessions, with what only C knows about them.

use std::ops::Deref;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use flint_core as core;

use super::{Errhandler, Stored, stored};
use crate::abi::Abi;

/// A session. It dereferences to core's.
pub struct Session {
    core: core::Session,
    /// Also held by core, where the session's groups find it.
    pub face: Arc<SessionFace>,
}

/// The part of a session that hears of errors.
pub struct SessionFace {
    handle: AtomicU32,
    /// The handler.
    pub errhandler: Mutex<Errhandler>,
}

impl Session {
    /// Wraps a new session.
    pub fn new(core: core::Session, errhandler: Errhandler) -> Self {
        let face = Arc::new(SessionFace { handle: 0.into(), errhandler: errhandler.into() });
        core.face().get_or_init(|| face.clone());
        Self { core, face }
    }
}

impl SessionFace {
    /// The handle that the session has, or had.
    pub fn handle(&self) -> u32 {
        self.handle.load(Relaxed)
    }

    /// The handler.
    pub fn errhandler(&self) -> Errhandler {
        self.errhandler.lock().unwrap().clone()
    }
}

impl Deref for Session {
    type Target = core::Session;

    fn deref(&self) -> &core::Session {
        &self.core
    }
}

impl Stored for Session {
    stored!(Session, 8);

    fn predefined<A: Abi>(_bits: u64) -> Option<&'static Self> {
        None
    }

    fn learn_handle(&self, bits: u32) {
        self.face.handle.store(bits, Relaxed);
    }
}
