//! Notes that a checker sends beside a communicator's messages.
//!
//! A note takes the same link as the messages, in pieces that need no credit. So sending one never
//! waits, and it has arrived whole by the time that a later message of its sender is received.

use flint_transport::{LINE_PAYLOAD, port};
use rustc_hash::FxHashMap;

use crate::buffer::Snapshot;
use crate::envelope::Envelope;
use crate::lane::Lane;
use crate::{Buffer, Context, ContextId, Rank, Result, Runtime, SendMode, Tag};

const LAST_PIECE: Tag = Tag(0);
const EARLIER_PIECE: Tag = Tag(1);

/// The way to a context's members. It may outlive the context.
pub struct Sideline(Context, ContextId);

/// Takes notes in, and joins their pieces.
#[derive(Default)]
pub struct Listener {
    /// By lane and port.
    unfinished: FxHashMap<(usize, u32), Vec<u8>>,
    heard: u64,
}

impl Context {
    /// A way for notes to its members.
    pub fn sideline(&self) -> Sideline {
        let sibling = self.sibling(ContextId::SIDELINE);
        self.face().get().into_iter().for_each(|face| _ = sibling.face().set(face.clone()));
        Sideline(sibling, self.id())
    }
}

impl Sideline {
    /// The context's members.
    pub fn group(&self) -> &crate::Group {
        self.0.group()
    }

    /// What reports call the context's communicator.
    pub fn name(&self) -> String {
        crate::stall::name_of_communicator(self.1.0, Some(&self.0.origin))
    }

    /// Names the link to a member. Notes on one link keep their order.
    pub fn link(&self, to: u32) -> (usize, Option<u32>) {
        (self.0.lane.index, self.0.ports().process(to))
    }

    /// Sends a note, which is not empty.
    pub fn tell(&self, to: u32, note: &[u8]) -> Result<()> {
        let (mut state, mut pieces) = (self.0.lane.lock(), note.chunks(LINE_PAYLOAD).peekable());
        while let Some(piece) = pieces.next() {
            let tag = if pieces.peek().is_some() { EARLIER_PIECE } else { LAST_PIECE };
            // SAFETY: the piece leaves or is copied before this turn of the loop ends.
            let buffer = unsafe { Buffer::contiguous(piece.as_ptr(), piece.len()) };
            let task = self.0.send_task(buffer, Rank(to as i32), tag, SendMode::Standard)?;
            if !state.send_at_once(task.envelope, &task.buffer) {
                let slot = state.launch_copy(&task, Snapshot::of(&task.buffer)?, None)?;
                state.abandon(slot);
            }
        }
        Ok(())
    }
}

impl Listener {
    /// Gives `hear` each note that the sideline's lane has taken in, with its sender's process. The
    /// lane is locked meanwhile.
    pub fn listen(&mut self, sideline: &Sideline, mut hear: impl FnMut(u32, &[u8])) {
        self.listen_on(sideline.0.lane, &mut hear);
    }

    /// Like [`listen`](Self::listen), after a poll that runs none of the application's code.
    pub fn poll(&mut self, sideline: &Sideline, hear: impl FnMut(u32, &[u8])) {
        sideline.0.lane.lock().poll();
        self.listen(sideline, hear);
    }

    /// Listens on all lanes until `total` notes have been heard since the start.
    pub fn await_all(
        &mut self,
        runtime: &'static Runtime,
        total: u64,
        mut hear: impl FnMut(u32, &[u8]),
    ) {
        runtime.wait_until(|| {
            runtime.lanes().for_each(|lane| self.listen_on(lane, &mut hear));
            (self.heard >= total).then_some(())
        });
    }

    fn listen_on(&mut self, lane: &Lane, hear: &mut dyn FnMut(u32, &[u8])) {
        let any = Envelope {
            context: ContextId::SIDELINE.0,
            process: Envelope::ANY_PROCESS,
            tag: Tag::ANY,
        };
        let mut state = lane.lock();
        while let Some((message, arrival)) = state.claim(any) {
            let (link, piece) = ((lane.index, message.process), arrival.inline());
            let piece = piece.expect("a piece of a note fits a line");
            if message.tag == EARLIER_PIECE {
                self.unfinished.entry(link).or_default().extend(piece);
                continue;
            }
            self.heard += 1;
            match self.unfinished.remove(&link) {
                Some(start) => hear(port::process(message.process), &[&start, piece].concat()),
                None => hear(port::process(message.process), piece),
            }
        }
    }
}
