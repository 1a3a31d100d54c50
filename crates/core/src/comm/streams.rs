//! Communicators whose members have attached streams.
#![forbid(unsafe_code)]

use std::sync::Arc;

use flint_transport::port;

use super::multiplex::{Directory, Multiplex};
use super::{Comm, Name, Party};
use crate::context::Route;
use crate::{Context, Error, ErrorClass, Group, Result, Stream};

/// How a communicator was made. It is the same on all members, with or without a stream of their own.
pub(super) enum Streams {
    None,
    Single,
    Multiplex(Box<Multiplex>),
}

impl Comm {
    /// Like [`dup`](Self::dup), but all that this process does on the result uses `stream`. Any
    /// member may pass none. Duplicates of the result inherit the streams, and other children do not.
    pub fn with_stream(&self, stream: Option<&Stream>) -> Result<Self> {
        let (mut made, _) = self.attach(&[stream])?;
        made.streams = Streams::Single;
        Ok(made)
    }

    /// Like [`with_stream`](Self::with_stream) for several, which [`stream_send`](Self::stream_send)
    /// and its kin name by index. Other calls use index 0. Members may pass different numbers of
    /// streams, and one stream at several indices. No stream at all is like one `None`.
    pub fn with_streams(&self, streams: &[Option<&Stream>]) -> Result<Self> {
        let streams = if streams.is_empty() { &[None] } else { streams };
        let (mut made, directory) = self.attach(streams)?;
        let others = streams[1..].iter().map(|stream| stream.cloned());
        made.streams = Streams::Multiplex(Multiplex::new(&made, directory.into(), others).into());
        Ok(made)
    }

    /// This process's stream at `index`.
    pub fn stream(&self, index: usize) -> Option<&Stream> {
        self.streams().nth(index).flatten()
    }

    /// This process's streams, by index. There is always an index 0.
    pub fn streams(&self) -> impl Iterator<Item = Option<&Stream>> {
        self.origins().map(|origin| origin.stream.as_ref())
    }

    /// Tells all members each other's lanes, and makes the contexts of index 0.
    fn attach(&self, streams: &[Option<&Stream>]) -> Result<(Self, Directory)> {
        // A member with too many still takes part, so that all fail alike.
        let lanes =
            streams.iter().take(Multiplex::LIMIT + 1).map(|it| it.map(|it| it.lane().index));
        let all = Party::within(self).confer(0, Directory::entry(lanes), Ok)?;
        let widest = Directory::widest(&all);
        if widest > Multiplex::LIMIT {
            let message =
                format!("a rank's count of streams is over the limit, {}", Multiplex::LIMIT);
            return Err(Error::new(ErrorClass::Arg, message));
        }
        let name = self.next_names(widest as u64)?;
        let directory = Directory::decode(&all, name.lane, self.peers_start());
        let lane = self.runtime().lane(streams[0].map_or(name.lane, |it| it.lane().index));
        let context = |id, parent: &Context, first: u32| {
            let ports = (first..).zip(parent.group().processes()).map(|(member, process)| {
                port::new(lane.index, process, directory.lanes(member)[0].into())
            });
            let route = Route { lane, stream: streams[0].cloned(), ports: Group::new(ports) };
            Context::routed(id, parent.group().clone(), parent.rank(), route)
        };
        let open = context(name.id, &self.open, self.peers_start());
        let hidden = context(name.id.hidden(), &self.hidden, 0);
        Ok((self.kin(name, open, hidden), directory))
    }

    /// The rank in the hidden context of the application's rank 0.
    fn peers_start(&self) -> u32 {
        self.inter.as_ref().map_or(0, |inter| inter.sides.remote.start)
    }

    /// A communicator of the same groups, topology and streams.
    pub(super) fn twin(&self, name: Name) -> Self {
        if matches!(self.streams, Streams::None) {
            return self.twin_without_streams(name);
        }
        let (open, hidden) = (self.open.sibling(name.id), self.hidden.sibling(name.id.hidden()));
        let mut twin = self.kin(name, open, hidden);
        twin.streams = self.multiplex().map_or(Streams::Single, |multiplex| {
            let others = self.streams().skip(1).map(Option::<&Stream>::cloned);
            Streams::Multiplex(
                Multiplex::new(&twin, Arc::clone(&multiplex.directory), others).into(),
            )
        });
        twin
    }

    /// What enqueued calls use, as they may outlive this communicator. Its messages are this one's,
    /// but its collectives are apart, since ranks may reach them before or after any other.
    pub(crate) fn deputy(&self) -> &Arc<Self> {
        self.deputy.get_or_init(|| {
            let hidden = self.hidden.sibling(self.hidden.id().sent_from(1));
            let deputy =
                self.kin(Name::predefined(self.id()), self.open.sibling(self.id()), hidden);
            self.face().get().into_iter().for_each(|face| deputy.set_face(face));
            deputy.into()
        })
    }

    /// How many consecutive context numbers a twin takes.
    pub(super) fn width(&self) -> u64 {
        self.multiplex().map_or(1, |multiplex| multiplex.directory.widest as u64)
    }

    #[inline(always)]
    pub(super) fn multiplex(&self) -> Option<&Multiplex> {
        if let Streams::Multiplex(multiplex) = &self.streams { Some(multiplex) } else { None }
    }
}
