//! Thread levels, and the rule that a stream has one user at a time.

use std::cell::Cell;

use flint_core::{Stream, ThreadLevel};

use super::Actor;
use super::finding::Judge;
use crate::wishes::Kind;

thread_local!(static IS_MAIN: Cell<bool> = const { Cell::new(false) });

#[derive(Default)]
pub struct Threads {
    /// That of the world model.
    level: Option<ThreadLevel>,
    has_sessions: bool,
    /// The calls under way, where they must not overlap.
    inside: Vec<Actor>,
    on_streams: Vec<(Actor, Stream)>,
}

impl Threads {
    /// The main thread calls this.
    pub fn start(&mut self, level: ThreadLevel) {
        IS_MAIN.set(true);
        self.level = Some(level);
    }

    pub fn allow_all(&mut self) {
        self.has_sessions = true;
    }

    pub fn enter(&mut self, actor: Actor, is_finalize: bool, judge: &mut Judge) {
        let Some(level) = self.level.filter(|_| actor.is_the_programs) else { return };
        let (what, other) = match level {
            _ if is_finalize && !IS_MAIN.get() => {
                ("only the thread that initialised MPI may finalise it".into(), None)
            }
            _ if self.has_sessions => return,
            ThreadLevel::Single | ThreadLevel::Funneled if !IS_MAIN.get() => {
                let level = level.name();
                (format!("at {level}, only the thread that initialised MPI may call it"), None)
            }
            ThreadLevel::Serialized => {
                let other = self.inside.first().map(|other| other.place);
                self.inside.push(actor);
                let Some(other) = other else { return };
                ("at MPI_THREAD_SERIALIZED, two threads are inside MPI at once".into(), Some(other))
            }
            _ => return,
        };
        let places = Vec::from_iter(other.into_iter().chain([actor.place]));
        judge.report_own(Kind::Threads, &format!("thread level violated: {what}"), &places);
    }

    pub fn use_stream(&mut self, actor: Actor, stream: &Stream, judge: &mut Judge) {
        let user = self.on_streams.iter().find(|it| it.1 == *stream).map(|it| it.0);
        match user {
            _ if !actor.is_the_programs => {}
            None => self.on_streams.push((actor, stream.clone())),
            Some(user) if user.number == actor.number => {}
            Some(user) => {
                let what = "concurrent use of a stream: two threads are in calls on it at once";
                judge.report_own(Kind::Streams, what, &[user.place, actor.place]);
            }
        }
    }

    pub fn leave(&mut self, actor: Actor) {
        self.inside.retain(|it| it.number != actor.number);
        self.on_streams.retain(|it| it.0.number != actor.number);
    }
}
