//! What ranks ask of the supervisor.

use std::process::Stdio;
use std::time::Instant;

use anyhow::{Result, ensure};
use flint_pmi::server::{Event, Stage};
use flint_pmi::spawn::Spawn;
use rustix::process::Pid;

use super::{Job, WRAPPED_CHECK};
use crate::failure::Failure;
use crate::world::{Input, Place, World};

impl Job {
    /// Reads from a rank's socket once, and returns whether there may be more.
    pub(super) fn serve(&mut self, place: Place) -> bool {
        let Some(world) = self.worlds.get_mut(&place.world) else { return false };
        match world.read(place.rank) {
            Input::From(sender) => {
                self.handle_events(place.world, sender);
                return true;
            }
            Input::End if world.is_guest() => self.handle_guest_death(),
            // Whether an end is a failure shows when the rank exits.
            Input::End | Input::Nothing => {}
        }
        false
    }

    pub(super) fn handle_events(&mut self, world: usize, sender: Option<Pid>) {
        while let Some((rank, event)) = self.world(world).server.poll_event() {
            let place = Place { world, rank };
            match event {
                Event::Reply(line) => self.reply(place, &line),
                Event::Joined => {
                    if self.world(world).note_joining(rank, sender) {
                        self.check_wrapped_at.get_or_insert(Instant::now() + WRAPPED_CHECK);
                    }
                    if self.worlds[&world].spawner.is_some() && self.world(world).all_have_joined()
                    {
                        self.answer_spawner(world, Ok(()));
                    }
                }
                Event::Aborted { code, message } => {
                    let who = self.world(world).who(rank);
                    self.fail_world(world, Failure::aborted(&who, code, message));
                }
                Event::Missed => {
                    let what = match self.world(world).server.stage(rank) {
                        Stage::Started => {
                            "exited without calling MPI_Init, while others wait for it"
                        }
                        _ => "has exited, while other ranks wait for it",
                    };
                    self.fail_rank(place, self.exit_code.max(1), what);
                }
                Event::Spawn(request) => {
                    if let Err(cause) = self.spawn(place, request) {
                        self.world(world).server.answer_spawn(rank, Err(format!("{cause:#}")));
                    }
                }
                Event::Parted => self.world(world).parent = None,
                Event::Naming(request) => {
                    let line = self.names.answer(request);
                    self.reply(place, &line);
                }
                Event::Misbehaved(what) => self.fail_rank(place, 1, &what),
            }
        }
    }

    fn reply(&mut self, to: Place, line: &str) {
        if !self.world(to.world).reply(to.rank, line) {
            self.fail_rank(to, 1, "does not read its PMI replies");
        }
    }

    fn fail_rank(&mut self, Place { world, rank }: Place, exit_code: u8, what: &str) {
        let who = self.world(world).who(rank);
        self.fail_world(world, Failure::new(exit_code, format!("{who} {what}")));
    }

    /// Starts a world. The spawner is answered when all of it has joined, or some of it has failed.
    fn spawn(&mut self, spawner: Place, request: Spawn) -> Result<()> {
        let is_ending = self.failure.is_some() || self.world(spawner.world).has_failed;
        ensure!(!is_ending, "the job is ending");
        let options = crate::spawn::options(&self.launcher.options, request.commands)?;
        let launcher = self.launcher.for_spawn(options)?;
        // Programs compare it with their own world's size, to learn whether others can exist.
        let running: usize = self.worlds.values().map(|world| world.ranks.len()).sum();
        let universe = launcher.universe.max(running + launcher.appnums.len());
        self.spawns += 1;
        let mut world = World::new(self.spawns, Some(launcher.into()), universe)?;
        world.server.preset(request.values);
        let pipes = world.start(Stdio::null(), &self.poller).inspect_err(|_| world.kill())?;
        self.output.add(pipes, &self.launcher.options.tag, self.spawns);
        (world.parent, world.spawner) = (Some(spawner.world), Some(spawner));
        self.worlds.insert(self.spawns, world);
        Ok(())
    }

    pub(super) fn answer_spawner(&mut self, child: usize, outcome: Result<(), String>) {
        let Some(Place { world, rank }) = self.world(child).spawner.take() else { return };
        if let Some(parent) = self.worlds.get_mut(&world) {
            parent.server.answer_spawn(rank, outcome);
            self.handle_events(world, None);
        }
    }
}
